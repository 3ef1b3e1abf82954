// Chooses the architectures that a device link is for, which are called its *targets*. nvlink links for
// whatever it is told, and without failing leaves out the modules that have no code for it. So every target
// is checked against every module first.
//
// The objects on the line say what the user wants, and archive members only what is possible. If main.o is
// built for sm_80 and sm_90, and a member for sm_75 and sm_90, the target is sm_90, with a warning about
// sm_80. Nobody is warned about sm_75, since only a member was built for it.
#pragma once

#include <span>

#include "gpu_ld/formats/fatbin.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// A module that every target must have code for.
struct TargetModule {
  std::string name;
  const fatbin::Fatbin* code = nullptr;
  bool is_outside_archive = false;
};

// An architecture that some module was built for, and that is not a target.
struct DroppedArchitecture {
  Architecture architecture;
  std::string reason;
};

struct Targets {
  Architectures chosen = {};
  std::string reason = {};
  std::vector<DroppedArchitecture> dropped = {};
  std::vector<Message> findings = {};
};

// The architectures that a toolkit can link for.
struct ToolkitArchitectures {
  std::string toolkit_name;
  std::vector<unsigned> numbers;
};

// Says when targets are inferred from what the modules were built for.
enum class InferTargets {
  if_none_requested,
  besides_requested,  // This is for a request that includes `all` or `all-major`.
};

// It throws if a requested target is not possible, or if no target is.
Targets choose_targets(std::span<const TargetModule> modules, const Architectures& requested,
                       const ToolkitArchitectures& supported,
                       InferTargets infer = InferTargets::if_none_requested);

}  // namespace gpu_ld
