#include "gpu_ld/support/system.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

const bool runs_on_windows = true;
const std::string_view folder_separator = ";";

std::string program_file(const std::string& path) {
  return lower_case(path).ends_with(".exe") ? path : path + ".exe";
}

std::string program_name(std::string_view path) {
  const std::string name = lower_case(file_name_of(path));
  return name.ends_with(".exe") ? with_suffix(name, "") : name;
}

std::string user_data_folder() { return user_cache_folder(); }

std::string user_cache_folder() { return variable("LOCALAPPDATA"); }

}  // namespace gpu_ld
