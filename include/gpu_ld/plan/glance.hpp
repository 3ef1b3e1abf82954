// The first look at a line, which starts no program and opens no pipe. Learning more takes trial compiles and
// questions to the host compiler, and those could repeat a side effect or use up an input. So where this look
// shows no CUDA, the host runs once, as typed. CUDA that was hidden from us (in a source, behind a script, in
// a library of the system's folders) then shows in the result: the link fails for want of the runtime, or the
// output has device code or needs the toolkit. Only then is the link planned.
#pragma once

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

struct Glance {
  enum class Sight {
    nothing,  // All is read, and none of it is CUDA.
    doubt,    // Nothing says CUDA, but some may be hidden.
    cuda,     // Something says CUDA.
  };

  Sight sight = Sight::cuda;
  std::optional<InputReader> reader = {};  // Unset if the inputs were not read, or do not fit in memory.
  Strings pipes = {};                      // The inputs that can be read only once.
  std::string output = {};
};

Glance glance_at(const Context& context);

// Whether what came of the line as typed is a reason to plan the link after all.
bool points_to_cuda(const Glance& glance, const Finished& host);

// Returns the error for a link that points to CUDA only after the host compiler has read its pipes.
Error pipes_were_used_up(const Glance& glance);

// The same request with copies of the pipes' contents, which can be read any number of times.
Request with_pipes_copied(Request request, const Strings& pipes, Workspace& workspace);

}  // namespace gpu_ld
