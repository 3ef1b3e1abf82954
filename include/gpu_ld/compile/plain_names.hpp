// nvcc hands file names to a shell, which would run the command in `$(x).cu`. So nvcc gets only names that
// are safe there, and a source with any other name is compiled through a temporary file.
#pragma once

#include "gpu_ld/job/job.hpp"

namespace gpu_ld {

bool is_source_fit_for_nvcc(const std::string& path);
bool is_output_fit_for_nvcc(const std::string& path);

// The text of a temporary file that compiles as a source would.
struct SourceStandIn {
  std::string text;
  bool is_copy = false;  // Whether the text is a copy of the source. If not, it only includes the source.
};

// An #include is best, because every header is then found as from the source's own folder. The source is
// copied if it is not a regular file, or if no #include can spell its name.
SourceStandIn stand_in_for_source(const std::string& source);

}  // namespace gpu_ld
