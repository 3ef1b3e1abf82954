// Conversions between our strings and std::filesystem's paths, for use inside this folder.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace gpu_ld {

// On Windows our names are UTF-8. Elsewhere they may be any bytes, which this conversion leaves alone.
inline std::filesystem::path native(std::string_view name) { return std::u8string(name.begin(), name.end()); }

// The result has forward slashes, which Windows takes too. Unlike `generic_string`, this function keeps
// doubled slashes, as in //server/share.
inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  std::string text(name.begin(), name.end());
  std::ranges::replace(text, char{std::filesystem::path::preferred_separator}, '/');
  return text;
}

}  // namespace gpu_ld
