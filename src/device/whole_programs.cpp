#include "gpu_ld/device/whole_programs.hpp"

#include "gpu_ld/check/gpus.hpp"

namespace gpu_ld {

std::vector<Message> check_whole_programs(const Inputs& inputs, const Selection& selection,
                                          const Architectures& targets) {
  const auto modules_run_on = [&](const fatbin::Entry& entry) {
    return std::ranges::all_of(selection.modules, [&](const SelectedModule& module) {
      return module.module->is_merge || runs_on(module.module->code, entry.architecture);
    });
  };
  std::vector<Message> findings;
  if (targets.empty()) return findings;
  for (const Taken& taken : selection.resolution.taken) {
    // A library may have a file for each architecture, and choose among them as it runs. The toolkit's do,
    // and since the user's may, this is only a warning.
    if (!inputs.sequence[taken.position].toolkit_library.empty()) continue;
    for (const fatbin::Fatbin& code : taken.object->cuda.whole_programs) {
      const auto runs = [&](Architecture target) { return runs_on(code, target); };
      // Code for sm_90a or sm_100f alone uses what only those GPUs have, so its callers must be choosing.
      const auto is_suffixed = [](const fatbin::Entry& entry) { return entry.architecture.suffix != '\0'; };
      if (std::ranges::all_of(code.entries, is_suffixed) || std::ranges::any_of(targets, runs) ||
          std::ranges::any_of(code.entries, modules_run_on))
        continue;
      if (!device_code::has_only_lto(code) && taken.object->device_symbols(code).kernels.empty()) continue;
      findings.push_back(
          {fmt::format(
               "{} has kernels only for {}, and the other CUDA code is for {}, so no GPU can run them all",
               taken.object->origin.name(), listing(code.entry_names()), listing(names_of(targets))),
           {fmt::format("compile them all for the same architecture, such as with nvcc -arch={}",
                        targets.front().name())}});
    }
  }
  return findings;
}

}  // namespace gpu_ld
