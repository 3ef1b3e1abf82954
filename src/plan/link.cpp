#include "gpu_ld/plan/link.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/device/pruning.hpp"

namespace gpu_ld {
namespace {

// Tells which kernels nvlink will drop. That is worked out only when the first kernel is asked about.
class DroppedKernels {
 public:
  explicit DroppedKernels(const ResolvedInputs& resolved) : resolved_(resolved) {}

  bool includes(const std::string& kernel) {
    if (!prunes_) {
      prunes_ = may_prune(resolved_);
      for (const Taken& taken : resolved_.resolution.taken)
        append(used_by_host_, taken.object->cuda.used_by_host());
    }
    return *prunes_ && !is_used_by_host(kernel, used_by_host_);
  }

 private:
  ResolvedInputs resolved_;
  std::optional<bool> prunes_;
  Strings used_by_host_;
};

Sharing sharing_of(const ResolvedInputs& resolved) {
  DroppedKernels dropped(resolved);
  return plan_sharing(resolved, [&](const std::string& kernel) { return dropped.includes(kernel); });
}

// Adds what the device code of shared libraries lacks, which an archive may have. Returns whether any of
// that is new.
bool add_demands_of_libraries(Demands& demands, const Sharing& sharing) {
  const std::size_t known = demands.for_libraries.size();
  for (const auto& [user, symbol] : sharing.unresolved) demands.for_libraries.emplace(symbol, user);
  return demands.for_libraries.size() != known;
}

ToolkitChoice choose_toolkit_if_needed(const ResolvedInputs& resolved, const Sharing& sharing) {
  const LibraryNeeds needs = sharing.needs();
  if (needs.empty() && !wants_toolkit(resolved)) return {};
  return choose_toolkit(resolved, needs.with_code);
}

}  // namespace

Link settle_link(InputReader named, InputReader::Depth depth) {
  InputReader reader = std::move(named).with_default_folders().with_help_of_host_tools(depth);
  Demands demands;
  // This is the last resolution that served the host code alone. Members that are taken for device code
  // must not change its bindings.
  std::optional<Resolution> for_host;
  std::optional<ToolkitChoice> choice;
  Sharing sharing;
  Libraries libraries;

  // Each round ends at the first subject that demands something new, and the next starts from the top.
  for (;;) {
    Resolution resolution = resolve_symbols(reader, demands);
    const ResolvedInputs resolved(reader, resolution);

    // First come the archive members.
    Demands members = demand_members(resolved, demands, for_host);
    const bool has_all_members = members.empty();
    const bool is_first_for_device = members.is_for_device && !for_host;
    demands.add(std::move(members));
    if (!has_all_members) {
      if (is_first_for_device) for_host = std::move(resolution);
      continue;
    }

    // Shared device code and the toolkit follow from the user's files alone, so they are settled once, before
    // any library of the toolkit is added.
    if (!choice) {
      sharing = sharing_of(resolved);
      if (add_demands_of_libraries(demands, sharing)) continue;
      choice = choose_toolkit_if_needed(resolved, sharing);
    }

    // Last come the libraries. Each new one becomes an input, and may have needs of its own.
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
