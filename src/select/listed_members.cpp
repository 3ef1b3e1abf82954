#include "gpu_ld/select/listed_members.hpp"

#include <unordered_set>

#include "gpu_ld/select/host_meaning.hpp"
#include "gpu_ld/select/near_matches.hpp"

namespace gpu_ld {
namespace {

// nvcc gives a __device__ function a host body that ends the program. Where that would take the place of a
// real function, nvcc's own link is wrong, and the member comes in only if device code needs it.
bool would_replace_a_host_function(const ResolvedInputs& resolved, const Object& member,
                                   std::size_t position) {
  const std::vector<SymbolId> rebinding =
      rebinding_definitions_of(resolved.reader, resolved.resolution, member, position);
  return std::ranges::any_of(rebinding, [&](SymbolId symbol) {
    return kind_of_function(member, resolved.inputs.name_of(symbol)) == NearMatch::Kind::device_function;
  });
}

// Returns the `__cudaRegisterLinkedBinary<id>` of each taken module, if any input has that symbol.
std::set<SymbolId> register_functions_of_modules(const ResolvedInputs& resolved) {
  std::set<SymbolId> functions;
  for (const Taken& taken : resolved.resolution.taken) {
    for (const cuda::Module& module : taken.object->cuda.modules) {
      const std::optional<SymbolId> symbol = resolved.inputs.symbols().find(module.register_symbol());
      if (symbol) functions.insert(*symbol);
    }
  }
  return functions;
}

void erase_symbols_of(const Object& object, std::set<SymbolId>& symbols) {
  for (const Symbol& symbol : object.symbols) symbols.erase(symbol.id);
}

// Adds all `symbols` to `set`, and returns whether none of them was there before.
bool insert_all(std::unordered_set<SymbolId>& set, const std::vector<SymbolId>& symbols) {
  const std::size_t size_before = set.size();
  for (const SymbolId symbol : symbols) set.insert(symbol);
  return set.size() == size_before + symbols.size();
}

}  // namespace

bool takes_every_module(const Request& request) {
  return request.rules.takes_every_module && request.has_device_link() && !request.skips_device_link();
}

std::vector<DeviceLinkOnLine> find_device_links(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<DeviceLinkOnLine> links;
  std::set<SymbolId> undefined = register_functions_of_modules(resolved);
  for (const Taken& taken : resolved.resolution.taken) {
    if (taken.object->cuda.registered_ids.empty()) continue;
    links.push_back({taken.object, taken.position});
    erase_symbols_of(*taken.object, undefined);
  }

  // `Object::symbols` leaves out a module's call of its register function, so the resolution lacks the
  // members that a plain linker would take for those calls.
  for (std::size_t position = 0; position < inputs.sequence.size() && !undefined.empty(); ++position) {
    const Archive* archive = inputs.sequence[position].archive;
    if (archive == nullptr) continue;
    for (const Archive::Entry& entry : archive->index()) {
      if (!undefined.contains(entry.symbol)) continue;
      const Object& member = archive->member(entry.member);
      if (!member.is_pure_device_link(inputs.symbols())) continue;
      links.push_back({&member, position});
      erase_symbols_of(member, undefined);
    }
  }
  return links;
}

std::map<SymbolId, DeviceLinkOnLine> find_listed_wrappers(const ResolvedInputs& resolved) {
  std::map<SymbolId, DeviceLinkOnLine> link_by_wrapper;
  for (const DeviceLinkOnLine& link : find_device_links(resolved)) {
    for (const std::string_view id : link.object->cuda.registered_ids) {
      const SymbolId wrapper = resolved.inputs.symbol(fmt::format("{}{}", cuda::wrapper_prefix, id));
      link_by_wrapper.try_emplace(wrapper, link);
    }
  }
  return link_by_wrapper;
}

std::vector<ListedMember> find_listed_members(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const std::map<SymbolId, DeviceLinkOnLine> link_by_wrapper = find_listed_wrappers(resolved);
  const bool takes_all = takes_every_module(inputs.request());
  if (link_by_wrapper.empty() && !takes_all) return {};

  std::vector<ListedMember> members;
  std::unordered_set<SymbolId> defined_by_members;
  for (std::size_t position = 0; position < inputs.sequence.size(); ++position) {
    const Input& input = inputs.sequence[position];
    if (input.archive == nullptr) continue;
    // The toolkit's libraries have no constructors that a program could miss.
    const bool takes_unlisted = takes_all && input.toolkit_library.empty();
    for (const auto& [wrapper, offset] : input.archive->modules()) {
      const auto listing = link_by_wrapper.find(wrapper);
      const bool is_listed = listing != link_by_wrapper.end();
      if (!is_listed && !takes_unlisted) continue;
      if (resolved.resolution[wrapper].is_defined) continue;  // The link has this module already.

      const Object& member = resolved.reader.readable(input.archive->member(offset));
      const std::vector<SymbolId> definitions = strong_definitions_of(inputs, member);
      if (member.cuda.modules.empty()) continue;
      if (clashes_with_link(resolved.resolution, definitions, position)) continue;
      if (!is_listed && would_replace_a_host_function(resolved, member, position)) continue;

      // Two of these members may clash with each other. The later one waits for the next round, in which the
      // earlier one is in the link.
      const bool has_only_new_names = insert_all(defined_by_members, definitions);
      if (!has_only_new_names) continue;
      members.push_back({.member = &member,
                         .position = position,
                         .wrapper = wrapper,
                         .listed_by = is_listed ? listing->second : DeviceLinkOnLine{}});
    }
  }
  return members;
}

}  // namespace gpu_ld
