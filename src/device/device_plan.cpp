#include "gpu_ld/device/device_plan.hpp"

#include "gpu_ld/device/pruning.hpp"
#include "gpu_ld/device/shared_stub.hpp"
#include "gpu_ld/device/thrust.hpp"
#include "gpu_ld/device/whole_programs.hpp"
#include "gpu_ld/select/listed_members.hpp"
#include "gpu_ld/toolchain/architecture_requests.hpp"

namespace gpu_ld {
namespace {

// Modules that are linked together, with the device link of the user's that they were meant for, if any.
struct Group {
  Modules modules;
  const ExistingLink* replaced = nullptr;
};

std::vector<Group> groups_to_link(const Selection& selection, const std::vector<ExistingLink>& links) {
  std::vector<Group> groups;
  std::set<const SelectedModule*> covered;
  for (const ExistingLink& link : links) {
    covered.insert(link.modules.begin(), link.modules.end());
    if (!link.is_kept() && !link.modules.empty()) groups.push_back({link.modules, &link});
  }
  Group others;
  for (const SelectedModule& module : selection.modules) {
    if (!covered.contains(&module)) others.modules.push_back(&module);
  }
  if (!others.modules.empty()) groups.insert(groups.begin(), std::move(others));
  return groups;
}

std::vector<const Object*> links_replaced_by(const Modules& modules, const std::vector<ExistingLink>& links) {
  std::vector<const Object*> objects;
  for (const ExistingLink& link : links) {
    const auto is_listed = [&](const SelectedModule* module) { return link.lists(*module); };
    if (!link.is_kept() && std::ranges::any_of(modules, is_listed)) objects.push_back(link.object);
  }
  return objects;
}

// No two device links share a folder, nor do two tries at one link.
std::string folder_for_link(const InputReader& reader, std::size_t earlier_links) {
  Workspace& workspace = reader.context().workspace;
  return earlier_links == 0 && reader.inputs().missed_by_nvlink.empty() ? workspace.folder()
                                                                        : workspace.unique_path("link");
}

// A library may wait for a later device link. A program may not.
std::vector<Message> check_without_device_link(const InputReader& reader, const Selection& selection) {
  Strings names;
  for (const SelectedModule& module : selection.modules) {
    if (reader.first_definer(reader.inputs().symbol(module.module->register_symbol())) == nullptr)
      names.push_back(module.name());
  }
  if (names.empty() || reader.inputs().request().makes_shared_library()) return {};
  return {refusal(
      fmt::format(
          "no device link on the line covers {}, and --gpu-no-device-link (-nodlink) forbids making one",
          listing(names, 3)),
      {"drop that option, or add the object from your own `nvcc -dlink` step"})};
}

void add_targets(Targets& all, const Targets& more) {
  append(all.chosen, more.chosen);
  all.chosen = sorted_unique(all.chosen);
  append(all.dropped, more.dropped);
  if (all.reason.empty()) all.reason = more.reason;
}

std::vector<TargetModule> constraints_of(const Modules& modules) {
  std::vector<TargetModule> constraints;
  for (const SelectedModule* module : modules) {
    if (module->module->is_merge || module->module->is_device_runtime()) continue;
    constraints.push_back({module->name(), &module->module->code, module->is_loose});
  }
  if (constraints.empty())
    constraints.push_back({modules.front()->name(), &modules.front()->module->code, false});
  return constraints;
}

}  // namespace

DevicePlan plan_device_code(const InputReader& reader, const Selection& selection,
                            const ToolkitChoice& choice, const Libraries& libraries, const Sharing& sharing) {
  const Inputs& inputs = reader.inputs();
  const Request& request = inputs.request();
  Strings names = request.options.architectures;
  const Toolkit* toolkit = (selection.modules.empty() && !sharing.is_used()) || request.skips_device_link()
                               ? nullptr
                               : &require_toolkit(choice, selection.resolution);
  // With no GPU, nvcc has compiled for its default, and the objects say which that is.
  if (request.rules.drops_native_without_gpu && toolkit != nullptr && is_one_of("native", names) &&
      installed_architectures(*toolkit).empty())
    std::erase(names, "native");
  const Architectures requested =
      architectures_in(parse_architectures(toolkit != nullptr ? names : Strings{}, toolkit));

  const bool yields = request.makes_shared_library() && !libraries.has_static_runtime;
  DevicePlan plan;
  if (request.skips_device_link()) {
    for (const auto& [object, position] : find_device_links({reader, selection.resolution}))
      plan.existing_links.push_back({.object = object, .position = position});
    plan.warnings = check_without_device_link(reader, selection);
  } else if (request.product != Product::device_link_object) {
    plan.existing_links = sharing.is_used()
                              ? replace_existing_links(reader, selection)
                              : judge_existing_links(reader, selection, choice, requested, yields);
  }
  for (const ExistingLink& link : plan.existing_links) {
    if (!link.was_wrong || link.object->origin.member) continue;
    plan.warnings.push_back(
        {fmt::format("not using the device link in {}: {}", link.object->origin.name(), link.reason),
         {"gpu-ld does the device link itself, so the `nvcc -dlink` step can go; put any options of that "
          "step on this line"}});
  }

  std::vector<Group> groups =
      request.skips_device_link() ? std::vector<Group>{} : groups_to_link(selection, plan.existing_links);
  if (sharing.is_used()) groups.resize(1);
  append(plan.warnings, check_versions(inputs, choice, libraries.runtime_version, !groups.empty()));
  const bool has_one_image = groups.size() == 1 && groups.front().modules.size() == selection.modules.size();
  const bool prunes_freely = has_one_image && !sharing.is_used() && may_prune({reader, selection.resolution});
  plan.drops_exported_kernels = !prunes_freely && !sharing.is_used() && must_prune(reader, selection);

  for (const auto& [own, replaced] : groups) {
    const std::string folder = folder_for_link(reader, plan.links.size());
    if (replaced != nullptr && replaced->fate == ExistingLink::Fate::given_our_stub) {
      equip_for_sharing(plan.links.emplace_back(plan_new_stub(*replaced, folder)), inputs, own, sharing,
                        yields);
      continue;
    }
    Modules modules = own;
    for (const SelectedModule& module : sharing.modules) modules.push_back(&module);
    const Supported supported{toolkit->name(), supported_architectures(*toolkit, reader.context().answers)};
    const bool inherits = replaced != nullptr && requested.empty() &&
                          std::ranges::all_of(replaced->targets, [&](Architecture target) {
                            return is_one_of(target.number, supported.numbers);
                          });
    Targets targets = choose_targets(constraints_of(modules), inherits ? replaced->targets : requested,
                                     supported, !inherits && std::ranges::any_of(names, means_all));
    if (inherits) targets.reason = "those of the device link in " + replaced->object->origin.name();
    append(plan.warnings, targets.warnings);
    if (auto warning = check_thrust(modules, targets.chosen)) plan.warnings.push_back(std::move(*warning));

    const LinkOptions options = choose_link_options(request, links_replaced_by(own, plan.existing_links));
    plan.links.push_back(plan_device_link(reader, *toolkit, modules, targets.chosen, options,
                                          prunes_freely || plan.drops_exported_kernels, folder));
    equip_for_sharing(plan.links.back(), inputs, own, sharing, yields);
    add_targets(plan.targets, targets);
    plan.hides_needs |= std::ranges::any_of(modules, &SelectedModule::has_only_lto);
  }
  for (const ExistingLink& link : plan.existing_links) {
    if (link.fate == ExistingLink::Fate::made_again) continue;
    add_targets(plan.targets, {link.targets, "those of the device link that is already done", {}, {}});
    plan.drops_exported_kernels = true;
  }
  if (request.product == Product::device_link_object) {
    const LinkOptions options = choose_link_options(request, {});
    const bool may_drop_kernels =
        prunes_freely || plan.drops_exported_kernels || options.flags.decides_pruning;
    const bool has_every_kernel = has_one_image && !may_drop_kernels && plan.targets.chosen.size() == 1;
    plan.record = std::make_shared<DeviceLinkRecord>(
        DeviceLinkRecord{.digest = digest_of(groups.empty() ? Modules{} : groups.front().modules),
                         .options = record_of(options, has_every_kernel)});
  }
  append(plan.warnings, check_whole_programs(inputs, selection, plan.targets.chosen));
  return plan;
}

}  // namespace gpu_ld
