// Objects compiled with -flto hold the host compiler's intermediate code. gcc's are ELF files with
// `.gnu.lto_*` sections: a slim one has nothing else, a fat one has machine code too. clang's are LLVM
// bitcode. Both list their symbols in a table for the linker.
#pragma once

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::lto {

bool is_bitcode(Bytes bytes);

// Returns the symbols that gcc lists for the linker's plugin, or none if `file` has no intermediate code.
std::vector<LinkSymbol> gcc_symbols(const elf::File& file);

struct BitcodeSymbols {
  std::string_view target;  // This is a triple, such as "x86_64-pc-linux-gnu".
  std::vector<LinkSymbol> symbols;
};

// The result is empty if the bitcode has no symbol table, or one of a version that we do not know.
BitcodeSymbols bitcode_symbols(Bytes bitcode);

}  // namespace gpu_ld::lto
