// What gcc's flags mean for a CUDA source. nvcc preprocesses the source with the host compiler, parses it
// with a front end of its own, and has the host compiler compile what that writes. Most flags need only reach
// the host compiler; device_meaning.hpp has those that must do more.
#pragma once

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/compile/dependency_rule.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// The flags of a line, sorted by who must get them.
struct CudaFlags {
  Strings for_nvcc;
  Strings for_host;
  // Under -E the host compiler also gets these flags, such as -P and -dM, which change the form of the text.
  Strings for_preprocessed_text;
  // The host compiler also gets these flags, such as -dumpbase. They change nothing in the object.
  Strings side_file_names;
  // The files of -include go to nvcc, because the host compiler would include them in its second pass too.
  Strings forced_includes;
  DependencyRule rule;
  std::vector<Message> refusals;  // There is one for each flag that a CUDA source cannot obey.
};

CudaFlags flags_for_cuda(const Request& request, const std::string& source);

// The folders that the line names for headers, in its order.
Strings include_folders(const std::vector<Argument>& arguments);

}  // namespace gpu_ld
