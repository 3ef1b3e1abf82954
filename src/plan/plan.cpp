#include "gpu_ld/plan/plan.hpp"

#include "gpu_ld/libraries/missing.hpp"
#include "gpu_ld/libraries/msvc_runtime.hpp"
#include "gpu_ld/libraries/runtime_hazards.hpp"
#include "gpu_ld/plan/expectations.hpp"
#include "gpu_ld/plan/registration_order.hpp"

namespace gpu_ld {
namespace {

LinkKind kind_of(const Link& link) {
  const Request& request = link.request();
  if (request.links_device_code_only()) return LinkKind::device_only;
  if (link.libraries.concern != Concern::cuda) {
    const auto is_replaced = [](const Object& object) { return object.is_replaced; };
    if (link.resolution().first_taken(is_replaced) != nullptr) return LinkKind::recompiled;
    return link.libraries.concern == Concern::none && cuda_within_reach(link).empty()
               ? LinkKind::host_alone
               : LinkKind::host_watched;
  }
  if (link.inputs().is_for_windows) return LinkKind::windows;
  if (!request.is_final()) return request.options.seal ? LinkKind::sealed : LinkKind::partial;
  return hpc_sdk_object(link) != nullptr ? LinkKind::handover : LinkKind::final;
}

void protect_inputs(const Inputs& inputs, const std::string& output) {
  if (!is_file(output)) return;
  const FileStatus::Id id = status_of(output).value_or(FileStatus{}).id;
  for (const std::string& file : inputs.files()) {
    if (const auto input = status_of(file); input && input->id == id) {
      throw Error(fmt::format("the output {} is the same file as the input {}", output, file));
    }
  }
}

std::optional<DeviceCodeSize> size_of_device_code(const Link& link) {
  // A script of the user's may put the device code out of the way, as nvcc's -hls does.
  const auto is_script = [](const LinkItem& item) { return item.kind == LinkItem::Kind::script; };
  if (std::ranges::any_of(link.request().link.items, is_script)) return std::nullopt;
  DeviceCodeSize size;
  for (const Taken& taken : link.resolution().taken) {
    for (const fatbin::Fatbin* code : taken.object->cuda.fatbins()) size.add(*code);
  }
  size.check();
  return size;
}

// A shared library may leave symbols undefined, so the linker says nothing of a function that the runtime no
// longer has. Any other name may be meant for the program that loads the library.
std::vector<Message> check_needs_of_library(const Link& link) {
  if (link.request().options.cudart == Cudart::none) return {};
  const Inputs& inputs = link.inputs();
  for (const Need& need : find_needs(link.resolved())) {
    const auto removal = removal_of(inputs.name_of(need.symbol));
    if (need.user == nullptr || !need.family->is_runtime() || !removal) continue;
    if (removal->is_renamed && link.reader.first_definer(inputs.symbol(removal->replacement)) == nullptr)
      continue;
    if (const auto message =
            explain_missing_symbol(link.resolved(), link.choice.toolkit, link.libraries, need.symbol))
      return {refusal(message->text, message->notes)};
  }
  return {};
}

// What a program or a shared library needs beyond its device link.
struct Finish {
  std::vector<Addition> additions = {};
  std::vector<Message> warnings = {};
  std::optional<DeviceCodeSize> size = {};
  std::optional<Message> if_not_offloaded = {};
  std::optional<elf::NewObject> sanitizer_options = {};
  std::string msvc_parts = {};
};

// A line with a device link for every module, which was made on Windows, needs no toolkit here that could
// make it.
bool can_link_for_windows(const Link& link) {
  if (link.selection.modules.empty() || !link.request().is_final()) return false;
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

Finish finish_for_windows(const Link& link) {
  auto parts = supply_msvc_parts(link.resolved());
  if (!parts) return {};
  return {
      .additions = {{{},
                     fmt::format("gpu-ld defines {}, in place of MSVC's runtime", listing(parts->names, 3))}},
      .msvc_parts = std::move(parts->object)};
}

Finish finish_of(const Link& link, const Architectures& targets) {
  Finish finish{.warnings = check_runtime_hazards(link.resolved(), link.libraries.chosen)};
  if (auto offload = plan_gcc_offload(link, targets)) {
    if (!offload->addition.arguments.empty()) finish.additions.push_back(std::move(offload->addition));
    finish.if_not_offloaded = offload->if_absent;
  }
  if (const auto& folding = link.request().link.unsafe_folding;
      !folding.empty() && first_with_cuda(link.resolution()) != nullptr) {
    finish.additions.push_back(
        {{"--icf=safe"}, "in place of --icf=all, which can give two kernels one address", folding});
  }
  SanitizerOptions sanitizer = plan_sanitizer_options(link.resolved());
  finish.sanitizer_options = std::move(sanitizer.definition);
  if (finish.sanitizer_options)
    finish.additions.push_back(
        {{}, "AddressSanitizer gets protect_shadow_gap=0, without which cudaMalloc fails"});
  if (sanitizer.warning) finish.warnings.push_back(*sanitizer.warning);
  if (auto clang = plan_clang_offload(link)) finish.additions.push_back(std::move(*clang));
  finish.size = size_of_device_code(link);
  if (link.request().makes_shared_library()) append(finish.warnings, check_needs_of_library(link));
  return finish;
}

}  // namespace

Plan make_plan(const Link& link) {
  using enum LinkKind;
  const LinkKind kind = kind_of(link);
  const std::string output = link.inputs().output();
  if (!is_as_typed(kind)) protect_inputs(link.inputs(), output);
  std::vector<Message> warnings = link.sharing.refusals;
  if (const auto& runtime = link.libraries.runtime_version)
    append(warnings, check_joined_runtimes(link.sharing, runtime->major));
  enforce(warnings, link.request().options.lenient);

  const bool has_device_code =
      is_one_of(kind, {final, sealed, device_only}) || (kind == windows && can_link_for_windows(link));
  DevicePlan device = has_device_code ? plan_device_code(link.reader, link.selection, link.choice,
                                                         link.libraries, link.sharing)
                                      : DevicePlan{};
  const Finish finish = kind == final     ? finish_of(link, device.targets.chosen)
                        : kind == windows ? finish_for_windows(link)
                                          : Finish{};
  const Handover other = kind == handover ? plan_handover(link, *hpc_sdk_object(link)) : Handover{};
  std::optional<Seal> seal;
  const auto is_runtime = [](const Object& object) { return static_toolkit_library_of(&object) == "cudart"; };
  if (kind == sealed && link.choice.toolkit &&
      (!link.selection.modules.empty() || link.resolution().first_taken(is_runtime) != nullptr))
    seal = plan_seal(link.reader, link.selection, *link.choice.toolkit);

  append(warnings, link.libraries.warnings);
  append(warnings, link.selection.demands.warnings);
  append(warnings, device.warnings);
  append(warnings, finish.warnings);
  std::vector<Addition> additions =
      kind == handover ? std::vector{other.addition} : additions_for_ghc(link.request());
  append(additions, finish.additions);
  std::vector<Library> libraries = kind == handover ? std::vector<Library>{} : link.libraries.chosen;
  if (seal && !seal->device_runtime.empty())
    libraries.push_back(Library::device_runtime(seal->device_runtime));

  const RunPaths run_paths = kind == final ? plan_run_paths(link.context(), libraries) : RunPaths{};
  append(warnings, run_paths.warnings);
  enforce(warnings, link.request().options.lenient);
  Job host_link = plan_host_link(link, {kind, device, libraries, additions, run_paths, output, seal,
                                        other.driver, finish.sanitizer_options, finish.msvc_parts});
  std::optional<Expectations> expected;
  if (is_one_of(kind, {final, sealed}) || (kind == windows && link.request().is_final()) ||
      (is_one_of(kind, {host_watched, recompiled}) && link.request().is_final()))
    expected = expectations_of(link, device, finish.if_not_offloaded);
  const auto has_modules = [](const Archive* archive) { return !archive->modules().empty(); };
  const bool may_change = device.hides_needs && (link.sharing.has_lenders || !device.existing_links.empty() ||
                                                 std::ranges::any_of(link.inputs().archives(), has_modules));
  Plan plan{.kind = kind,
            .output = output,
            .warnings = warnings,
            .device = std::move(device),
            .may_change = may_change,
            .libraries = libraries,
            .additions = additions,
            .host_link = std::move(host_link),
            .seal = seal,
            .size = finish.size,
            .expected = std::move(expected),
            .order_constructors = {}};
  if (kind == final)
    plan.order_constructors = [&link](const elf::File& file) { return order_constructors(link, file); };
  return plan;
}

}  // namespace gpu_ld
