// Keeps the last output of a compile in the build folder, with a digest of all that it was made from. While
// none of that has changed, the output is used again, and no compiler or preprocessor runs.
#pragma once

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

class RememberedCompile {
 public:
  // `folder` is for this source alone, and `settings` is a digest of its tools and flags.
  RememberedCompile(const std::string& folder, const std::string& settings, Strings include_folders);

  // Writes the file `output` and returns true, if the output is remembered and up to date.
  bool restore(const std::string& output) const;

  // Call this just before compiling. A file that changes from then on may have been read in either state, and
  // so keeps the compile from being remembered.
  void note_start();

  // Stores the file `output`, unless it may be out of date already. `rule` is the text of the compile's
  // dependency file.
  void remember(const std::string& output, const std::string& rule) const;

 private:
  std::string digest_of_files(const Strings& files) const;
  std::string digest_of_record(const Strings& files, Bytes output) const;
  bool can_vouch_for(const std::string& file) const;
  void remove_old_records() const;

  std::string record_path_;
  Strings include_folders_;
  std::int64_t start_time_ = 0;
};

}  // namespace gpu_ld
