// Exactly which modules the link needs, and why. The host linker's own choice is not always enough: device
// code has needs that it cannot see, and people name CUDA libraries in any order. Each such gap becomes a
// demand, such as a -u, and the demands change what the linker takes, so the caller resolves again until none
// is new.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct SelectedModule {
  const Object* object = nullptr;
  const cuda::Module* module = nullptr;
  std::size_t position = 0;  // In `Inputs::sequence`.
  bool is_loose = false;     // Not from an archive.
  std::string reason;

  std::string name() const { return object->origin.name(); }
  const device_code::Symbols& device_symbols() const { return object->device_symbols(module->code); }
  bool has_only_lto() const { return device_code::has_only_lto(module->code); }
};

using Modules = std::vector<const SelectedModule*>;

struct Selection {
  Resolution resolution;
  Demands demands;
  std::vector<SelectedModule> modules;  // In link order.
};

// What `resolution` lacks, beyond the demands `so_far` that gave it. `for_host` is the one that led to the
// first demand for the device, if there has been any.
Demands demand_members(const ResolvedInputs& resolved, const Demands& so_far,
                       const std::optional<Resolution>& for_host);

Selection select_modules(const Inputs& inputs, Resolution resolution, Demands demands);

struct LeftOut {
  Origin origin;
  std::string reason;
};

// The archive members with CUDA code that the link does not take. It reads every member.
std::vector<LeftOut> find_left_out(const ResolvedInputs& resolved);

}  // namespace gpu_ld
