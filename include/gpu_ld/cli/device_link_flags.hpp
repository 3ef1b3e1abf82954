// The user can add arguments to the device link, with --gpu-nvcc or with nvcc's own options. They are handed
// on as they are. This file finds out which of gpu-ld's own choices they overrule.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

struct DeviceLinkFlags {
  Strings words = {};
  bool has_debug_info = false;     // The words have -G.
  bool decides_pruning = false;    // They tell nvlink which kernels are used, so that it drops others.
  bool decides_splitting = false;  // They say how many threads compile the code, as --split-compile does.
  bool may_name_a_file = false;    // They may make a tool read or write a file that the cache cannot see.
};

DeviceLinkFlags read_device_link_flags(const Strings& words);

}  // namespace gpu_ld
