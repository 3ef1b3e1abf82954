// The ingredients of an object are all that it depends on: the settings of its compile, and the files that
// the compile read.
//
// ccache and sccache recognise a compile by what -E prints. For CUDA that is one pass of several, and says
// nothing of the architectures or the toolkit, so they could hand out the wrong object. We therefore end that
// text with a digest of the ingredients.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

struct CompileSettings {
  Strings programs;  // These are the paths of the compilers.
  Strings words;     // These are the options. They must hold no path that differs from run to run.
};

// The toolkit's programs that make code.
Strings compilers_of(const Toolkit& toolkit);

// The digest also covers the environment variables that give compilers flags or folders of headers.
std::string digest_of(const CompileSettings& settings, Answers& answers);

// Returns the files that the first rule of a dependency file depends on. For `k.o: k.cu a\ b.h` they are
// "k.cu" and "a b.h".
Strings files_in_rule(std::string_view text);

// Returns the lines to add to the `preprocessed` text. `rule_file` is the dependency file for all passes.
std::string ending_for_compiler_caches(std::string_view preprocessed, const CompileSettings& settings,
                                       const std::string& rule_file, Answers& answers);

}  // namespace gpu_ld
