#include "gpu_ld/sharing/own_code.hpp"

#include "gpu_ld/select/listed_members.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

// Returns the device symbols that one of `modules` refers to and none of them defines.
std::set<std::string_view> undefined_symbols_of(const std::vector<LocatedModule>& modules) {
  std::set<std::string_view> undefined;
  for (const LocatedModule& located : modules) {
    const device_code::Symbols& symbols = located.object->device_symbols(located.module->code);
    undefined.insert(symbols.undefined.begin(), symbols.undefined.end());
  }
  for (const LocatedModule& located : modules) {
    const device_code::Symbols& symbols = located.object->device_symbols(located.module->code);
    for (const std::string& name : symbols.defined) undefined.erase(name);
  }
  return undefined;
}

// Hashing the code is much quicker than unpacking it, so the cache remembers the answer under the hash.
bool has_undefined_symbols(const std::vector<LocatedModule>& modules, Answers& answers) {
  if (modules.empty()) return false;
  Hasher hasher;
  for (const LocatedModule& located : modules) hasher.field(located.module->code.bytes);
  const auto work_out = [&]() -> std::string { return undefined_symbols_of(modules).empty() ? "no" : "yes"; };
  return answers.recall({"has device needs", hasher.digest()}, work_out) == "yes";
}

}  // namespace

OwnCode read_own_code(const ResolvedInputs& resolved) {
  OwnCode own;
  Strings files_of_lto_modules;
  for (const Taken& taken : resolved.resolution.taken) {
    const Object& object = *taken.object;
    for (const cuda::Module& module : object.cuda.modules) {
      if (module.is_merge || module.is_device_runtime()) continue;
      own.modules.push_back({.object = &object, .module = &module});
      if (device_code::has_only_lto(module.code)) {
        files_of_lto_modules.push_back(object.origin.name());
        own.lto_definitions.merge(resolved.inputs.device_definitions(object, module));
      }
    }
  }

  if (files_of_lto_modules.empty()) {
    own.has_undefined_symbols = has_undefined_symbols(own.modules, resolved.context.answers);
    return own;
  }

  // We do not know which module needs a missed symbol, so messages name a file only if there is no choice.
  const std::string user = files_of_lto_modules.size() == 1 ? files_of_lto_modules.front() : "LTO code";
  for (const std::string& symbol : resolved.inputs.missed_by_nvlink) {
    own.lto_needs.push_back({.user = user, .symbol = symbol});
  }
  return own;
}

std::set<std::string_view> listed_ids_outside_output(const ResolvedInputs& resolved) {
  std::set<std::string_view> ids;
  for (const DeviceLinkOnLine& link : find_device_links(resolved)) {
    ids.insert(link.object->cuda.registered_ids.begin(), link.object->cuda.registered_ids.end());
  }
  for (const Taken& taken : resolved.resolution.taken) {
    for (const cuda::Module& module : taken.object->cuda.modules) ids.erase(module.id);
  }
  std::erase_if(ids, cuda::is_device_runtime_id);
  return ids;
}

}  // namespace gpu_ld
