// The first look at a command line, which decides whether the link is ours or the host compiler's alone.
//
// The glance starts no program and opens no pipe. Learning more takes trial compiles and questions to the
// host compiler, and those could repeat a side effect or use up an input. It has three results:
//
//     gpu-ld main.o kernels.o    kernels.o holds CUDA code, so the link is planned.
//     gpu-ld main.o util.o       Both are read and neither has to do with CUDA, so gcc takes our place.
//     gpu-ld main.c -lfoo        main.c or libfoo may use CUDA, so gcc runs the line as typed while we wait.
//
// In the last case, CUDA that was hidden from us (in a source, behind a script, in a library of the system's
// folders) shows in the result: the link fails for want of the runtime, or the output has device code or
// needs the toolkit. Only then is the link planned.
#pragma once

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

struct Glance {
  enum class Sight {
    nothing,  // Every input was read, and none has to do with CUDA.
    doubt,    // No input that was read has to do with CUDA, but some may be hidden.
    plan,     // The line must be planned: it has to do with CUDA, is a compile, or asks for a plan.
  };

  Sight sight = Sight::plan;
  // This is unset if the inputs were not read, or do not fit in memory.
  std::optional<InputReader> reader = {};
  Strings pipes = {};       // These inputs can be read only once.
  std::string output = {};  // This is the path that the line as typed writes.
};

Glance glance_at(const Context& context);

// Whether the result of running the line as typed, which is `host`, is a reason to plan the link after all.
bool points_to_cuda(const Glance& glance, const Finished& host);

// Returns the error for a link that points to CUDA only after the host compiler has read its pipes.
Error pipes_were_used_up(const Glance& glance);

// Reads each pipe into a file in the workspace, and returns a request that names those files in their place.
Request with_pipes_copied(Request request, const Strings& pipes, Workspace& workspace);

}  // namespace gpu_ld
