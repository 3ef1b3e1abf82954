// An overlay is a folder of links in the shape of a toolkit, whose nvcc, gcc, g++ and gfortran are gpu-ld. A
// build may find its tools by name, by CUDA_HOME, or beside nvcc, and gets gpu-ld and that toolkit either
// way.
//
// Build folders record its path, so it lasts, and there is one for each toolkit and each gpu-ld. Every link
// appears whole and is the same whoever makes it, so any number of builds may make one overlay at once.
#pragma once

#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// Makes or mends the toolkit's overlay, and returns its folder.
std::string make_overlay(const Toolkit& toolkit);

// The root of the toolkit that `folder` is an overlay of; empty if it is no overlay.
std::string toolkit_behind(const std::string& folder);

// The real nvcc, if `called` is the path of an overlay's. If that overlay has lost its toolkit, it is first
// made again with the one that `options` lead to.
std::optional<std::string> nvcc_behind_overlay(const std::string& called, const Options& options,
                                               Answers& answers);

}  // namespace gpu_ld
