#include "gpu_ld/select/host_meaning.hpp"

namespace gpu_ld {
namespace {

using Kind = LinkSymbol::Kind;

// The variables of inline functions and templates are meant to be merged, whichever copy wins.
std::set<std::string_view> mergeable_names(const Object& member) {
  std::set<std::string_view> names;
  if (member.kind != Object::Kind::elf) return names;
  for (const elf::Symbol& symbol : elf::File(member.bytes).symbols().all()) {
    if (symbol.binding == STB_GNU_UNIQUE) names.insert(symbol.name);
  }
  return names;
}

// A library with the same kernel or device variable may be another copy of this very module. Host code must
// then name ours, which is the one that our kernels use.
bool is_twin_in_library(const Object& member, std::string_view name, const Object& library) {
  return library.is_shared() && member.kind == Object::Kind::elf && library.has_device_code_section() &&
         !cuda::possibly_registered(elf::File(member.bytes), {&name, 1}).empty();
}

}  // namespace

std::vector<SymbolId> strong_definitions_of(const Inputs& inputs, const Object& member) {
  const std::set<std::string_view> mergeable = mergeable_names(member);
  std::vector<SymbolId> symbols;
  for (const Symbol& symbol : member.symbols) {
    if (symbol.kind == Kind::defined && !mergeable.contains(inputs.name_of(symbol.id)))
      symbols.push_back(symbol.id);
  }
  return symbols;
}

bool clashes_with_link(const Resolution& resolution, std::span<const SymbolId> strong_definitions,
                       std::size_t position) {
  return std::ranges::any_of(strong_definitions, [&](SymbolId symbol) {
    const Resolution::State state = resolution[symbol];
    if (state.kind != Kind::defined || state.definer == nullptr || state.definer->is_shared()) return false;
    // A host member of a later archive would simply not be taken.
    const Taken& rival = *resolution.find(state.definer);
    return !rival.for_symbol || rival.position <= position || rival.object->holds_cuda();
  });
}

std::vector<SymbolId> rebound_by(const InputReader& reader, const Resolution& before, const Object& member,
                                 std::size_t position) {
  std::vector<SymbolId> found;
  for (const auto& [symbol, kind] : member.symbols) {
    const Resolution::State old = before[symbol];
    const std::string_view name = reader.inputs().name_of(symbol);
    if (!is_definition(kind) || kind == Kind::common ||
        starts_with_any(name, {cuda::wrapper_prefix, "hostRef", "DW.ref."}))
      continue;
    const bool is_mangled = starts_with_any(name, {"_Z", "?", ".refptr."});
    if (old.definer != nullptr && is_twin_in_library(member, name, *old.definer)) continue;
    if (kind == Kind::weak_defined && old.definer != nullptr) {
      // It yields to an object that is there anyway, but would keep a later library from being searched.
      const Taken& rival = *before.find(old.definer);
      const bool comes_first = rival.object->is_shared() || rival.position >= position;
      if (old.is_needed && comes_first && (!is_mangled || old.kind == Kind::defined)) found.push_back(symbol);
    } else if (old.is_defined || (old.is_weakly_needed && !old.is_needed) ||
               ((old.is_needed || !is_mangled) && reader.default_libraries_define(symbol))) {
      found.push_back(symbol);
    }
  }
  const std::set<std::string_view> mergeable =
      found.empty() ? std::set<std::string_view>{} : mergeable_names(member);
  std::erase_if(found, [&](SymbolId symbol) { return mergeable.contains(reader.inputs().name_of(symbol)); });
  return found;
}

}  // namespace gpu_ld
