// An overlay is a folder of symbolic links in the shape of a toolkit, whose nvcc, gcc, g++ and gfortran are
// gpu-ld. A build may find its tools by name, by CUDA_HOME or beside nvcc, and always gets gpu-ld and that
// toolkit.
//
// Build folders record the overlay's path, so it is kept for good, and there is one for each toolkit and each
// gpu-ld. Every link appears whole and is the same whoever makes it, so any number of builds may make one
// overlay at once.
#pragma once

#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// Makes or mends the toolkit's overlay, and returns its folder.
std::string make_overlay(const Toolkit& toolkit);

// The root of the toolkit that `folder` is an overlay of, or an empty string if it is not an overlay.
std::string toolkit_behind(const std::string& folder);

// If `called`, our argv[0], is the nvcc of an overlay, returns the path of the real nvcc. If that overlay's
// toolkit is gone, the overlay is first made again with the toolkit that `options` lead to.
std::optional<std::string> nvcc_behind_overlay(const std::string& called, const Options& options,
                                               Answers& answers);

}  // namespace gpu_ld
