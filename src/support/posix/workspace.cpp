#include "gpu_ld/support/workspace.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

std::optional<std::string> Workspace::create_in(const std::string& parent) {
  std::string path = path_join(parent, "gpu-ld-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) return std::nullopt;
  return path;
}

// While we hold the folder open, our children can reach it through /proc, whatever its own path is.
std::string Workspace::plain_name() {
  open_folder_ = Descriptor(open(created_.c_str(), O_PATH | O_CLOEXEC));
  return fmt::format("/proc/{}/fd/{}/.", getpid(), open_folder_.get());
}

}  // namespace gpu_ld
