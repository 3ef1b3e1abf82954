// On Windows nvcc does nothing without MSVC, not even a device link, which needs no compiler. So there we run
// the nvlink and fatbinary commands that it would.
#pragma once

#include "gpu_ld/toolchain/nvlink.hpp"

namespace gpu_ld {

// Like `plan_nvlink`, but the product is always images.
Nvlink plan_nvlink_alone(const Toolkit& toolkit, Answers& answers, const std::string& folder,
                         const NvlinkRequest& request);

}  // namespace gpu_ld
