// C++ text, read as far as it takes to tell directives from code and comments.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

struct SourceLine {
  std::size_t number = 0;
  std::string text;
};

// The lines that hold anything. Continued lines are joined, a comment is a space, and a raw string is empty.
std::vector<SourceLine> logical_lines(std::string_view text);

}  // namespace gpu_ld
