#include "gpu_ld/plan/windows_plan.hpp"

#include "gpu_ld/libraries/msvc_runtime.hpp"
#include "gpu_ld/plan/common_steps.hpp"
#include "gpu_ld/plan/expectations.hpp"
#include "gpu_ld/plan/host_link.hpp"

namespace gpu_ld {
namespace {

// A line with a device link for every module, which was made on Windows, needs no toolkit here that could
// make it.
bool can_link_for_windows(const Link& link) {
  if (link.selection.modules.empty()) return false;
  const auto fits = [&](const Build& build) {
    return build.version.major == link.choice.toolkit->version.major &&
           build.version <= link.choice.toolkit->version;
  };
  const auto is_covered = [&](const SelectedModule& module) {
    return link.reader.first_definer(link.inputs().symbol(module.module->register_symbol())) != nullptr;
  };
  return (link.choice.toolkit && std::ranges::all_of(link.choice.builds, fits)) ||
         !std::ranges::all_of(link.selection.modules, is_covered);
}

}  // namespace

Plan plan_for_windows(const Link& link) {
  Plan plan = begin_plan(link, HostLine::edited);
  if (can_link_for_windows(link)) add_device_code(plan, link);

  std::string msvc_object;
  if (auto parts = supply_msvc_parts(link.resolved())) {
    plan.additions.push_back(
        {{}, fmt::format("gpu-ld defines {}, in place of MSVC's runtime", listing(parts->names, 3))});
    msvc_object = std::move(parts->object);
  }
  enforce_warnings(plan, link);
  plan.host_link = host_link_for_windows(link, plan, msvc_object);
  plan.expected = expectations_of(link, plan.device);
  return plan;
}

}  // namespace gpu_ld
