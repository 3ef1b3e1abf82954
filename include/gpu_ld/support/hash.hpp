// Hashes for keys and checksums. They are fast, and not cryptographic.
#pragma once

#include <cstdint>
#include <memory>

#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// A 128-bit XXH3 digest, fed in pieces.
class Hasher {
 public:
  static constexpr std::size_t digest_length = 32;  // The number of hexadecimal digits in a digest.

  Hasher();
  ~Hasher();

  // A field is hashed with its length, so that ("ab", "c") and ("a", "bc") differ.
  Hasher& field(Bytes bytes);
  Hasher& fields(const Strings& list);
  // Adds the bytes without their length.
  Hasher& raw(Bytes bytes);
  // Adds the contents of a file as a field. A file that cannot be read counts as empty.
  Hasher& file(const std::string& path);

  // The digest of all that was added, in hexadecimal.
  std::string digest() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A 64-bit XXH3 hash of one piece.
std::uint64_t quick_hash(Bytes bytes);

}  // namespace gpu_ld
