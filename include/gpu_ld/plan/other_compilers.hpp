// GPU code that nvcc did not make, and whose own compiler must finish it at link time: gcc's OpenACC and
// OpenMP, clang's new offload driver, and NVIDIA's HPC SDK.
#pragma once

#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// gcc compiles OpenACC's and OpenMP's regions for the GPU during the link, if that has -fopenacc or -fopenmp.
// So if loops.o has OpenACC code for the GPU, and the host compiler is gcc 12 or later:
//
//     gpu-ld loops.o    ->    gcc loops.o ... -fopenacc -foffload-options=nvptx-none=-misa=sm_80 -no-pie
struct GccOffload {
  Addition addition = {};
  // This is set if GPU code must end up in the output. It is what to say if none does.
  std::optional<Message> if_absent = {};
};

// Returns nothing if the link has no such code. `targets` are those of our device link.
std::optional<GccOffload> plan_gcc_offload(const Link& link, const Architectures& targets);

// Returns the arguments by which clang links the device code of its new offload driver, if an object has
// some. It throws if the host compiler is not clang.
std::optional<Addition> plan_clang_offload(const Link& link);

// The HPC SDK's own compiler does the whole link in place of the host compiler:
//
//     gpu-ld main.o sdk.o    ->    nvc++ -cuda -acc -noswitcherror main.o sdk.o
struct Handover {
  std::string driver;  // This is the path of that compiler.
  Addition addition;
};

// Returns the first object that only the SDK can link, or null.
const Object* hpc_sdk_object(const Link& link);

// `object` comes from `hpc_sdk_object`. It throws if the SDK's compiler is not found.
Handover plan_handover(const Link& link, const Object& object);

}  // namespace gpu_ld
