#include "gpu_ld/plan/link.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/device/pruning.hpp"

namespace gpu_ld {
namespace {

Sharing sharing_of(const ResolvedInputs& resolved) {
  std::optional<bool> prunes;
  Strings launched;
  const auto may_be_dropped = [&](const std::string& kernel) {
    if (!prunes) {
      prunes = may_prune(resolved);
      for (const Taken& taken : resolved.resolution.taken)
        append(launched, taken.object->cuda.used_by_host());
    }
    return *prunes && !is_used_by_host(kernel, launched);
  };
  return plan_sharing(resolved, may_be_dropped);
}

}  // namespace

Link settle_link(InputReader named, InputReader::Depth depth) {
  InputReader reader = std::move(named).with_default_folders().with_opaque_ones(depth);
  Demands demands;
  std::optional<Resolution> for_host;
  std::optional<ToolkitChoice> choice;
  Sharing sharing;
  Libraries libraries;
  for (;;) {
    Resolution resolution = resolve_symbols(reader, demands);
    const ResolvedInputs resolved(reader, resolution);

    Demands members = demand_members(resolved, demands, for_host);
    const bool has_all_members = members.empty();
    const bool is_first_for_device = members.is_for_device && !for_host;
    demands.add(std::move(members));
    if (!has_all_members) {
      if (is_first_for_device) for_host = std::move(resolution);
      continue;
    }

    // These two follow from the user's files alone, so they are settled before any of the toolkit's is added.
    if (!choice) {
      sharing = sharing_of(resolved);
      const std::size_t known = demands.for_libraries.size();
      for (const auto& [user, symbol] : sharing.unresolved) demands.for_libraries.emplace(symbol, user);
      if (demands.for_libraries.size() != known) continue;
      const LibraryNeeds needs = sharing.needs();
      choice = !needs.empty() || wants_toolkit(resolved) ? choose_toolkit(resolved, needs.with_code)
                                                         : ToolkitChoice{};
    }
    libraries = choose_libraries(resolved, *choice, sharing.needs(), std::move(libraries));
    for (const auto& [path, position] : libraries.demands)
      reader = std::move(reader).with_library(path, position);
    if (!libraries.demands.empty()) continue;

    Selection selection = select_modules(reader.inputs(), std::move(resolution), std::move(demands));
    return {.reader = std::move(reader),
            .selection = std::move(selection),
            .choice = std::move(*choice),
            .libraries = std::move(libraries),
            .sharing = std::move(sharing)};
  }
}

}  // namespace gpu_ld
