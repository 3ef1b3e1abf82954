#include "gpu_ld/cli/response_files.hpp"

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// gcc has the same limit.
constexpr int max_response_files = 2000;

constexpr char no_quote = '\0';

bool is_white_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Whether a backslash escapes the character `next`. `quote` is the quote that the backslash is inside. A
// shell escapes nothing inside single quotes, and only a few characters inside double quotes.
bool backslash_escapes(std::string_view next, char quote, Escaping escaping) {
  if (escaping != Escaping::shell || quote == no_quote) return true;
  return quote == '"' && contains("$`\"\\\n", next);
}

}  // namespace

Strings split_response_file(std::string_view text, Escaping escaping) {
  text = text.substr(0, text.find('\0'));
  Strings arguments;
  bool in_argument = false;
  char quote = no_quote;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == no_quote && is_white_space(c)) {
      in_argument = false;
      continue;
    }
    const bool starts_argument = !in_argument;
    if (starts_argument) arguments.emplace_back();
    in_argument = true;

    const std::string_view next = text.substr(i + 1, 1);  // This is empty at the end of the text.
    const bool single_quote_groups = starts_argument || escaping != Escaping::nvcc;
    const bool is_quote = c == '"' || (c == '\'' && single_quote_groups);
    if (c == '\\' && backslash_escapes(next, quote, escaping)) {
      const bool joins_lines = escaping == Escaping::shell && next == "\n";
      if (!joins_lines) arguments.back() += next;
      ++i;
    } else if (c == quote) {
      quote = no_quote;
    } else if (quote == no_quote && is_quote) {
      quote = c;
    } else {
      arguments.back() += c;
    }
  }
  return arguments;
}

Strings ResponseFileExpander::expand(const Strings& arguments) {
  Strings words;
  for (const std::string& argument : arguments) {
    std::optional<MappedFile> file;
    if (argument.starts_with('@')) file = MappedFile::open(argument.substr(1));
    if (file) {
      append(words, expand_file(argument.substr(1), file->bytes()));
    } else {
      words.push_back(argument);
    }
  }
  return words;
}

Strings ResponseFileExpander::expand_file(const std::string& path, std::string_view text) {
  const std::string real = real_path(path);
  if (is_one_of(real, enclosing_files_))
    throw Error(fmt::format("the response file {} includes itself", path));
  ++file_count_;
  if (file_count_ >= max_response_files) {
    throw Error(fmt::format("too many response files at {}: the limit is {}", path, max_response_files));
  }

  const Strings words = split_response_file(text, escaping_);
  const Escaping other = escaping_ == Escaping::always ? Escaping::shell : Escaping::always;
  if (contains(text, "\\") && split_response_file(text, other) != words) escaping_matters_ = true;

  enclosing_files_.push_back(real);
  Strings expanded = expand(words);
  enclosing_files_.pop_back();
  return expanded;
}

}  // namespace gpu_ld
