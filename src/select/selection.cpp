// Turns the resolution of the last round into the list of modules. The rounds are in member_demands.cpp.
#include "gpu_ld/select/selection.hpp"

#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

// Returns where in `archive` the member with the module of `object` lies, or 0 if there is no such archive or
// member.
std::uint64_t offset_in_archive(const Archive* archive, const Inputs& inputs, const Object& object) {
  if (archive == nullptr) return 0;
  const SymbolId wrapper = inputs.symbol(object.cuda.modules.front().wrapper_symbol());
  const std::vector<std::uint64_t> offsets = archive->members_defining(wrapper);
  return offsets.empty() ? 0 : offsets.front();
}

Error same_id_error(const Object& first, const Object& second, std::string_view id) {
  return Error(fmt::format("{} and {} hold CUDA modules with the same id, {}", first.origin.name(),
                           second.origin.name(), id),
               {"they are the same object, or come from one source file compiled twice",
                "link only one of them, or compile each from a source file with a name of its own"});
}

}  // namespace

Selection select_modules(const Inputs& inputs, Resolution resolution, Demands demands) {
  std::unordered_map<std::string_view, const Object*> object_by_id;
  // Modules are sorted by their position on the line, and then by their offset in the archive. So members are
  // linked in their archive's order, as under nvcc, whatever order they were found in.
  std::multimap<std::pair<std::size_t, std::uint64_t>, SelectedModule> in_order;
  for (const Taken& taken : resolution.taken) {
    const Object& object = *taken.object;
    for (const cuda::Module& module : object.cuda.modules) {
      const auto [first_with_id, is_new] = object_by_id.try_emplace(module.id, &object);
      if (!is_new) throw same_id_error(*first_with_id->second, object, module.id);

      const auto& [position, reason] = demands.first_needs.at(&object);
      const Archive* archive = inputs.sequence[position].archive;
      in_order.emplace(std::pair(position, offset_in_archive(archive, inputs, object)),
                       SelectedModule{.object = &object,
                                      .module = &module,
                                      .position = position,
                                      .is_outside_archive = archive == nullptr && !object.origin.member,
                                      .reason = reason});
    }
  }

  Selection selection{.resolution = std::move(resolution), .demands = std::move(demands), .modules = {}};
  for (auto& [order, module] : in_order) selection.modules.push_back(std::move(module));
  log::step(fmt::format("read {}, selected {}", count_of(selection.resolution.taken.size(), "object"),
                        count_of(selection.modules.size(), "module")));
  return selection;
}

std::vector<LeftOut> find_left_out(const ResolvedInputs& resolved) {
  std::vector<LeftOut> left_out;
  for (const Archive* archive : resolved.inputs.archives()) {
    for (const Object* member : archive->members()) {
      if (!member->holds_cuda() || resolved.resolution.find(member) != nullptr) continue;
      // Neither cudadevrt nor the output of a `-dlink` step is code that the user wrote.
      if (std::ranges::any_of(member->cuda.modules, &cuda::Module::is_device_runtime)) continue;
      if (member->is_pure_device_link(resolved.inputs.symbols())) continue;
      left_out.push_back({member->origin, "nothing needs it, on the host or on the device"});
    }
  }
  return left_out;
}

}  // namespace gpu_ld
