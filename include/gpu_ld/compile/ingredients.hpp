// All that an object depends on: the settings of its compile, and the files that it read.
//
// ccache and sccache know a compile by what -E prints. For CUDA that is one pass of several, and says nothing
// of the architectures or the toolkit. So we end that text with a digest of the ingredients.
#pragma once

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

struct CompileSettings {
  Strings programs;
  Strings words;  // With no name of a temporary file.
};

// The toolkit's programs that make code.
Strings compilers_of(const Toolkit& toolkit);

// It also covers the variables that compilers read.
std::string digest_of(const CompileSettings& settings, Answers& answers);

// What the first rule in a dependency file depends on.
Strings files_in_rule(std::string_view text);

// What to add to the `preprocessed` text. `rule_file` is the dependency file for all passes.
std::string ending_for_compiler_caches(std::string_view preprocessed, const CompileSettings& settings,
                                       const std::string& rule_file, Answers& answers);

}  // namespace gpu_ld
