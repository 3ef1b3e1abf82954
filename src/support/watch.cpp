#include "gpu_ld/support/watch.hpp"

#include <unordered_map>

namespace gpu_ld {
namespace {

// The status that each input had when it was first opened, by its path.
std::unordered_map<std::string, FileStatus> watched;

}  // namespace

std::optional<MappedFile> open_input(const std::string& path) {
  if (watched.empty()) read_lost_pages_as_zeros();
  std::optional<MappedFile> file = MappedFile::open(path);
  if (file) watched.try_emplace(path, file->status());
  return file;
}

void require_unchanged_inputs() {
  for (const auto& [path, before] : watched) {
    if (status_of(path) == before) continue;
    throw Error(fmt::format("{} changed during the link", path),
                {"link again; if a parallel build did this, make the link wait for the rule that writes it"});
  }
}

}  // namespace gpu_ld
