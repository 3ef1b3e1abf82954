// .cu sources, compiled by `nvcc -dc` from gcc's flags so that one Makefile rule serves C and CUDA.
//
// nvcc hands its arguments to a shell, so `-DNAME="a b"` or a source called `$(x).cu` would not survive it.
// The flags therefore travel in a response file for the host compiler, and a name that the shell would
// misread is swapped for a plain one, and back again in messages and dependency files.
#pragma once

#include "gpu_ld/compile/ingredients.hpp"
#include "gpu_ld/compile/nvcc_host.hpp"
#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

// What nvcc writes under a plain name, because the user's is not one, or is stdout.
struct Delivery {
  std::string temporary;
  std::string destination;              // Empty for stdout.
  std::vector<StandIn> stand_ins = {};  // To replace in its text.
  std::string ingredients = {};  // For preprocessed text: a rule for make, which names all that was read.
};

struct Compile {
  std::string output = {};  // A file of the user's to remove if the step fails; may be empty.
  std::vector<Delivery> deliveries = {};
  std::vector<StandIn> stand_ins = {};
  CompileSettings settings = {};
  bool repeats_messages = false;  // Those of the step before.
};

struct CompilePlan {
  std::optional<Toolkit> toolkit;
  std::optional<NvccHost> nvcc_host;
  std::vector<Message> warnings;
  std::vector<GivenOption> given;  // The options that only CUDA sources get.
  Job job;
  std::vector<Compile> compiles;  // One for each of its steps.
  CompiledSources objects;        // For the link, if there is one.
  std::optional<Command> host;    // Else what is left for the host compiler, if anything.
};

CompilePlan plan_compiles(const Context& context);

// The part of that which holds for any compiler.
std::optional<Command> rest_for_host(const Context& context, const std::vector<Replacement>& cuda_sources);

}  // namespace gpu_ld
