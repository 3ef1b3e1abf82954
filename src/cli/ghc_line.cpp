#include "gpu_ld/cli/ghc_line.hpp"

#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// The names that a static or a shared library defines.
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
  return {};  // A damaged library is the linker's to judge.
}

Haskell contents_of(const LinkLine& link, const LinkItem& item) {
  std::optional<std::string> path = item.name;
  if (item.kind == LinkItem::Kind::library) {
    Strings folders = link.driver_folders;
    append(folders, link.linker_folders);
    const Strings names = {fmt::format("lib{}.a", item.name), fmt::format("lib{}.so", item.name)};
    path = find_file(folders, item.name.starts_with(':') ? Strings{item.name.substr(1)} : names);
  }
  const auto file = path ? MappedFile::open(*path) : std::nullopt;
  if (!file) return Haskell::none;

  const std::vector<std::string_view> names = definitions_in_library(file->bytes());
  if (is_one_of("hs_init_ghc", names)) return Haskell::runtime;
  // GHC makes a pair of symbols for a function, such as base_GHCziBase_map_closure and
  // base_GHCziBase_map_info.
  const auto is_closure_with_code = [&](std::string_view name) {
    constexpr std::string_view suffix = "_closure";
    return name.ends_with(suffix) &&
           is_one_of(fmt::format("{}_info", name.substr(0, name.size() - suffix.size())), names);
  };
  return std::ranges::any_of(names, is_closure_with_code) ? Haskell::packages : Haskell::none;
}

}  // namespace

Haskell find_haskell(const LinkLine& link) {
  std::vector<const LinkItem*> packages;
  for (const LinkItem& item : link.items) {
    if (item.kind == LinkItem::Kind::source || !contains(item.name, "HS")) continue;
    const std::string name = file_name_of(item.name);
    if (starts_with_any(name, {"HSrts", "libHSrts", ":libHSrts"}) &&
        contents_of(link, item) == Haskell::runtime)
      return Haskell::runtime;
    if (starts_with_any(name, {"HS", "libHS", ":libHS"})) packages.push_back(&item);
  }
  const auto is_haskell = [&](const LinkItem* item) { return contents_of(link, *item) != Haskell::none; };
  return std::ranges::any_of(packages, is_haskell) ? Haskell::packages : Haskell::none;
}

}  // namespace gpu_ld
