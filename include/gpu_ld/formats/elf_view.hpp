// CUDA code sits in a Windows file as it does in an ELF one, in sections and symbols of the same names. So we
// translate that part of the file, and everything that reads or checks CUDA code knows only ELF.
#pragma once

#include <memory>

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld {

class ElfView {
 public:
  ElfView() = default;

  // The view is the file itself if that is 64-bit ELF, a translation if it is COFF for x64, and else empty. A
  // translation has all the symbols, but only the sections that concern CUDA. Of their relocations it has
  // only those that fill in a pointer.
  explicit ElfView(Bytes file);

  // The bytes stay valid as long as the file and any copy of the view do.
  Bytes bytes() const { return bytes_; }
  elf::File file() const { return elf::File(bytes_); }
  explicit operator bool() const { return !bytes_.empty(); }

 private:
  std::shared_ptr<const std::string> translation_;
  Bytes bytes_;
};

}  // namespace gpu_ld
