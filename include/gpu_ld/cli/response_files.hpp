// `@file` stands for the arguments in that file. The rules are gcc's: white space separates arguments, either
// kind of quote groups them, nested files are relative to the working folder, and an `@file` that cannot be
// read stays an argument.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// What a backslash does.
enum class Escaping {
  always,  // It escapes any character, even inside quotes. This is the rule of clang, and of gcc up to 14.
  shell,   // It acts as in a POSIX shell, where it also joins lines. This is the rule of gcc from 15 on.
  nvcc,    // It acts as in `always`. In addition, a single quote inside a word is an ordinary character.
};

// Returns the arguments in the text of one file. It does not expand an `@file` among them.
Strings split_response_file(std::string_view text, Escaping escaping = Escaping::always);

// Replaces each `@file` by its arguments, at any depth. It counts the files of all its calls against one
// limit, so use one of these for each tool that reads the line.
class ResponseFileExpander {
 public:
  explicit ResponseFileExpander(Escaping escaping = Escaping::always) : escaping_(escaping) {}

  Strings expand(const Strings& arguments);

  // Whether `Escaping::always` and `Escaping::shell` disagree about one of the files read so far. Only then
  // is it worth asking for the compiler's version.
  bool escaping_matters() const { return escaping_matters_; }

 private:
  Strings expand_file(const std::string& path, std::string_view text);

  Escaping escaping_;
  bool escaping_matters_ = false;
  Strings enclosing_files_;  // These are the real paths of the files that are being expanded.
  int file_count_ = 0;
};

}  // namespace gpu_ld
