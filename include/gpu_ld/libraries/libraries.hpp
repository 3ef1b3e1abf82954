// Which libraries a link gets: cudart and cudadevrt always, and any other only for a symbol that nothing on
// the line defines. A static one has needs of its own: libcufft_static.a brings modules, and calls
// libculibos.a. So the choice goes in rounds, and each round demands files that the next will find among the
// inputs.
#pragma once

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/libraries/toolkit_choice.hpp"

namespace gpu_ld {

// In ascending order.
enum class Concern {
  none,
  possible,  // Nothing is added, but a failure may still be about CUDA.
  cuda,      // The link holds CUDA or OpenACC code, or needs a symbol of the toolkit.
};

struct Libraries {
  Concern concern = Concern::none;
  std::vector<Library> chosen;
  std::optional<RuntimeVersion> runtime_version;
  bool has_runtime = false;
  bool has_static_runtime = false;
  std::vector<Message> warnings;

  // What the inputs lack of `chosen`, for `InputReader::with_library`. If there is none, the choice is
  // complete.
  std::vector<std::pair<std::string, std::optional<std::size_t>>> demands;
};

Libraries choose_libraries(const ResolvedInputs& resolved, const ToolkitChoice& choice,
                           const LibraryNeeds& of_libraries, Libraries so_far);

}  // namespace gpu_ld
