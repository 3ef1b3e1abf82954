// Settles what goes into a link: the archive members, the device code of shared libraries, the toolkit and
// its libraries.
//
// These depend on each other: a member may call cuFFT, whose static library has members with device code,
// which may need further members. So each subject says what it lacks, and one loop meets those demands and
// resolves the symbols again, until no demand is new.
//
// Take `gpu-ld main.o caller.o libk.a`, where a kernel in caller.o calls a device function in the member
// twice.o. The loop goes through these states:
//
//  1. The linker would take main.o and caller.o. Device code lacks a function, so twice.o is demanded.
//  2. With twice.o no member is missing. The toolkit is chosen, and the CUDA runtime is demanded.
//  3. With the runtime among the inputs nothing is missing. The modules are those of the objects taken.
#pragma once

#include "gpu_ld/libraries/libraries.hpp"
#include "gpu_ld/sharing/sharing.hpp"

namespace gpu_ld {

// All that is settled about a link. The plan is made from this, and so are the causes of a failure.
struct Link {
  InputReader reader;    // It has the user's inputs, and the libraries that were added to them.
  Selection selection;   // This says which objects and modules are taken, and what we demand to get them.
  ToolkitChoice choice;  // It has no toolkit if the link needs none.
  Libraries libraries;   // These are the CUDA runtime and the other libraries that the link gets.
  Sharing sharing;       // This says what is taken from the device code of shared libraries.

  const Context& context() const { return reader.context(); }
  const Request& request() const { return context().request; }
  const Inputs& inputs() const { return reader.inputs(); }
  const Resolution& resolution() const { return selection.resolution; }
  ResolvedInputs resolved() const { return {reader, resolution()}; }
};

// Runs the loop. `named` comes from `InputReader::named_by`.
Link settle_link(InputReader named, InputReader::Depth depth = InputReader::Depth::as_needed);

}  // namespace gpu_ld
