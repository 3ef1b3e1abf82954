// We describe our objects in ELF's terms, also those for Windows. The machine's number decides the format in
// which one is written.
#pragma once

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf_writer.hpp"

namespace gpu_ld {

// COFF has neither visibility nor weak references. A pointer to a weak, undefined symbol stays null there.
void write_object(const std::string& path, elf::NewObject object);

// Describes a relocation of COFF, which applies to `section_data`, so that `write_object` writes it again.
elf::Relocation in_terms_of_elf(const coff::Relocation& relocation, std::string symbol, Bytes section_data);

}  // namespace gpu_ld
