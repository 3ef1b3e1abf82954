#include "gpu_ld/select/host_meaning.hpp"

#include "gpu_ld/formats/constructors.hpp"

namespace gpu_ld {
namespace {

using Kind = LinkSymbol::Kind;

// Inline functions, templates and their variables are meant to be merged, whichever copy wins.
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
  return library.is_shared() && member.kind == Object::Kind::elf &&
         elf::File(library.bytes).find_section(".nvFatBinSegment") &&
         !cuda::may_be_registered(elf::File(member.bytes), {&name, 1}).empty();
}

// Whether gcc would have linked with this member, and the program been another for it.
bool matters(const Inputs& inputs, const Resolution& resolution, const Object& member, std::size_t position) {
  const std::vector<SymbolId> rebound = rebound_by(inputs, resolution, member, position);
  const bool clashes = std::ranges::any_of(rebound, [&](SymbolId symbol) {
    const Resolution::State state = resolution[symbol];
    if (state.kind != Kind::defined || state.definer == nullptr || state.definer->is_shared()) return false;
    const Taken& rival = *resolution.find(state.definer);
    return !rival.for_symbol || rival.position <= position || rival.object->holds_cuda();
  });
  return !clashes &&
         (!rebound.empty() || has_own_constructors(elf::File(member.bytes), member.cuda.fatbins().size()));
}

}  // namespace

std::vector<SymbolId> rebound_by(const Inputs& inputs, const Resolution& before, const Object& member,
                                 std::size_t position) {
  std::vector<SymbolId> found;
  for (const auto& [symbol, kind] : member.symbols) {
    const Resolution::State old = before[symbol];
    const std::string_view name = inputs.name_of(symbol);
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
               ((old.is_needed || !is_mangled) && inputs.default_libraries_define(symbol))) {
      found.push_back(symbol);
    }
  }
  const std::set<std::string_view> mergeable =
      found.empty() ? std::set<std::string_view>{} : mergeable_names(member);
  std::erase_if(found, [&](SymbolId symbol) { return mergeable.contains(inputs.name_of(symbol)); });
  return found;
}

bool can_be_edited(const Object& member) {
  return member.kind == Object::Kind::elf && !member.has_gcc_lto &&
         (member.original == nullptr || member.is_replaced);
}

std::vector<const Object*> find_device_links(const Inputs& inputs, const Resolution& resolution) {
  std::vector<const Object*> found;
  std::set<SymbolId> wanted;
  for (const Taken& taken : resolution.taken) {
    if (!taken.object->cuda.registered_ids.empty()) found.push_back(taken.object);
    for (const cuda::Module& module : taken.object->cuda.modules) {
      if (const auto symbol = inputs.symbols().find(module.register_symbol())) wanted.insert(*symbol);
    }
  }
  if (wanted.empty()) return found;
  for (const Archive* archive : inputs.archives()) {
    for (const Archive::Entry& entry : archive->index()) {
      if (!wanted.contains(entry.symbol)) continue;
      const Object& member = archive->member(entry.member);
      if (member.is_pure_device_link(inputs.symbols())) append_unique(found, &member);
    }
  }
  return found;
}

std::vector<SymbolId> listed_members_that_matter(const Inputs& inputs, const Resolution& resolution) {
  std::vector<SymbolId> wrappers;
  for (const Object* link : find_device_links(inputs, resolution)) {
    for (const std::string_view id : link->cuda.registered_ids) {
      const SymbolId wrapper = inputs.symbol(fmt::format("{}{}", cuda::wrapper_prefix, id));
      if (resolution[wrapper].is_defined || cuda::is_device_runtime_id(id)) continue;
      const auto source = std::ranges::find_if(inputs.sequence, [&](const Input& input) {
        return input.archive != nullptr && input.defines(wrapper);
      });
      if (source == inputs.sequence.end()) continue;
      const Object& member =
          inputs.readable(source->archive->member(source->archive->members_defining(wrapper).front()));
      const auto position = static_cast<std::size_t>(source - inputs.sequence.begin());
      if (inputs.request().skips_device_link() ||
          (member.kind == Object::Kind::elf && matters(inputs, resolution, member, position)))
        wrappers.push_back(wrapper);
    }
  }
  return wrappers;
}

}  // namespace gpu_ld
