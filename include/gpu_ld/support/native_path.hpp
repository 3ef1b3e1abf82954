// For the files of this folder that call std::filesystem.
#pragma once

#include <algorithm>
#include <filesystem>

namespace gpu_ld {

// Our names are UTF-8 on Windows. Elsewhere they are any bytes, which this leaves alone.
inline std::filesystem::path native(std::string_view name) { return std::u8string(name.begin(), name.end()); }

// Windows takes forward slashes too. Unlike `generic_string`, this keeps doubled ones, as at the start of a
// share.
inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  std::string text(name.begin(), name.end());
  std::ranges::replace(text, char{std::filesystem::path::preferred_separator}, '/');
  return text;
}

}  // namespace gpu_ld
