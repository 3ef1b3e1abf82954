#pragma once

#include <utility>

#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// An open file descriptor, closed with its owner. On Windows it is a handle, all of which fit 32 bits.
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

  // A file with no name, which needs no disk and leaves nothing behind.
  static Descriptor in_memory(std::string_view contents = {});

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // False on an error, with errno set.
  bool write(std::string_view bytes) const;

  // The whole file, wherever its position is.
  std::string contents() const;

 private:
  int number_ = -1;
};

std::string read_to_end(int descriptor);

}  // namespace gpu_ld
