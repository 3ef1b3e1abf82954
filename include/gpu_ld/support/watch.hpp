// Inputs that change while we link. We read an object's device code first and the host linker reads its host
// code later, so a build that writes the object meanwhile would get halves of two versions, and no error. And
// since files are mapped, one that shrinks would kill us with SIGBUS as we touch what it has lost.
//
// So what is lost reads as zeros, and every input is looked at once more before a result or an error is
// believed.
#pragma once

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

// As `MappedFile::open`, for a file that is watched from now on.
std::optional<MappedFile> open_input(const std::string& path);

// The part of that which depends on the system.
void read_lost_pages_as_zeros();

// Throws if one of those is no longer as it was opened.
void require_unchanged_inputs();

}  // namespace gpu_ld
