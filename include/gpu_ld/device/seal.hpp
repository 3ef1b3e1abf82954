// `-r --gpu-seal` makes an object that has had its device link, so that any linker can use it. The host link
// merges the user's objects with our stub and image. objcopy then makes the symbols of registration local,
// such as `__fatbinwrap<id>`. So no later link sees modules in the object, and two sealed objects that hold
// the same module do not clash.
#pragma once

#include <memory>

#include "gpu_ld/job/job.hpp"
#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

struct Seal {
  Job job = {};  // This runs objcopy on the output of the host link.
  // This is the path of libcudadevrt.a, which the host link must take too. It is empty if there is none.
  std::string device_runtime = {};
  std::string sealed = {};  // objcopy writes this file, which then replaces the output.
  // These sections and symbols go into the host link, and tell a later link that the object is sealed. They
  // refer to each other by number, so they must be the first sections of the object that gets them.
  elf::NewObject marks = {};
  // One section of `marks` may refer to these bytes. They are on the heap so that a Seal can be moved.
  std::shared_ptr<const std::string> section_group = {};
};

Seal plan_seal(const InputReader& reader, const Selection& selection, const Toolkit& toolkit);

}  // namespace gpu_ld
