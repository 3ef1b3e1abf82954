#include "gpu_ld/plan/windows_plan.hpp"

#include "gpu_ld/libraries/msvc_runtime.hpp"
#include "gpu_ld/plan/common_steps.hpp"
#include "gpu_ld/plan/expectations.hpp"
#include "gpu_ld/plan/host_link.hpp"

namespace gpu_ld {
namespace {

// Whether there is a toolkit of the objects' major version that is no older than any of them.
bool toolkit_fits_all_builds(const ToolkitChoice& choice) {
  if (!choice.toolkit) return false;
  const CudaVersion& version = choice.toolkit->version;
  return std::ranges::all_of(choice.builds, [&](const Build& build) {
    return build.version.major == version.major && build.version <= version;
  });
}

bool line_has_device_link_for_every_module(const Link& link) {
  return std::ranges::all_of(link.selection.modules, [&](const SelectedModule& module) {
    return link.reader.first_definer(link.inputs().symbol(module.module->register_symbol())) != nullptr;
  });
}

// A line may bring a device link for every module, which was made on Windows. If no toolkit here could make
// that link again, it is used as it is, and the device code is not planned.
bool plans_device_code_for_windows(const Link& link) {
  if (link.selection.modules.empty()) return false;
  return toolkit_fits_all_builds(link.choice) || !line_has_device_link_for_every_module(link);
}

}  // namespace

Plan plan_for_windows(const Link& link) {
  Plan plan = begin_plan(link, HostLine::edited);
  if (plans_device_code_for_windows(link)) add_device_code(plan, link);

  std::string msvc_object;
  if (auto parts = supply_msvc_parts(link.resolved())) {
    plan.additions.push_back(
        {.arguments = {},
         .reason = fmt::format("gpu-ld defines {}, in place of MSVC's runtime", listing(parts->names, 3))});
    msvc_object = std::move(parts->object);
  }
  enforce_findings(plan, link);
  plan.host_link = host_link_for_windows(link, plan, msvc_object);
  plan.expected = expectations_of(link, plan.device);
  return plan;
}

}  // namespace gpu_ld
