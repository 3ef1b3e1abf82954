#pragma once

#include <cstdint>
#include <memory>

#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// A 128-bit XXH3 digest, fed in pieces.
class Hasher {
 public:
  static constexpr std::size_t digest_length = 32;

  Hasher();
  ~Hasher();

  // A field is hashed with its length, so that ("ab", "c") and ("a", "bc") differ.
  Hasher& field(Bytes bytes);
  Hasher& fields(const Strings& list);
  Hasher& raw(Bytes bytes);
  // Its contents, as a field. A file that cannot be read counts as empty.
  Hasher& file(const std::string& path);

  // In hexadecimal.
  std::string digest() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::uint64_t quick_hash(Bytes bytes);

}  // namespace gpu_ld
