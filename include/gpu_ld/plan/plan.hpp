// Everything that the link will do, as plain data with a reason for each choice. `--explain` prints this very
// value, and `run` carries it out.
//
// For `gpu-ld main.o caller.o libk.a -o app` the plan has one device link, the CUDA runtime among its
// libraries, a host link with both, and the expectations by which `app` is checked. link.hpp follows this
// line up to the `Link`, and host_link.hpp shows the host line that it becomes.
#pragma once

#include "gpu_ld/check/output.hpp"
#include "gpu_ld/check/size.hpp"
#include "gpu_ld/device/device_plan.hpp"
#include "gpu_ld/device/seal.hpp"
#include "gpu_ld/libraries/run_paths.hpp"
#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

// What becomes of the user's line. What the link makes is `Request::product`, and the system that it is for
// is `Inputs::system`.
enum class HostLine {
  as_typed,  // Nothing is left to do or to explain after the host compiler, so it takes our place.
  as_typed_and_watched,  // We wait for the host compiler, since CUDA may yet get in or be at fault.
  edited,                // Our objects and libraries are added, or some inputs are replaced.
};

struct Plan {
  HostLine host_line = HostLine::edited;
  std::string output;
  // A finding that was made with `refusal` stops the link, unless it is lenient. Any other is a warning.
  std::vector<Message> findings;
  DevicePlan device;
  // Whether the LTO code of a device link may turn out to need something that the line has to offer. Even
  // --explain must then run nvlink to know the final plan.
  bool may_change = false;
  std::vector<Library> libraries;
  RunPaths run_paths;
  std::vector<Addition> additions;  // These are further arguments for the host compiler.
  Job host_link;
  std::optional<Seal> seal;  // This is set if the output is sealed after the host link.
  // This is the device code of the inputs, without the image that the link will make. It is unset if the size
  // is no danger.
  std::optional<DeviceCodeSize> size;
  std::optional<Expectations> expected;  // This is set if the output is checked. It refers to the `Link`.
  // This is set if the constructors of the output may be put in another order. It refers to the `Link` too.
  std::function<std::vector<Patch>(const elf::File& output)> order_constructors;

  bool is_as_typed() const { return host_line != HostLine::edited; }
};

// Chooses the function that plans this kind of link, and calls it. `link` must outlive the plan.
Plan make_plan(const Link& link);

}  // namespace gpu_ld
