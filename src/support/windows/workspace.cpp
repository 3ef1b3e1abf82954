#include "gpu_ld/support/workspace.hpp"

#include <random>

#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {

std::optional<std::string> Workspace::create_in(const std::string& parent) {
  std::random_device random;
  std::string path = path_join(parent, fmt::format("gpu-ld-{:08x}{:08x}", random(), random()));
  if (CreateDirectoryA(path.c_str(), nullptr) == 0) return std::nullopt;
  return path;
}

// The tools read their arguments in the system's code page, which may lack letters of the user's name. A
// short name is ASCII, on the volumes that have them.
std::string Workspace::plain_name() {
  std::string name(longest_path, '\0');
  name.resize(GetShortPathNameA(created_.c_str(), name.data(), static_cast<DWORD>(name.size())));
  return name.empty() ? created_ : absolute_path(name);
}

}  // namespace gpu_ld
