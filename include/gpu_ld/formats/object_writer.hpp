// Our objects are described in ELF's terms, and written in the format that their machine's number belongs to.
#pragma once

#include "gpu_ld/formats/elf_writer.hpp"

namespace gpu_ld {

// COFF has no visibility, and a weak reference is left null there.
void write_object(const std::string& path, elf::NewObject object);

}  // namespace gpu_ld
