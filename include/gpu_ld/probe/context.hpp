// What every stage of one compile or link works with. It is made once, before the first stage, and handed on.
// Code that has no `Context`, and nothing that holds one, cannot ask a tool anything or write a temporary
// file.
#pragma once

#include "gpu_ld/probe/probes.hpp"

namespace gpu_ld {

struct Context {
  // The other members are those that `prober` was made with. It must outlive the context.
  explicit Context(const Probes& prober)
      : request(prober.request),
        host(prober.host),
        workspace(prober.workspace),
        answers(prober.answers),
        probes(prober) {}
  explicit Context(const Probes&&) = delete;

  const Request& request;  // This is the command line, with our own options.
  const Host& host;        // This is the compiler that gpu-ld stands in for.
  Workspace& workspace;    // Temporary files go here.
  Answers& answers;        // The cache remembers here what tools have answered.
  const Probes& probes;    // These put questions to the host compiler and its linker.
};

}  // namespace gpu_ld
