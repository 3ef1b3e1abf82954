// Where toolkits are looked for, and which one a link gets. A machine often has several, and the first on
// PATH need not be the one that built the objects: 12.9's nvlink rejects the modules of 13.0. So the search
// goes from the places that the user named to the usual ones, and stops at the first toolkit that fits.
#pragma once

#include <functional>

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

struct ToolkitRequest {
  std::string folder;   // The value of --gpu-toolkit. If it is set and holds no toolkit, that is an error.
  std::string machine;  // The processor that the link is for.
  std::optional<CudaVersion> objects = {};  // The newest toolkit that built one of the objects.
  Strings named_libraries = {};  // The toolkit libraries on the line, whose toolkits are tried last.
  std::string first_nvcc = {};   // An nvcc whose toolkit is tried first.
  // Returns the folders in which the link looks for libraries. It is called only for a toolkit that has no
  // runtime of its own.
  std::function<Strings()> link_folders = {};
};

// Returns the first toolkit of the objects' major version that is not older than they are. Failing that it
// returns the first newer one, and failing that the first of all.
std::optional<Toolkit> find_toolkit(const ToolkitRequest& request, Answers& answers);

// Like `find_toolkit`, but throws `no_toolkit_error` if there is none.
Toolkit require_toolkit(const ToolkitRequest& request, Answers& answers, std::string_view needed_for);

std::vector<Toolkit> all_toolkits(const ToolkitRequest& request, Answers& answers);

// The words of a variable such as CUDACXX. CMake allows a program's name or path, alone or with arguments.
Strings command_in_variable(const char* name);

// An error that says where we looked and how to get a toolkit. It starts with `needed_for`.
Error no_toolkit_error(std::string_view needed_for);

}  // namespace gpu_ld
