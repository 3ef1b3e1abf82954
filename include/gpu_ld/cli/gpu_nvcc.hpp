// Reads the line of gpu-nvcc, which means just what it would to nvcc. gpu-ld carries out a link or a -dlink
// if it understands every word. It leaves any other line to the real nvcc, unchanged, so that a new option or
// a mistake gets nvcc's own answer.
#pragma once

#include "gpu_ld/cli/nvcc_line.hpp"

namespace gpu_ld {

// What it takes to run the real nvcc for a line of gpu-nvcc.
struct GpuNvccLine {
  std::string why_left_to_nvcc;  // If this is not empty, the real nvcc runs the whole line, for this reason.
  Strings line;                  // This is the line as typed, without our own options.
  // These are the options of the line and its options files, but not those of nvcc's variables.
  std::vector<nvcc::Match> typed_options;
  // If gpu-ld does the link, nvcc compiles each source with these options. They include the variables'.
  Strings for_sources;
};

std::pair<NvccLine, GpuNvccLine> read_gpu_nvcc_line(const Strings& words);

// Whether `program` is a name such as "gpu-nvcc" or "/usr/local/cuda/bin/nvcc".
bool is_nvccs_name(std::string_view program);

}  // namespace gpu_ld
