// Where toolkits are looked for, and which one a link gets. A machine often has several, and the first on
// PATH need not be the one that built the objects: 12.9's nvlink rejects the modules of 13.0. So the search
// goes from the places that the user named to the usual ones, and stops at the first toolkit that fits the
// objects.
#pragma once

#include <functional>
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

struct ToolkitRequest {
  std::string folder;                       // --gpu-toolkit. If it holds no toolkit, that is an error.
  std::string machine;                      // The processor that the link is for.
  std::optional<CudaVersion> objects = {};  // The newest toolkit that built one of the objects.
  Strings named_libraries = {};             // Toolkit libraries on the line, as a last clue.
  std::string first_nvcc = {};              // One whose toolkit comes before all others.
  // Where the link looks for libraries. It is called only for a toolkit that has no runtime of its own.
  std::function<Strings()> link_folders = {};
};

// The first toolkit of the objects' major version that is not older than they are; else the first newer one;
// else the first.
std::optional<Toolkit> find_toolkit(const ToolkitRequest& request, Answers& answers);

// The same, but having none is an error.
Toolkit require_toolkit(const ToolkitRequest& request, Answers& answers, std::string_view needed_for);

std::vector<Toolkit> all_toolkits(const ToolkitRequest& request, Answers& answers);

// The words of a variable such as CUDACXX. CMake allows a program's name or path, alone or with arguments.
Strings command_in_variable(const char* name);

// Says where we looked and how to get one.
Error no_toolkit_error(std::string_view needed_for);

}  // namespace gpu_ld
