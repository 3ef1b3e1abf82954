#include "gpu_ld/plan/link.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/device/pruning.hpp"

namespace gpu_ld {
namespace {

Sharing sharing_of(const Inputs& inputs, const Resolution& resolution) {
  std::optional<bool> prunes;
  Strings launched;
  const auto may_be_dropped = [&](const std::string& kernel) {
    if (!prunes) {
      prunes = may_prune(inputs, resolution);
      for (const Taken& taken : resolution.taken) append(launched, taken.object->cuda.used_by_host());
    }
    return *prunes && !is_used_by_host(kernel, launched);
  };
  return plan_sharing(inputs, resolution, may_be_dropped);
}

}  // namespace

Link settle_link(Inputs named, Inputs::Depth depth) {
  Inputs inputs = std::move(named).with_default_folders().with_opaque_ones(depth);
  Demands demands;
  std::optional<Resolution> for_host;
  std::optional<ToolkitChoice> choice;
  Sharing sharing;
  Libraries libraries;
  for (;;) {
    Resolution resolution = resolve_symbols(inputs, demands);

    Demands members = demand_members(inputs, resolution, demands, for_host);
    const bool has_all_members = members.empty();
    const bool is_first_for_device = members.is_for_device && !for_host;
    demands.add(std::move(members));
    if (!has_all_members) {
      if (is_first_for_device) for_host = std::move(resolution);
      continue;
    }

    // These two follow from the user's files alone, so they are settled before any of the toolkit's is added.
    if (!choice) {
      sharing = sharing_of(inputs, resolution);
      const std::size_t known = demands.for_libraries.size();
      for (const auto& [user, symbol] : sharing.unresolved) demands.for_libraries.emplace(symbol, user);
      if (demands.for_libraries.size() != known) continue;
      const LibraryNeeds needs = sharing.needs();
      choice = !needs.empty() || wants_toolkit(inputs, resolution)
                   ? choose_toolkit(inputs, resolution, needs.with_code)
                   : ToolkitChoice{};
    }
    libraries = choose_libraries(inputs, resolution, *choice, sharing.needs(), std::move(libraries));
    for (const auto& [path, position] : libraries.demands)
      inputs = std::move(inputs).with_library(path, position);
    if (!libraries.demands.empty()) continue;

    Selection selection = select_modules(inputs, std::move(resolution), std::move(demands));
    return {std::move(inputs), std::move(selection), std::move(*choice), std::move(libraries),
            std::move(sharing)};
  }
}

}  // namespace gpu_ld
