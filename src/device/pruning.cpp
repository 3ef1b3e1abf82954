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
std::vector<std::string_view> named_from_outside(const Inputs& inputs, const Resolution& resolution,
                                                 const Object& module) {
  std::vector<std::string_view> names;
  for (const Symbol& symbol : module.symbols) {
    const Resolution::State state = resolution[symbol.id];
    if (is_definition(symbol.kind) && (state.is_needed || state.is_weakly_needed))
      names.push_back(inputs.name_of(symbol.id));
  }
  return cuda::may_be_registered(elf::File(module.bytes), names);
}

// Whether the modules call something that none of them defines. The answer takes decompressing them all.
bool has_loose_ends(const Inputs& inputs, const std::vector<const Object*>& modules) {
  Hasher code;
  for (const Object* module : modules) code.field(module->cuda.modules.front().code.bytes);
  return "yes" == inputs.probes().answers.recall({"loose ends", code.digest()}, [&] {
    std::set<std::string_view> defined;
    for (const Object* module : modules)
      defined.merge(inputs.device_definitions(*module, module->cuda.modules.front()));
    const auto is_loose = [&](const std::string& name) {
      return !defined.contains(name) && !device_code::is_device_runtime_symbol(name);
    };
    const auto has_one = [&](const Object* module) {
      return std::ranges::any_of(module->device_symbols(module->cuda.modules.front().code).undefined,
                                 is_loose);
    };
    return std::ranges::any_of(modules, has_one) ? "yes" : "no";
  });
}

}  // namespace

bool may_prune(const Inputs& inputs, const Resolution& resolution) {
  const Request& request = inputs.request();
  const bool is_program = request.is_final() && !request.makes_shared_library();
  if (!(is_program || request.links_device_code_only()) || request.link.exports_symbols) return false;
  std::vector<const Object*> modules;
  for (const Taken& taken : resolution.taken) {
    const Object& object = *taken.object;
    const bool is_toolkits = object.origin.member && !inputs.sequence[taken.position].toolkit_library.empty();
    if (is_toolkits || object.is_shared() || object.is_pure_device_link(inputs.symbols())) continue;
    if (!is_plain_nvcc_module(object)) return false;
    modules.push_back(&object);
  }
  // -dlink does not see the host's code, so it keeps every kernel, unless the link would then fail.
  if (!is_program && !has_loose_ends(inputs, modules)) return false;
  Strings used;
  for (const Object* module : modules) append(used, module->cuda.used_by_host());
  return std::ranges::all_of(modules, [&](const Object* module) {
    const auto is_known = [&](std::string_view name) { return is_used_by_host(std::string(name), used); };
    return std::ranges::all_of(named_from_outside(inputs, resolution, *module), is_known);
  });
}

}  // namespace gpu_ld
