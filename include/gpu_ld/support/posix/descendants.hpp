// The tree of processes below this one, as /proc shows it.
#pragma once

#include <sys/types.h>

#include <set>
#include <vector>

namespace gpu_ld {

// Our children, their children and so on, without the processes in `left_out` and all below them.
std::vector<pid_t> descendants(const std::set<pid_t>& left_out = {});

}  // namespace gpu_ld
