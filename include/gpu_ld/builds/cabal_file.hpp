// cabal and stack build only when a file that the package's .cabal file names has changed. An edit to any
// other header goes unnoticed, whatever we do in a compile, so we warn of such headers.
#pragma once

#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// Returns a warning, with the line to add, if the package in the working folder does not name one of the
// `files` that `source` reads. `object_folder` is where cabal has the package's objects.
std::optional<Message> warning_of_unwatched(const std::string& source, const Strings& files,
                                            const std::string& object_folder);

}  // namespace gpu_ld
