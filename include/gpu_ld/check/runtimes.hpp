// Checks that no launch goes to a kernel that another CUDA runtime holds.
//
// The static runtime is private to the program or library that it is linked into, and knows only that file's
// kernels. `put<<<1, 1>>>()` is two calls: one gives the grid to the caller's runtime, and the other calls
// the host function `put`, which asks its own runtime for that grid and launches. If those are two runtimes,
// nothing runs, and there is no error.
//
// So the check works out, as the loader would, which file supplies each function. With app and libk.so that
// do not both use the shared runtime, it finds these cases:
//
//     app imports the kernel `put` from libk.so.            This is an error.
//     Both define and export `put`, so the loader sends     This is an error.
//       libk.so's own launches to the `put` in app.
//     The same, and libk.so also gets from app another      This is a warning. If that function is the one
//       function that both define.                          that launches `put`, all of it happens in app.
//     The same, but libk.so was linked with -Bsymbolic.     All is well, since it calls its own `put`.
#pragma once

#include "gpu_ld/check/linked_file.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// `files` are the output and then its shared libraries, in the order in which the loader searches them.
// Only launches into or out of the output are judged.
std::vector<Message> check_runtimes(std::span<const LinkedFile> files);

}  // namespace gpu_ld
