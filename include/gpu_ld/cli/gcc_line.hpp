// gcc's grammar, with our own options among its words.
#pragma once

#include "gpu_ld/cli/nvcc_table.hpp"
#include "gpu_ld/cli/option_table.hpp"
#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// One option with its value, or one input. `words` is what the host compiler gets: the user's own spelling,
// unless that was nvcc's.
struct Argument {
  Strings words;
  Effect effect = Effect::none;
  std::string value = {};
  bool is_for_host_alone = false;  // It came from -Xcompiler.

  // Whether it chooses the target or the toolchain, so that our questions and the stub need it too.
  bool is_target_flag() const;

  // Whether it is for the compiler proper, and not about inputs, outputs or linking.
  bool is_compiler_flag() const;
};

// What a grammar makes of a line.
struct Arguments {
  std::vector<Argument> for_host;
  std::vector<GivenOption> own;               // Each is one option of ours, with its value after `=`.
  std::vector<nvcc::Match> for_cuda_sources;  // nvcc's options behind -wrapper.
  bool has_wrapper = false;                   // `-wrapper gpu-ld`
};

void read_gcc_words(std::span<const std::string> words, Arguments& arguments);

// The same arguments, with the options inside `-Wp,` and `-Xpreprocessor` standing by themselves. kbuild's
// `-Wp,-MMD,k.d` becomes `-MMD -MF k.d`, with an empty -MQ, since the preprocessor does not know the output's
// name.
std::vector<Argument> with_preprocessor_options_opened(const std::vector<Argument>& arguments);

}  // namespace gpu_ld
