// What goes into a link. Members and libraries depend on each other: a member may call cuFFT, whose static
// library has members with device code, which may need further members. So each subject says what it lacks,
// and one loop meets those demands and resolves again, until none is new.
#pragma once

#include "gpu_ld/libraries/libraries.hpp"
#include "gpu_ld/sharing/sharing.hpp"

namespace gpu_ld {

struct Link {
  InputReader reader;
  Selection selection;
  ToolkitChoice choice;
  Libraries libraries;
  Sharing sharing;

  const Context& context() const { return reader.context(); }
  const Request& request() const { return context().request; }
  const Inputs& inputs() const { return reader.inputs(); }
  const Resolution& resolution() const { return selection.resolution; }
  ResolvedInputs resolved() const { return {reader, resolution()}; }
};

// `named` comes from `InputReader::named_by`.
Link settle_link(InputReader named, InputReader::Depth depth = InputReader::Depth::as_needed);

}  // namespace gpu_ld
