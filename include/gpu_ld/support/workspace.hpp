#pragma once

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

// The private folder for one run's intermediate files. It is created when first asked for, and removed
// with its owner unless the user wants it kept.
class Workspace {
 public:
  explicit Workspace(std::string keep_in = {}) : keep_in_(std::move(keep_in)) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  // Always an absolute path and a plain word, whatever TMPDIR is, so nvcc may hand it to a shell. On Windows
  // it is as plain as short names can make it.
  const std::string& folder();
  std::string path(std::string_view name);

  // As `path`, with a number in front that makes it differ from all earlier ones.
  std::string unique_path(std::string_view name);

 private:
  std::string create() const;
  static std::optional<std::string> create_in(const std::string& parent);
  std::string plain_name();

  std::string keep_in_;
  std::string created_;
  std::string plain_name_;
  Descriptor open_folder_;
  int paths_given_ = 0;
};

}  // namespace gpu_ld
