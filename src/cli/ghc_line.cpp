#include "gpu_ld/cli/ghc_line.hpp"

#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// Returns the names that a static or a shared library defines.
std::vector<std::string_view> definitions_in_library(Bytes bytes) try {
  std::vector<std::string_view> names;
  if (ar::has_magic(bytes)) {
    for (const ar::IndexEntry& entry : ar::Archive(bytes).index()) names.push_back(entry.symbol);
  } else if (elf::is_supported(bytes)) {
    for (const LinkSymbol& symbol : elf::File(bytes).symbols(SHT_DYNSYM).link_symbols()) {
      if (is_definition(symbol.kind)) names.push_back(symbol.name);
    }
  }
  return names;
} catch (const Error&) {
  return {};  // It is for the linker to report a damaged library.
}

// Returns the file that an input names. `-l:name` names a file exactly, and `-lname` stands for libname.
std::optional<std::string> path_of_item(const LinkLine& link, const LinkItem& item) {
  if (item.kind != LinkItem::Kind::library) return item.name;
  Strings folders = link.driver_folders;
  append(folders, link.linker_folders);
  if (item.name.starts_with(':')) return find_file(folders, Strings{item.name.substr(1)});
  return find_file(folders, Strings{fmt::format("lib{}.a", item.name), fmt::format("lib{}.so", item.name)});
}

// GHC makes a pair of symbols for a function, such as base_GHCziBase_map_closure and base_GHCziBase_map_info.
bool has_haskell_function(const std::vector<std::string_view>& names) {
  constexpr std::string_view suffix = "_closure";
  for (const std::string_view name : names) {
    if (!name.ends_with(suffix)) continue;
    const std::string_view function = name.substr(0, name.size() - suffix.size());
    if (is_one_of(fmt::format("{}_info", function), names)) return true;
  }
  return false;
}

Haskell haskell_in(const LinkLine& link, const LinkItem& item) {
  const auto path = path_of_item(link, item);
  if (!path) return Haskell::none;
  const auto file = MappedFile::open(*path);
  if (!file) return Haskell::none;

  const std::vector<std::string_view> names = definitions_in_library(file->bytes());
  if (is_one_of("hs_init_ghc", names)) return Haskell::runtime;
  return has_haskell_function(names) ? Haskell::packages : Haskell::none;
}

}  // namespace

Haskell find_haskell(const LinkLine& link) {
  // The runtime settles the answer, so packages are opened only if the line turns out to have no runtime.
  std::vector<const LinkItem*> packages;
  for (const LinkItem& item : link.items) {
    if (item.kind == LinkItem::Kind::source || !contains(item.name, "HS")) continue;
    const std::string name = file_name_of(item.name);
    const bool is_named_like_runtime = starts_with_any(name, {"HSrts", "libHSrts", ":libHSrts"});
    if (is_named_like_runtime && haskell_in(link, item) == Haskell::runtime) return Haskell::runtime;
    if (starts_with_any(name, {"HS", "libHS", ":libHS"})) packages.push_back(&item);
  }
  for (const LinkItem* package : packages) {
    if (haskell_in(link, *package) != Haskell::none) return Haskell::packages;
  }
  return Haskell::none;
}

}  // namespace gpu_ld
