// `-r --gpu-seal` makes an object that has had its device link, so that any linker can use it. After the host
// link, objcopy makes its CUDA plumbing local: no later link sees modules in it, and no two clash.
#pragma once

#include "gpu_ld/job/job.hpp"
#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

struct Seal {
  Job job;
  std::string device_runtime;  // libcudadevrt.a, which the host link must take too; may be empty.
  std::string sealed;          // What the step writes, which then replaces the output.
  elf::NewObject marks = {};   // For the host link: what tells a later link that the object is sealed.
};

Seal plan_seal(const InputReader& reader, const Selection& selection, const Toolkit& toolkit);

}  // namespace gpu_ld
