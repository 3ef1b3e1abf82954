// Whether a device link from the line suits the modules and the targets of this link.
#include "gpu_ld/device/objections.hpp"

namespace gpu_ld {
namespace {

// What LTO code needs shows only when nvlink misses it. So any symbol that an earlier try at this link has
// missed counts as a need of each module that has only LTO code.
device_code::Names possible_needs_of(const SelectedModule& module, const Inputs& inputs) {
  device_code::Names needs = module.device_symbols().undefined;
  if (module.has_only_lto()) needs.insert(inputs.missed_by_nvlink.begin(), inputs.missed_by_nvlink.end());
  return needs;
}

// Suppose that dlink.o was made from twice.o alone, and that a kernel in main.o calls `twice`. The image for
// main.o then needs twice.o too, but that module can register with only one image.
std::optional<Objection> objection_to_calls_from_outside(const JudgedLink& link,
                                                         const std::set<std::string_view>& defined_inside,
                                                         bool has_device_runtime) {
  for (const SelectedModule* module : link.outside) {
    for (const std::string& symbol : possible_needs_of(*module, link.inputs())) {
      const bool is_inside = defined_inside.contains(symbol) ||
                             (has_device_runtime && device_code::is_device_runtime_symbol(symbol));
      if (!is_inside) continue;
      return Objection{fmt::format("it leaves out {}, which needs its {} on the device", module->name(),
                                   demangle(symbol))};
    }
  }
  return std::nullopt;
}

// What the link's own modules need must be inside too. It may not be if they have changed since it was made.
std::optional<Objection> objection_to_calls_to_outside(const JudgedLink& link,
                                                       const std::set<std::string_view>& defined_inside) {
  for (const SelectedModule* module : link.inside) {
    for (const std::string& symbol : module->device_symbols().undefined) {
      if (defined_inside.contains(symbol) || device_code::is_device_runtime_symbol(symbol)) continue;
      const auto defines_it = [&](const SelectedModule* other) {
        return other->device_symbols().defined.contains(symbol);
      };
      if (std::ranges::any_of(link.outside, defines_it))
        return Objection{fmt::format("it lacks {}, which {} needs", demangle(symbol), module->name())};
    }
  }
  return std::nullopt;
}

bool has_ptx_but_no_machine_code(const SelectedModule* module) {
  const fatbin::Fatbin& code = module->module->code;
  return code.has(fatbin::Kind::ptx) && !code.has(fatbin::Kind::cubin);
}

// A link of PTX for virtual targets has an empty image, and the driver links the modules as it loads them. It
// cannot do that with LTO code.
bool is_left_to_driver(const Modules& modules) {
  return std::ranges::any_of(modules, has_ptx_but_no_machine_code) &&
         std::ranges::none_of(modules, &SelectedModule::has_only_lto);
}

bool toolkits_device_runtime_defines(const JudgedLink& link, SymbolId wrapper) {
  if (!link.choice.toolkit) return false;
  const auto path = link.choice.toolkit->find_library("libcudadevrt.a");
  return path && link.inputs().open(*path).defines(wrapper);
}

// `id` is on the stub's list, but not among the selected modules.
std::optional<Objection> objection_to_unselected_module(const JudgedLink& link, std::string_view id) {
  const SymbolId wrapper = link.inputs().symbol(fmt::format("{}{}", cuda::wrapper_prefix, id));
  if (cuda::is_device_runtime_id(id)) {
    // The host link gets the toolkit's libcudadevrt.a, from which the stub pulls this module by itself.
    if (toolkits_device_runtime_defines(link, wrapper)) return std::nullopt;
    return Objection{"it was made with another toolkit's cudadevrt"};
  }
  // A listed member is left in its archive only if it defines a name that the link has already.
  const Object* member = link.reader.first_definer(wrapper);
  if (member != nullptr && !member->is_shared()) {
    return Objection{
        .reason = fmt::format("it lists {}, which clashes with another input", member->origin.name()),
        .was_wrong = false};
  }
  return Objection{fmt::format("it lists a module that is not in this link ({})", id)};
}

}  // namespace

std::optional<Objection> objection_to_calls(const JudgedLink& link) {
  if (link.outside.empty()) return std::nullopt;
  const bool has_device_runtime = link.claims_device_runtime();
  const std::set<std::string_view> defined_inside = link.definitions();
  if (auto objection = objection_to_calls_from_outside(link, defined_inside, has_device_runtime))
    return objection;
  return objection_to_calls_to_outside(link, defined_inside);
}

std::optional<Objection> objection_to_targets(const JudgedLink& link, const Architectures& requested) {
  const std::vector<const fatbin::Entry*> cubins = link.cubins();
  if (cubins.empty() && !is_left_to_driver(link.inside))
    return Objection{.reason = "it has no machine code", .was_wrong = false};

  for (const fatbin::Entry* cubin : cubins) {
    for (const SelectedModule* module : link.inside) {
      if (module->module->is_merge || module->module->code.serves(cubin->architecture)) continue;
      return Objection{
          fmt::format("it was made for {}, which {} has no code for", cubin->name(), module->name())};
    }
  }
  for (const Architecture target : requested) {
    const auto is_for_target = [&](const fatbin::Entry* cubin) {
      return cubin->architecture.number == target.number;
    };
    if (std::ranges::none_of(cubins, is_for_target))
      return Objection{fmt::format("it lacks {}, which was asked for", target.name())};
  }
  return std::nullopt;
}

std::optional<Objection> objection_to_list(const JudgedLink& link) {
  std::set<std::string_view> selected;
  for (const SelectedModule* module : link.inside) selected.insert(module->module->id);
  for (const std::string_view id : link.object.cuda.registered_ids) {
    if (selected.contains(id)) continue;
    if (auto objection = objection_to_unselected_module(link, id)) return objection;
  }
  return std::nullopt;
}

}  // namespace gpu_ld
