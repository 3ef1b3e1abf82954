#include "gpu_ld/inputs/toolkit_library.hpp"

#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

bool is_in_family_of(const std::string& library, std::string_view symbol) {
  const Family* family = family_of_symbol(symbol);
  return family != nullptr && is_one_of(library, family->names());
}

// Whether the toolkit's `library` could define the symbol.
bool is_symbol_of(const std::string& library, std::string_view symbol) {
  if (library == "cudadevrt") return cuda::is_device_runtime_id(symbol);
  // A library that only other libraries of the toolkit call has symbols that follow no pattern.
  if (family_of_library(library) == nullptr) return true;
  // A library for 32-bit Windows has decorated names.
  return is_in_family_of(library, symbol) ||
         is_in_family_of(library, coff::undecorated(symbol, coff::machine_x86));
}

std::optional<std::string> toolkit_library_in_archive(const std::string& path, Bytes bytes) {
  auto library = toolkit_library_name(file_name_of(path));
  if (!library) return std::nullopt;
  for (const ar::IndexEntry& entry : ar::Archive(bytes).index()) {
    if (is_symbol_of(*library, entry.symbol)) return library;
  }
  return std::nullopt;
}

std::optional<std::string> toolkit_library_in_shared(const std::string& path, const elf::File& file) {
  const auto sonames = file.dynamic_strings(DT_SONAME);
  auto library = toolkit_library_name(sonames.empty() ? file_name_of(path) : sonames.front());
  if (!library) return std::nullopt;
  const elf::SymbolTable symbols = file.symbols(SHT_DYNSYM);
  for (std::size_t i = 1; i < symbols.size(); ++i) {
    if (symbols[i].is_defined() && is_symbol_of(*library, symbols[i].name)) return library;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> toolkit_library_in(const std::string& path, Bytes bytes) try {
  if (ar::has_magic(bytes)) return toolkit_library_in_archive(path, bytes);
  if (!elf::is_supported(bytes) || elf::File(bytes).is_object()) return std::nullopt;
  return toolkit_library_in_shared(path, elf::File(bytes));
} catch (const Error&) {
  return std::nullopt;  // A damaged library is the linker's to judge.
}

}  // namespace gpu_ld
