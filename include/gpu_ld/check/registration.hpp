// Checks that every module of a linked file is registered by exactly one stub.
//
// A module's constructor calls the stub, and the stub registers the image once every module on its list has
// called; see formats/cuda_object.hpp. Each module leaves its id in the section `__nv_module_id`, and each
// stub leaves "def ID" for each module on its list. So that section shows whether they match:
//
//     def a, def b, a, b    All is well.
//     def a, a, b           b has no stub. It calls a function that nothing defines, which a linker allows in
//                           a shared library. That library cannot be loaded.
//     def a, def b, a       The stub waits for b for ever, so a's kernels are never registered either.
#pragma once

#include "gpu_ld/check/expectations.hpp"
#include "gpu_ld/formats/cuda_object.hpp"

namespace gpu_ld {

// The ids of the modules that do not match a stub's list.
struct Unmatched {
  std::vector<std::string_view> without_stub;  // These are in the file, and on no stub's list.
  std::vector<std::string_view> awaited;       // These are on a stub's list, and will never call that stub.
};

Unmatched match_modules_to_stubs(std::span<const cuda::IdRecord> records);

// Returns an error for each unmatched module of `file`, whose name is `path`. If the file has got CUDA code
// that the plan did not foresee, and so has no runtime, it returns that one error instead.
std::vector<Message> check_registration(const std::string& path, const elf::File& file,
                                        const Expectations& expected);

}  // namespace gpu_ld
