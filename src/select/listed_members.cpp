#include "gpu_ld/select/listed_members.hpp"

#include <unordered_set>

#include "gpu_ld/select/host_meaning.hpp"
#include "gpu_ld/select/twins.hpp"

namespace gpu_ld {
namespace {

// nvcc gives a __device__ function a host body that ends the program. Where that would take the place of a
// real function, nvcc's own link is wrong, and the member comes in only if device code needs it.
bool would_replace_a_host_function(const ResolvedInputs& resolved, const Object& member,
                                   std::size_t position) {
  return std::ranges::any_of(
      rebound_by(resolved.reader, resolved.resolution, member, position), [&](SymbolId symbol) {
        return kind_of(member, resolved.inputs.name_of(symbol)) == Twin::Kind::device_function;
      });
}

}  // namespace

bool takes_every_module(const Request& request) {
  return request.rules.takes_every_module && request.has_device_link() && !request.skips_device_link();
}

std::vector<DeviceLinkOnLine> find_device_links(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<DeviceLinkOnLine> links;
  std::set<SymbolId> wanted;
  for (const Taken& taken : resolved.resolution.taken) {
    if (!taken.object->cuda.registered_ids.empty()) links.push_back({taken.object, taken.position});
    for (const cuda::Module& module : taken.object->cuda.modules) {
      if (const auto symbol = inputs.symbols().find(module.register_symbol())) wanted.insert(*symbol);
    }
  }
  const auto serve_with = [&](const Object& link) {
    for (const Symbol& symbol : link.symbols) wanted.erase(symbol.id);
  };
  for (const DeviceLinkOnLine& link : links) serve_with(*link.object);

  for (std::size_t position = 0; position < inputs.sequence.size() && !wanted.empty(); ++position) {
    const Archive* archive = inputs.sequence[position].archive;
    if (archive == nullptr) continue;
    for (const Archive::Entry& entry : archive->index()) {
      if (!wanted.contains(entry.symbol)) continue;
      const Object& member = archive->member(entry.member);
      if (!member.is_pure_device_link(inputs.symbols())) continue;
      links.push_back({&member, position});
      serve_with(member);
    }
  }
  return links;
}

std::map<SymbolId, DeviceLinkOnLine> find_listed_wrappers(const ResolvedInputs& resolved) {
  std::map<SymbolId, DeviceLinkOnLine> link_by_wrapper;
  for (const DeviceLinkOnLine& link : find_device_links(resolved)) {
    for (const std::string_view id : link.object->cuda.registered_ids)
      link_by_wrapper.try_emplace(resolved.inputs.symbol(fmt::format("{}{}", cuda::wrapper_prefix, id)),
                                  link);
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
    for (const auto& [wrapper, offset] : input.archive->modules()) {
      const auto link = link_by_wrapper.find(wrapper);
      const bool is_listed = link != link_by_wrapper.end();
      // The toolkit's libraries have no constructors that a program could miss.
      if (!is_listed && (!takes_all || !input.toolkit_library.empty())) continue;
      if (resolved.resolution[wrapper].is_defined) continue;
      const Object& member = resolved.reader.readable(input.archive->member(offset));
      const std::vector<SymbolId> definitions = strong_definitions_of(inputs, member);
      if (member.cuda.modules.empty() || clashes_with_link(resolved.resolution, definitions, position))
        continue;
      if (!is_listed && would_replace_a_host_function(resolved, member, position)) continue;

      // Two of these members may clash with each other. The later one is judged once the earlier is in the
      // link.
      bool must_wait = false;
      for (const SymbolId symbol : definitions) must_wait |= !defined_by_members.insert(symbol).second;
      if (must_wait) continue;
      members.push_back({&member, position, wrapper, is_listed ? link->second : DeviceLinkOnLine{}});
    }
  }
  return members;
}

}  // namespace gpu_ld
