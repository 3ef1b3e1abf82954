// GPU code that nvcc did not make, and whose own compiler must finish it at link time: gcc's OpenACC and
// OpenMP, clang's new offload driver, and NVIDIA's HPC SDK.
#pragma once

#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// gcc compiles OpenACC's and OpenMP's regions for the GPU during the link, if that has -fopenacc or -fopenmp.
struct GccOffload {
  Addition addition;
  std::optional<Message> if_absent;  // What to say if no GPU code ends up in the output, where some must.
};
std::optional<GccOffload> plan_gcc_offload(const Link& link, const Architectures& targets);

std::optional<Addition> plan_clang_offload(const Link& link);

// The whole link, for the SDK's own driver.
struct Handover {
  std::string driver;
  Addition addition;
};

// The first object that only the SDK can link, if any.
const Object* hpc_sdk_object(const Link& link);
Handover plan_handover(const Link& link, const Object& object);

}  // namespace gpu_ld
