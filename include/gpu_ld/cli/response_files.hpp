// `@file` stands for the arguments in that file. The rules are gcc's: white space separates, either kind of
// quote groups, nested files are relative to the working folder, and an `@file` that cannot be read stays an
// argument.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// As in gcc.
constexpr int most_response_files = 2000;

// What a backslash does.
enum class Escaping {
  always,  // It escapes any character, even inside quotes: clang, and gcc up to 14.
  shell,   // As in a POSIX shell, where it also joins lines: gcc from 15 on.
  nvcc,    // As the first. And a single quote inside a word is a character like any other.
};

Strings split_response_file(std::string_view text, Escaping escaping = Escaping::always);

class Expander {
 public:
  explicit Expander(Escaping escaping = Escaping::always) : escaping_(escaping) {}

  Strings expand(const Strings& arguments);

  // Whether the other escaping would have read one of the files so far differently.
  bool escaping_matters() const { return escaping_matters_; }

 private:
  Strings expand_file(const std::string& path, std::string_view text);

  Escaping escaping_;
  bool escaping_matters_ = false;
  Strings open_;
  int count_ = 0;
};

}  // namespace gpu_ld
