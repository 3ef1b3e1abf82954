#include "gpu_ld/support/system.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

const bool runs_on_windows = false;
const std::string_view folder_separator = ":";

std::string program_file(const std::string& path) { return path; }

std::string program_name(std::string_view path) { return file_name_of(path); }

std::string user_cache_folder() {
  if (std::string folder = variable("XDG_CACHE_HOME"); folder.starts_with('/')) return folder;
  return variable("HOME").empty() ? "" : path_join(variable("HOME"), ".cache");
}

std::string user_data_folder() {
  if (std::string folder = variable("XDG_DATA_HOME"); folder.starts_with('/')) return folder;
  return variable("HOME").empty() ? "" : path_join(variable("HOME"), ".local/share");
}

}  // namespace gpu_ld
