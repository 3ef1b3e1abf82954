// What gcc's flags mean for a CUDA source. nvcc preprocesses the source with the host compiler, parses it
// with a front end of its own, and has the host compiler compile what that writes. Most flags need only reach
// the host compiler; device_meaning.hpp has those that must do more.
#pragma once

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

struct CudaFlags {
  Strings for_nvcc;
  Strings for_host;
  Strings for_preprocessed_text;  // For the host under -E, such as -P and -dM.
  Strings side_file_names;        // For the host too. They change nothing in the object.
  Strings includes;  // nvcc must know of these: the host compiler would include them in its second pass too.
  std::vector<Message> refusals;

  // The rule for make.
  struct Dependencies {
    bool is_wanted = false;  // Beside the compile.
    bool has_system_headers = true;
    bool has_phony_targets = false;
    std::string file;
    Strings targets;
    bool names_output = true;  // Else the target is the source's name with `.o`.
  } dependencies;
};

CudaFlags flags_for_cuda(const Request& request, const std::string& source);

// The folders that the line names for headers, in its order.
Strings include_folders(const std::vector<Argument>& arguments);

std::string escaped_for_make(const std::string& name);

}  // namespace gpu_ld
