#include "gpu_ld/device/whole_programs.hpp"

#include "gpu_ld/check/gpus.hpp"

namespace gpu_ld {
namespace {

// Code for sm_90a or sm_100f alone uses what only those GPUs have, so its callers must be choosing by GPU.
bool is_for_special_gpus_only(const fatbin::Fatbin& code) {
  return std::ranges::all_of(code.entries,
                             [](const fatbin::Entry& entry) { return entry.architecture.suffix != '\0'; });
}

bool all_modules_run_on(const Selection& selection, Architecture gpu) {
  return std::ranges::all_of(selection.modules, [&](const SelectedModule& module) {
    return module.module->is_merge || runs_on(module.module->code, gpu);
  });
}

// Whether some GPU runs both `code` and the modules. It need not be one of the targets, since the driver can
// link the modules again as it loads them.
bool shares_gpu_with_modules(const fatbin::Fatbin& code, const Selection& selection,
                             const Architectures& targets) {
  for (const Architecture target : targets) {
    if (runs_on(code, target)) return true;
  }
  for (const fatbin::Entry& entry : code.entries) {
    if (all_modules_run_on(selection, entry.architecture)) return true;
  }
  return false;
}

// We cannot read the kernels out of LTO code, so that is taken to have some.
bool may_have_kernels(const Object& object, const fatbin::Fatbin& code) {
  return device_code::has_only_lto(code) || !object.device_symbols(code).kernels.empty();
}

}  // namespace

std::vector<Message> check_whole_programs(const Inputs& inputs, const Selection& selection,
                                          const Architectures& targets) {
  if (targets.empty()) return {};
  std::vector<Message> findings;
  for (const Taken& taken : selection.resolution.taken) {
    // A library may have a file for each architecture, and choose among them as it runs. The toolkit's
    // libraries do, so they are passed over. The user's may too, so the finding is only a warning.
    if (!inputs.sequence[taken.position].toolkit_library.empty()) continue;
    for (const fatbin::Fatbin& code : taken.object->cuda.whole_programs) {
      if (is_for_special_gpus_only(code) || shares_gpu_with_modules(code, selection, targets)) continue;
      if (!may_have_kernels(*taken.object, code)) continue;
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
