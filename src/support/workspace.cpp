#include "gpu_ld/support/workspace.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/signals.hpp"

namespace gpu_ld {

std::string Workspace::create() const {
  // Like gcc, pass over a TMPDIR that is missing or cannot be written.
  Strings parents = {variable("TMPDIR"), variable("TMP"), variable("TEMP"), "/tmp", "/var/tmp", "."};
  if (!keep_in_.empty()) {
    make_folders(keep_in_);
    if (names_in(keep_in_).empty()) return absolute_path(keep_in_);
    parents = {keep_in_};  // Our files must never replace the user's.
  }
  for (const std::string& parent : parents) {
    if (parent.empty()) continue;
    if (auto made = create_in(absolute_path(parent))) return std::move(*made);
  }
  throw system_error("cannot create a temporary folder");
}

Workspace::~Workspace() {
  if (!created_.empty() && keep_in_.empty()) remove_tree(created_);
}

const std::string& Workspace::folder() {
  if (!created_.empty()) return plain_name_;
  signals::defer_interruptions();
  created_ = create();
  plain_name_ = is_plain_word(created_) ? created_ : plain_name();
  return plain_name_;
}

std::string Workspace::path(std::string_view name) { return path_join(folder(), name); }

std::string Workspace::unique_path(std::string_view name) {
  constexpr std::size_t longest_name = 100;
  std::string plain = file_name_of(name).substr(0, longest_name);
  for (char& c : plain) {
    if (!is_plain_word({&c, 1})) c = '_';
  }
  ++paths_given_;
  return path(fmt::format("{}-{}", paths_given_, plain));
}

}  // namespace gpu_ld
