// The options of a device link. Where ours replaces one from the line, it gets that one's options too: under
// LTO they decide the machine code, and a kernel that loses its limit on registers may no longer launch.
#pragma once

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

struct LinkOptions {
  DeviceLinkFlags flags;
  bool compresses = false;
  bool declines_lto = false;  // It holds only where the modules have machine code too.
};

// Those of the line, and those of the `replaced` device links that the line does not set itself.
LinkOptions choose_link_options(const Request& request, std::span<const Object* const> replaced);

// The contents of `cuda::options_section`.
std::string record_of(const LinkOptions& options, bool has_every_kernel);

// Whether a device link of ours says that its one target has every kernel of its modules.
bool has_every_kernel(const Object& link);

}  // namespace gpu_ld
