// nvcc on Windows compiles host code with MSVC, whose objects call on its own runtime for stack checks, local
// statics and the like. We supply those few parts that need nothing of that runtime's state.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct MsvcParts {
  Strings names;
  std::string object;  // It defines them.
};

// Those that the link needs and MinGW lacks, if it has CUDA code.
std::optional<MsvcParts> supply_msvc_parts(const ResolvedInputs& resolved);

// Why a symbol that looks like one of that runtime's is missing, and the cure.
std::optional<Strings> notes_on_msvc_symbol(std::string_view name);

}  // namespace gpu_ld
