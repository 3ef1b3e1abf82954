// Decides exactly which modules the link needs, and why. Start here to learn how an archive member is chosen.
//
// We first foresee which members the host linker takes (resolution.hpp). That is not always enough: device
// code has needs that the host linker cannot see, and people name CUDA libraries in any order. Each such gap
// becomes a *demand*, which is a change to the host's command line, such as a -u. A demand changes what the
// linker takes, so `settle_link` in plan/link.cpp resolves again, round after round, until no demand is new.
//
// Take `main.o libk.a`, where main.o calls run(), and the archive has three members:
//
//     caller.o   defines run(), which launches a kernel that calls the __device__ function twice()
//     twice.o    defines twice()
//     unused.o   defines another kernel
//
// In round 1, the host linker takes main.o, and then caller.o for run(). No host symbol leads to twice.o. But
// the device code of caller.o leaves twice() undefined, and that of twice.o defines it (device_needs.hpp). So
// we demand `-u __fatbinwrap<id>`, which names the wrapper of the module in twice.o.
//
// In round 2, that -u makes the host linker take twice.o too. We compare with round 1, to see that the new
// member takes no host symbol away from another file (host_meaning.hpp). Nothing more is missing, so the
// selection is the modules of caller.o and twice.o. unused.o stays out of both the host and the device link.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct SelectedModule {
  const Object* object = nullptr;
  const cuda::Module* module = nullptr;
  std::size_t position = 0;  // This is the index of the object, or of its archive, in `Inputs::sequence`.
  bool is_outside_archive = false;  // The object is a file of its own, and not a member of an archive.
  std::string reason;               // This says why the module is linked, as in "main.o needs run".

  std::string name() const { return object->origin.name(); }
  const device_code::Symbols& device_symbols() const { return object->device_symbols(module->code); }
  bool has_only_lto() const { return device_code::has_only_lto(module->code); }
};

using Modules = std::vector<const SelectedModule*>;

struct Selection {
  Resolution resolution;
  Demands demands;
  std::vector<SelectedModule> modules;  // These are in link order.
};

// Does one round: returns the demands that are still missing, given that the demands `so_far` led to
// `resolved`. `for_host` is the resolution of the last round that had no member for the sake of device code.
// It is unset until such a member is demanded.
Demands demand_members(const ResolvedInputs& resolved, const Demands& so_far,
                       const std::optional<Resolution>& for_host);

// Lists the modules of the objects that the last round took. It throws if two of them have the same id.
Selection select_modules(const Inputs& inputs, Resolution resolution, Demands demands);

struct LeftOut {
  Origin origin;
  std::string reason;
};

// Returns the archive members with CUDA code that the link does not take. It reads every member.
std::vector<LeftOut> find_left_out(const ResolvedInputs& resolved);

}  // namespace gpu_ld
