// Chooses the options of a device link. Where ours replaces one from the line, it gets that one's options
// too: under LTO they decide the machine code, and a kernel that loses its limit on registers may no longer
// launch. So if dlink.o was made with `-dlto -maxrregcount=64` and is stale, the new link also has
// -maxrregcount=64, unless our own line gives another limit.
#pragma once

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

struct LinkOptions {
  DeviceLinkFlags flags = {};
  bool compresses = false;
  // Whether the link should do without LTO. It can only where the modules have machine code too.
  bool declines_lto = false;
};

// Returns the options of the line, with those of the `replaced` device links that the line does not set.
LinkOptions choose_link_options(const Request& request, std::span<const Object* const> replaced);

// Returns the contents of `cuda::options_section`.
std::string encode_link_options(const LinkOptions& options, bool has_every_kernel);

// Whether an object from `gpu-ld -dlink` records that its one target has every kernel of its modules.
bool has_every_kernel(const Object& link);

}  // namespace gpu_ld
