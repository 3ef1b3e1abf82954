#include "gpu_ld/select/host_meaning.hpp"

namespace gpu_ld {
namespace {

// Returns the variables of inline functions and templates. They are meant to be merged, whichever copy wins.
std::set<std::string_view> mergeable_names(const Object& member) {
  std::set<std::string_view> names;
  if (member.kind != Object::Kind::elf) return names;
  for (const elf::Symbol& symbol : elf::File(member.bytes).symbols().all()) {
    if (symbol.binding == STB_GNU_UNIQUE) names.insert(symbol.name);
  }
  return names;
}

// These are a module's wrapper, nvcc's lists of the names that host code uses, and the pointers that
// compilers make for exception handling. The user's code names none of them.
bool is_made_by_compiler(std::string_view name) {
  return starts_with_any(name, {cuda::wrapper_prefix, "hostRef", "DW.ref."});
}

// The prefixes are those of C++ under gcc and under MSVC, and that of MinGW's pointers to variables.
bool is_mangled_name(std::string_view name) { return starts_with_any(name, {"_Z", "?", ".refptr."}); }

// A shared library with the same kernel or device variable may hold another copy of this very module. Host
// code must then name the member's, which is the one that our kernels use.
bool may_be_same_module_in_library(const Object& member, std::string_view name, const Object& library) {
  if (!library.is_shared() || member.kind != Object::Kind::elf) return false;
  if (!library.has_device_code_section()) return false;
  return !cuda::possibly_registered(elf::File(member.bytes), {&name, 1}).empty();
}

// A weak definition loses to one that the linker has already seen. But it beats a shared library's, and it
// would keep a later archive from being searched. `old` must have a definer.
bool weak_definition_rebinds(const Resolution& before, const Resolution::State& old, std::string_view name,
                             std::size_t position) {
  const Taken& old_definer = *before.find(old.definer);
  const bool wins = old_definer.object->is_shared() || old_definer.position >= position;
  // If the old definition of a C++ name is not strong either, both are taken for copies of one inline
  // function or template.
  const bool is_same_code = is_mangled_name(name) && old.kind != LinkSymbol::Kind::defined;
  return old.is_needed && wins && !is_same_code;
}

// Whether `symbol` of `member` would change what its name means. That can happen in three ways: it replaces
// another input's definition, it fills a weak reference that was null, or it hides a system library's.
bool rebinds(const InputReader& reader, const Resolution& before, const Object& member, std::size_t position,
             const Symbol& symbol) {
  if (!is_definition(symbol.kind) || symbol.kind == LinkSymbol::Kind::common) return false;
  const std::string_view name = reader.inputs().name_of(symbol.id);
  if (is_made_by_compiler(name)) return false;

  const Resolution::State old = before[symbol.id];
  if (old.definer != nullptr) {
    if (may_be_same_module_in_library(member, name, *old.definer)) return false;
    if (symbol.kind == LinkSymbol::Kind::weak_defined) {
      return weak_definition_rebinds(before, old, name, position);
    }
  }
  if (old.is_defined) return true;
  // A weak reference that was null would get an address.
  if (old.is_weakly_needed && !old.is_needed) return true;
  // What remains is a name that a library of the host compiler's, such as libc, may define. That library
  // itself may use a C name, so such a name counts even if none of our inputs needs it.
  const bool may_be_used = old.is_needed || !is_mangled_name(name);
  return may_be_used && reader.default_libraries_define(symbol.id);
}

}  // namespace

std::vector<SymbolId> strong_definitions_of(const Inputs& inputs, const Object& member) {
  const std::set<std::string_view> mergeable = mergeable_names(member);
  std::vector<SymbolId> symbols;
  for (const Symbol& symbol : member.symbols) {
    if (symbol.kind == LinkSymbol::Kind::defined && !mergeable.contains(inputs.name_of(symbol.id))) {
      symbols.push_back(symbol.id);
    }
  }
  return symbols;
}

bool clashes_with_link(const Resolution& resolution, std::span<const SymbolId> strong_definitions,
                       std::size_t position) {
  return std::ranges::any_of(strong_definitions, [&](SymbolId symbol) {
    const Resolution::State state = resolution[symbol];
    const bool is_strong_in_object =
        state.kind == LinkSymbol::Kind::defined && state.definer != nullptr && !state.definer->is_shared();
    if (!is_strong_in_object) return false;
    // A member of a later archive that has only host code is no duplicate: it would simply not be taken.
    const Taken& other = *resolution.find(state.definer);
    const bool is_later_host_member =
        other.for_symbol && other.position > position && !other.object->holds_cuda();
    return !is_later_host_member;
  });
}

std::vector<SymbolId> rebinding_definitions_of(const InputReader& reader, const Resolution& before,
                                               const Object& member, std::size_t position) {
  std::vector<SymbolId> found;
  for (const Symbol& symbol : member.symbols) {
    if (rebinds(reader, before, member, position, symbol)) found.push_back(symbol.id);
  }
  if (found.empty()) return found;

  const std::set<std::string_view> mergeable = mergeable_names(member);
  std::erase_if(found, [&](SymbolId symbol) { return mergeable.contains(reader.inputs().name_of(symbol)); });
  return found;
}

}  // namespace gpu_ld
