#include "gpu_ld/support/environment.hpp"

#include <cstdlib>

#include "gpu_ld/support/system.hpp"

namespace gpu_ld {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Strings folders_in_list(std::string_view list) {
  if (list.empty()) return {};
  Strings folders = split_keeping_empty(list, folder_separator);
  std::ranges::replace(folders, std::string(), std::string("."));
  return folders;
}

Strings folders_in_variable(const char* name) { return folders_in_list(variable(name)); }

std::optional<std::string> first_on_path(std::string_view name) {
  const Strings found = programs_on_path(name);
  if (found.empty()) return std::nullopt;
  return found.front();
}

}  // namespace gpu_ld
