// C++ text, read as far as it takes to tell directives from code and comments.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

struct SourceLine {
  std::size_t number = 0;  // This is the line of the file on which the text starts, counted from 1.
  std::string text;
};

// Returns the lines that hold anything, without their indentation. Lines that end in a backslash are joined,
// a comment becomes a space, and a raw string becomes "".
std::vector<SourceLine> logical_lines(std::string_view text);

}  // namespace gpu_ld
