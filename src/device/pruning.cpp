#include "gpu_ld/device/pruning.hpp"

#include <set>

#include "gpu_ld/check/kernels.hpp"

namespace gpu_ld {
namespace {

// Whether the object comes straight from nvcc, and so is known to list all that its host code launches. One
// from `ld -r` may hold C code too. It shows by its file symbols, of which that leaves one for each input.
bool is_plain_nvcc_module(const Object& object) {
  if (object.cuda.modules.size() != 1 || object.cuda.host_info.empty()) return false;
  return std::ranges::count(elf::File(object.bytes).symbols().all(), STT_FILE, &elf::Symbol::type) == 1;
}

// Returns the kernels and device variables of `object` whose host symbols anything else refers to.
std::vector<std::string_view> named_from_outside(const ResolvedInputs& resolved, const Object& object) {
  std::vector<std::string_view> names;
  for (const Symbol& symbol : object.symbols) {
    const Resolution::State state = resolved.resolution[symbol.id];
    const bool is_referred_to = state.is_needed || state.is_weakly_needed;
    if (is_definition(symbol.kind) && is_referred_to) names.push_back(resolved.inputs.name_of(symbol.id));
  }
  return cuda::possibly_registered(elf::File(object.bytes), names);
}

// Whether nvlink knows that the host uses each kernel and device variable of `objects` that is named from
// outside. It does if one of those objects lists the name in its host information.
bool are_all_uses_known(const ResolvedInputs& resolved, const std::vector<const Object*>& objects) {
  Strings known_uses;
  for (const Object* object : objects) append(known_uses, object->cuda.used_by_host());
  for (const Object* object : objects) {
    for (const std::string_view name : named_from_outside(resolved, *object)) {
      if (!is_used_by_host(std::string(name), known_uses)) return false;
    }
  }
  return true;
}

}  // namespace

bool may_prune(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Request& request = inputs.request();
  // Code outside this link could otherwise name a kernel.
  if (request.product != Product::program || request.link.exports_symbols) return false;

  std::vector<const Object*> users_objects;
  for (const Taken& taken : resolved.resolution.taken) {
    const Object& object = *taken.object;
    const bool is_from_toolkit =
        object.origin.member && !inputs.sequence[taken.position].toolkit_library.empty();
    if (is_from_toolkit || object.is_shared() || object.is_pure_device_link(inputs.symbols())) continue;
    if (!is_plain_nvcc_module(object)) return false;
    users_objects.push_back(&object);
  }
  return are_all_uses_known(resolved, users_objects);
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
  // This try may have gained the modules that define all that was missed.
  const auto is_defined = [&](const std::string& symbol) { return defined.contains(symbol); };
  if (std::ranges::all_of(inputs.missed_by_nvlink, is_defined)) return false;
  return are_all_uses_known({reader, selection.resolution}, objects);
}

}  // namespace gpu_ld
