// Open files, held by the number that the system gives them.
#pragma once

#include <utility>

#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// Owns an open file descriptor, and closes it. On Windows the number is a handle, since every handle fits in
// 32 bits.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // Creates a file with no name, which needs no disk and leaves nothing behind.
  static Descriptor in_memory(std::string_view contents = {});

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // Writes all the bytes. Returns false on an error, with errno set.
  bool write(std::string_view bytes) const;

  // Reads the whole file from its start. An empty Descriptor gives an empty string.
  std::string contents() const;

 private:
  int number_ = -1;
};

// Reads from the current position until the file ends, an error occurs, or a non-blocking read finds nothing.
std::string read_to_end(int descriptor);

}  // namespace gpu_ld
