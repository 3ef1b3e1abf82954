// The run path tells the loader where the toolkit's shared libraries are. An entry that is empty or relative
// makes it search the working folder, where anyone may have put a library, so none may come of what we add.
//
// That takes care, because build tools edit the run path when they install. CMake links with `-rpath /build:`
// and later cuts that very text out. With ours behind it, `/build::/cuda` would become `:/cuda`; with ours in
// front, `/cuda:/build:` becomes `/cuda`.
#pragma once

#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

struct RunPaths {
  Strings flags;  // For the end of the host compiler's command.
  std::vector<Replacement> replacements;
  std::vector<Message> warnings;
};

RunPaths plan_run_paths(const Context& context, const std::vector<Library>& libraries);

}  // namespace gpu_ld
