// The processes that have started this one. On Windows none is known.
#pragma once

#include <functional>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

struct Ancestor {
  int id = 0;
  std::string name;  // That of its program's file, cut to 15 characters.
};

// The nearest ones, from our parent on.
std::vector<Ancestor> ancestors(std::size_t most);

// Calls `action` when that process has ended, in a copy of this one that holds none of its streams open.
void after_end_of(const Ancestor& ancestor, const std::function<void()>& action);

}  // namespace gpu_ld
