// Writes the small ELF objects that we hand to nvlink and to the host linker, and edits those of others.
#pragma once

#include <elf.h>

#include <functional>

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::elf {

struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t type = 0;
  std::string symbol;  // Unless the object lists it, it is an undefined global one.
  std::int64_t addend = 0;
};

// The type of relocation that fills a word with an address.
constexpr std::uint32_t pointer_relocation(std::uint16_t machine) {
  return machine == EM_AARCH64 ? R_AARCH64_ABS64 : R_X86_64_64;
}

// One of type SHT_GROUP has the name of the symbol that is its signature.
struct NewSection {
  std::string name;
  std::vector<Bytes> pieces = {};
  std::uint64_t flags = SHF_ALLOC;
  std::uint32_t type = SHT_PROGBITS;
  std::vector<Relocation> relocations = {};
};

// One that is defined in code is a function.
struct NewSymbol {
  std::string name;
  std::uint16_t section = SHN_UNDEF;  // The first of `NewObject::sections` is 1.
  std::uint64_t offset = 0;
  std::uint8_t binding = STB_GLOBAL;
  std::uint8_t visibility = STV_HIDDEN;
};

struct NewObject {
  std::uint16_t machine = EM_NONE;
  std::vector<NewSection> sections = {};
  std::vector<NewSymbol> symbols = {};
};

void write(const std::string& path, NewObject object);

// A copy of `object` in which `edit` has changed the name, binding or visibility of global symbols.
std::string rebind_symbols(Bytes object, const std::function<void(Symbol&)>& edit);

// A copy of `object` with one more section of plain data.
std::string with_section(Bytes object, std::string_view name, Bytes data, std::uint64_t flags);

// What rearranges an array of pointers in a linked file, so that place i gets the one from `order[i]`.
// Nothing if its relocations are packed in a way that cannot express that.
std::vector<Patch> reorder_pointers(const File& file, const Section& array,
                                    std::span<const std::size_t> order);

}  // namespace gpu_ld::elf
