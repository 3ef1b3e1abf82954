// Checks that each kernel which can be launched has code for every target.
//
// A program registers every kernel of its modules, whether the image has code for it or not. So a kernel that
// nvlink has dropped shows only when its launch fails with error 500. But dropping is right for a kernel that
// nothing can launch. The check therefore finds the missing kernels first, and then asks which of them host
// code can launch. Say that the modules define fill, sum, scan and idle:
//
//     Kernel   In the image for   Host code      Result
//     fill     sm_80 and sm_90    launches it    All is well.
//     sum      sm_90              launches it    It is missing on sm_80, which is an error.
//     scan     no target          launches it    It is missing, which is an error.
//     idle     no target          ignores it     It is missing, which does no harm.
#pragma once

#include "gpu_ld/check/expectations.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_code.hpp"

namespace gpu_ld {

// A kernel that has no code, for one target or for any.
struct MissingKernel {
  std::string kernel;
  std::string target = {};  // This is a name such as "sm_80". It is empty if no image has the kernel at all.
};

// Returns each kernel that an image has for only some of its targets, once for each target that lacks it.
// Then it returns those of `kernels` that no image has.
std::vector<MissingKernel> find_missing_kernels(std::span<const fatbin::Fatbin> images,
                                                device_code::Names kernels);

// Does the same for the images of a linked file and the kernels of all its modules.
std::vector<MissingKernel> find_missing_kernels(const cuda::Content& linked);

// Whether the kernel or variable `name` matches one of the `patterns` from `cuda::Content::used_by_host`.
bool is_used_by_host(const std::string& name, const Strings& patterns);

// Returns one error that lists the missing kernels of `file` which can be launched, or nothing.
std::vector<Message> check_kernels(const std::string& path, const elf::File& file,
                                   const Expectations& expected);

}  // namespace gpu_ld
