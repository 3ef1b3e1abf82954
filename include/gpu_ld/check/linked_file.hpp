// A file that a check reads: the output of a link, or one of the shared libraries that are loaded with it.
#pragma once

#include <set>

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld {

struct LinkedFile {
  std::string name;  // This is its path, by which messages name it.
  Bytes bytes;
};

// Whether the file hands any device code to the CUDA runtime.
bool registers_device_code(const elf::File& file);

// Returns the names that the file defines in its dynamic symbol table, where other files can find them.
std::set<std::string_view> names_exported_by(const elf::File& file);

}  // namespace gpu_ld
