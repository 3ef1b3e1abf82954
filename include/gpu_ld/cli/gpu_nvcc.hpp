// gpu-nvcc's line, which means just what it would to nvcc. We take a link or a -dlink of which we understand
// every word. Anything else is left to the real nvcc, unchanged, so a new option or a mistake gets nvcc's own
// answer.
#pragma once

#include "gpu_ld/cli/nvcc_line.hpp"

namespace gpu_ld {

struct GpuNvccLine {
  std::string why_left;                    // If set, the whole line is nvcc's to run.
  Strings line;                            // As typed, less our own options.
  std::vector<nvcc::Match> typed_options;  // Those of the line and its options files.
  Strings for_sources;  // Else the options for each source of the link, those of the variables included.
};

std::pair<NvccLine, GpuNvccLine> read_gpu_nvcc_line(const Strings& words);

// "gpu-nvcc", "/usr/local/cuda/bin/nvcc"
bool is_nvccs_name(std::string_view program);

}  // namespace gpu_ld
