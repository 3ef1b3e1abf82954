#include "gpu_ld/cli/response_files.hpp"

#include <utility>

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// Whether a backslash escapes `next`, inside `quote` if that is not null.
bool escapes(Escaping escaping, char quote, std::string_view next) {
  if (escaping != Escaping::shell || quote == '\0') return true;
  return quote == '"' && contains("$`\"\\\n", next);
}

}  // namespace

Strings split_response_file(std::string_view text, Escaping escaping) {
  text = text.substr(0, text.find('\0'));
  Strings arguments;
  bool in_argument = false;
  char quote = '\0';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == '\0' && (c == ' ' || (c >= '\t' && c <= '\r'))) {
      in_argument = false;
      continue;
    }
    const bool is_first = !std::exchange(in_argument, true);
    if (is_first) arguments.emplace_back();
    if (c == '\\' && escapes(escaping, quote, text.substr(i + 1, 1))) {
      const std::string_view next = text.substr(++i, 1);
      if (escaping != Escaping::shell || next != "\n") arguments.back() += next;
    } else if (c == quote) {
      quote = '\0';
    } else if (quote == '\0' && (c == '"' || (c == '\'' && (is_first || escaping != Escaping::nvcc)))) {
      quote = c;
    } else {
      arguments.back() += c;
    }
  }
  return arguments;
}

Strings Expander::expand(const Strings& arguments) {
  Strings words;
  for (const std::string& argument : arguments) {
    const auto file = argument.starts_with('@') ? MappedFile::open(argument.substr(1)) : std::nullopt;
    file ? append(words, expand_file(argument.substr(1), file->bytes())) : words.push_back(argument);
  }
  return words;
}

Strings Expander::expand_file(const std::string& path, std::string_view text) {
  const std::string real = real_path(path);
  if (is_one_of(real, open_)) throw Error(fmt::format("the response file {} includes itself", path));
  if (++count_ >= most_response_files) {
    throw Error(fmt::format("too many response files at {}: the limit is {}", path, most_response_files));
  }
  const Strings words = split_response_file(text, escaping_);
  const Escaping other = escaping_ == Escaping::always ? Escaping::shell : Escaping::always;
  escaping_matters_ |= contains(text, "\\") && split_response_file(text, other) != words;
  open_.push_back(real);
  Strings expanded = expand(words);
  open_.pop_back();
  return expanded;
}

}  // namespace gpu_ld
