#include "gpu_ld/cli/device_link_flags.hpp"

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// The word may be a list of options for another tool, as in `-Xnvlink=-w,-lextra`. In doubt the answer is
// yes, which only keeps the device link out of the cache.
bool may_name_a_file(const std::string& word) {
  const std::string list = "," + replace_all(word, "=", ",");  // Every item then follows a comma.
  const bool has_path_or_file_option = contains_any(
      list, {"/", "options-file", "-optf", "--library", "-time", "-keep", "-uidx", "-ghls", "gen-host"});
  const bool names_library = contains(list, ",-l") && !contains_any(list, {",-lineinfo", ",-lto"});
  return has_path_or_file_option || names_library || is_file(word);
}

}  // namespace

DeviceLinkFlags read_device_link_flags(const Strings& words) {
  DeviceLinkFlags flags{.words = words};
  for (const std::string& word : words) {
    if (is_one_of(word, {"-G", "--device-debug"})) flags.has_debug_info = true;
    if (contains_any(word, {"host-info", "kernels-used"})) flags.decides_pruning = true;
    if (contains(word, "split-compile")) flags.decides_splitting = true;
    if (may_name_a_file(word)) flags.may_name_a_file = true;
  }
  return flags;
}

}  // namespace gpu_ld
