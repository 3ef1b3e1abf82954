// The chain of processes that started this one: its parent, that one's parent, and so on. On Windows the
// chain is always empty.
#pragma once

#include <functional>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

struct Ancestor {
  int id = 0;
  std::string name;  // The name of the program's file, cut to 15 characters.
};

// Returns at most `most` ancestors, starting with our parent.
std::vector<Ancestor> ancestors(std::size_t most);

// Returns at once. A copy of this process, which holds none of our streams open, waits until `ancestor` has
// ended and then calls `action`.
void after_end_of(const Ancestor& ancestor, const std::function<void()>& action);

}  // namespace gpu_ld
