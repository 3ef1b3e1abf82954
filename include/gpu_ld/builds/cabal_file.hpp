// cabal and stack build only when a file that the package names has changed. So an edit to any other file
// goes unnoticed, whatever we do in a compile.
#pragma once

#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// A warning with the line to add, if the package in the working folder lacks one of the `files` that `source`
// reads. `objects` is the folder in which cabal has its objects.
std::optional<Message> warning_of_unwatched(const std::string& source, const Strings& files,
                                            const std::string& objects);

}  // namespace gpu_ld
