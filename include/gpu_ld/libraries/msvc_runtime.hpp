// Lets MinGW link the objects that nvcc makes on Windows. nvcc compiles their host code with MSVC, whose code
// calls its own runtime for stack checks, local statics and the like. MinGW lacks that runtime, so we supply
// the few parts of it that need none of its state.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct MsvcParts {
  Strings names;       // These are the symbols that we supply.
  std::string object;  // These are the bytes of an object that defines them.
};

// Assembles the parts that the link needs and MinGW lacks. It returns nothing if there are none, or unless it
// is a final link for x64 with CUDA code.
std::optional<MsvcParts> supply_msvc_parts(const ResolvedInputs& resolved);

// If the undefined symbol `name` looks like one of MSVC's, this returns notes on why it is missing and on the
// cure.
std::optional<Strings> notes_on_msvc_symbol(std::string_view name);

}  // namespace gpu_ld
