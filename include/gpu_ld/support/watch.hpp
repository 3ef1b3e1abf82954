// Detects inputs that change while we link, which does harm in two ways:
//
//   - We read an object's device code first, and the host linker reads its host code later. A build that
//     writes the object in between would get halves of two versions, and no error.
//   - Files are mapped, so one that shrinks would kill us with SIGBUS when we touch a page that it has lost.
//
// So lost pages read as zeros, and the status of every input is compared once more before we trust a result
// or an error.
#pragma once

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

// Opens the file like `MappedFile::open`, and records its status for `require_unchanged_inputs`.
std::optional<MappedFile> open_input(const std::string& path);

// Installs the handler of SIGBUS, on systems that need one. `open_input` calls this.
void read_lost_pages_as_zeros();

// Throws if a file has changed since `open_input` first opened it.
void require_unchanged_inputs();

}  // namespace gpu_ld
