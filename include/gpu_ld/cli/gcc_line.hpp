// Reads a command line by gcc's grammar. Our own options may stand among its words.
#pragma once

#include "gpu_ld/cli/nvcc_table.hpp"
#include "gpu_ld/cli/option_table.hpp"
#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// One option with its value, or one input. `-o app` has the words {"-o", "app"}, the effect `output` and the
// value "app".
struct Argument {
  // The host compiler gets these words. They are the user's own spelling, unless that was nvcc's.
  Strings words;
  Effect effect = Effect::none;
  std::string value = {};          // For an input, or an option that is not in the table, this is the word.
  bool is_for_host_alone = false;  // This is set if the argument came from nvcc's -Xcompiler.

  // Whether it chooses the target or the toolchain, so that our own runs of the compiler need it too.
  bool is_target_flag() const;

  // Whether it is for the compiler proper, and not about inputs, outputs or linking.
  bool is_compiler_flag() const;

  // Whether it makes the compiler write a file beside the output.
  bool writes_side_file() const { return effect == Effect::side_file || effect == Effect::save_temps; }
};

// The arguments of a line, sorted by whom they are for.
struct Arguments {
  std::vector<Argument> for_host;
  std::vector<GivenOption> own;               // Each is one option of ours, with its value after `=`.
  std::vector<nvcc::Match> for_cuda_sources;  // These are nvcc's options from the value of -wrapper.
  bool has_wrapper = false;                   // This is set if the line has `-wrapper gpu-ld`.
};

// Reads `words`, and adds the result to `arguments`.
void read_gcc_words(std::span<const std::string> words, Arguments& arguments);

// Reads words that were written for the preprocessor or the compiler proper, and not for gcc's driver. There
// -MD and -MMD take their file as the next word, so `-MMD k.d` is returned as the driver's `-MMD -MF k.d`.
// An -MQ with no words and no value follows. It says that the rule is not named after the output, whose name
// the preprocessor does not know.
std::vector<Argument> read_preprocessor_words(std::span<const std::string> words);

// Returns the same arguments, but the options inside `-Wp,` and `-Xpreprocessor` stand by themselves, at the
// end. For example, kbuild's `-Wp,-MMD,k.d` becomes what `read_preprocessor_words` makes of `-MMD k.d`.
std::vector<Argument> with_preprocessor_options_unpacked(const std::vector<Argument>& arguments);

// The argument `-Xlinker word`.
Argument linker_word_argument(const std::string& word);

}  // namespace gpu_ld
