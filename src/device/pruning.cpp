#include "gpu_ld/device/pruning.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

// Straight from nvcc, and so known to list all that it launches. `ld -r` leaves a file symbol for each input.
bool is_plain_nvcc_module(const Object& object) {
  if (object.cuda.modules.size() != 1 || object.cuda.host_info.empty()) return false;
  return std::ranges::count(elf::File(object.bytes).symbols().all(), STT_FILE, &elf::Symbol::type) == 1;
}

// The kernels and device variables of a module that anything else refers to.
std::vector<std::string_view> named_from_outside(const ResolvedInputs& resolved, const Object& module) {
  std::vector<std::string_view> names;
  for (const Symbol& symbol : module.symbols) {
    const Resolution::State state = resolved.resolution[symbol.id];
    if (is_definition(symbol.kind) && (state.is_needed || state.is_weakly_needed))
      names.push_back(resolved.inputs.name_of(symbol.id));
  }
  return cuda::possibly_registered(elf::File(module.bytes), names);
}

// Whether nvlink knows of every kernel and device variable that another object names.
bool are_all_uses_known(const ResolvedInputs& resolved, const std::vector<const Object*>& modules) {
  Strings used;
  for (const Object* module : modules) append(used, module->cuda.used_by_host());
  return std::ranges::all_of(modules, [&](const Object* module) {
    const auto is_known = [&](std::string_view name) { return is_used_by_host(std::string(name), used); };
    return std::ranges::all_of(named_from_outside(resolved, *module), is_known);
  });
}

}  // namespace

bool may_prune(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Request& request = inputs.request();
  if (!request.is_final() || request.makes_shared_library() || request.link.exports_symbols) return false;

  std::vector<const Object*> modules;
  for (const Taken& taken : resolved.resolution.taken) {
    const Object& object = *taken.object;
    const bool is_toolkits = object.origin.member && !inputs.sequence[taken.position].toolkit_library.empty();
    if (is_toolkits || object.is_shared() || object.is_pure_device_link(inputs.symbols())) continue;
    if (!is_plain_nvcc_module(object)) return false;
    modules.push_back(&object);
  }
  return are_all_uses_known(resolved, modules);
}

bool must_prune(const InputReader& reader, const Selection& selection) {
  const Inputs& inputs = reader.inputs();
  if (inputs.missed_by_nvlink.empty() || !inputs.system->shares_device_code) return false;
  std::vector<const Object*> objects;
  std::set<std::string_view> defined;
  for (const SelectedModule& module : selection.modules) {
    append_unique(objects, module.object);
    defined.merge(inputs.device_definitions(*module.object, *module.module));
  }
  const auto is_defined = [&](const std::string& symbol) { return defined.contains(symbol); };
  return !std::ranges::all_of(inputs.missed_by_nvlink, is_defined) &&
         are_all_uses_known({reader, selection.resolution}, objects);
}

}  // namespace gpu_ld
