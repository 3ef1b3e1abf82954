// Works out the linker's view of a request from the arguments for the host compiler. link_line.hpp describes
// that view.
#pragma once

#include "gpu_ld/cli/request.hpp"

namespace gpu_ld {

// Makes `request.link` anew from `request.arguments`. Call it again after any change to those.
//
// It also rewrites each `-x cu` among the arguments as `-x none`, unless clang is to compile the CUDA
// sources.
void rebuild_link_line(Request& request);

}  // namespace gpu_ld
