#include "gpu_ld/sharing/own_code.hpp"

#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

// Hashing the code is much quicker than unpacking it, so the answer is remembered.
bool has_needs(const std::vector<Part>& parts, Answers& answers) {
  Hasher hasher;
  for (const Part& part : parts) hasher.field(part.module->code.bytes);
  const auto ask = [&]() -> std::string {
    std::set<std::string_view> needs;
    for (const Part& part : parts) {
      const device_code::Names& undefined = part.object->device_symbols(part.module->code).undefined;
      needs.insert(undefined.begin(), undefined.end());
    }
    for (const Part& part : parts) {
      for (const std::string& name : part.object->device_symbols(part.module->code).defined)
        needs.erase(name);
    }

    return needs.empty() ? "no" : "yes";
  };
  return !parts.empty() && answers.recall({"has device needs", hasher.digest()}, ask) == "yes";
}

}  // namespace

OwnCode read_own_code(const ResolvedInputs& resolved) {
  OwnCode own;

  Strings opaque;
  for (const Taken& taken : resolved.resolution.taken) {
    const Object& object = *taken.object;
    for (const cuda::Module& module : object.cuda.modules) {
      if (module.is_merge || module.is_device_runtime()) continue;
      own.parts.push_back({&object, &module});

      if (!device_code::has_only_lto(module.code)) continue;
      opaque.push_back(object.origin.name());
      own.unseen_definitions.merge(resolved.inputs.device_definitions(object, module));
    }
  }
  if (opaque.empty()) {
    own.has_needs = has_needs(own.parts, resolved.context.answers);
    return own;
  }
  for (const std::string& symbol : resolved.inputs.missed_by_nvlink)
    own.lto_needs.push_back({opaque.size() == 1 ? opaque.front() : "LTO code", symbol});
  return own;
}

}  // namespace gpu_ld
