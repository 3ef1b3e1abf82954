// The last output of a compile, kept in the build folder with a digest of all that it was made from. While
// none of that has changed, it stands for the compile, and no compiler or preprocessor runs.
#pragma once

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

class RememberedCompile {
 public:
  // `folder` is for this source alone, and `settings` is a digest of its tools and flags.
  RememberedCompile(const std::string& folder, const std::string& settings, Strings include_folders);

  // Writes the output, if it is remembered and up to date.
  bool restore(const std::string& output) const;

  // Call just before compiling. A file that changes from then on may have been read in either state.
  void note_start();

  // `rule` is the text of the compile's dependency file.
  void remember(const std::string& output, const std::string& rule) const;

 private:
  std::string digest_of_files(const Strings& files) const;
  void forget_old_ones() const;

  std::string path_;
  Strings include_folders_;
  std::int64_t start_ = 0;
};

}  // namespace gpu_ld
