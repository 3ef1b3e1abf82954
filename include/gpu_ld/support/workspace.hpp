// The temporary folder of one run.
#pragma once

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

// The private folder for intermediate files. It is created when it is first asked for, and removed with the
// Workspace unless the user wants it kept.
class Workspace {
 public:
  // If `keep_in` is not empty, the files are made in or below that folder, and stay there.
  explicit Workspace(std::string keep_in = {}) : keep_in_(std::move(keep_in)) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  // The result is an absolute path for which `is_plain_word` holds, whatever TMPDIR is, so nvcc may hand it
  // to a shell. On Windows it is as plain as short names can make it.
  const std::string& folder();
  std::string path(std::string_view name);

  // Like `path`, but puts a number before the name, so that the result differs from all earlier ones.
  std::string unique_path(std::string_view name);

 private:
  std::string create() const;
  // These two depend on the system. The second finds another name for a folder whose path is not plain.
  static std::optional<std::string> create_in(const std::string& parent);
  std::string plain_name();

  std::string keep_in_;
  std::string created_;     // The folder's own path. It is empty until the folder exists.
  std::string plain_name_;  // What `folder` returns.
  Descriptor open_folder_;  // A plain name in /proc is valid only while this is open.
  int paths_given_ = 0;
};

}  // namespace gpu_ld
