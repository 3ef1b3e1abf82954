#pragma once

#include <sys/types.h>

#include <set>
#include <vector>

namespace gpu_ld {

// The processes below this one, less the trees under those that are `left_out`.
std::vector<pid_t> descendants(const std::set<pid_t>& left_out = {});

}  // namespace gpu_ld
