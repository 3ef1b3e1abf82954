// Gives the output a *run path*, the list of folders in which the loader looks for the toolkit's shared
// libraries. An entry that is empty or relative makes the loader search the working folder, where anyone may
// have put a library. So what we add must never lead to such an entry.
//
// That takes care, because build tools edit the run path when they install a file. CMake links with
// `-rpath /build:`, and later cuts out that very text. With our folder behind it, `/build::/cuda` would
// become `:/cuda`, which has an empty entry. With our folder in front, `/cuda:/build:` becomes `/cuda`.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

struct RunPaths {
  Strings flags;                          // These go at the end of the host compiler's command.
  std::vector<Replacement> replacements;  // These rewrite the line's -rpath options that have an empty entry.
  std::vector<Message> findings;
};

RunPaths plan_run_paths(const Context& context, const std::vector<Library>& libraries);

}  // namespace gpu_ld
