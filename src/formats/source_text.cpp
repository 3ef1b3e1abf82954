#include "gpu_ld/formats/source_text.hpp"

#include <algorithm>
#include <utility>

namespace gpu_ld {
namespace {

// Returns the length of `text` up to and including the first `end` from `from` on, or all of it if there is
// none.
std::size_t length_through(std::string_view text, std::size_t from, std::string_view end) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

// Measures the string, the character literal or the `//` comment at the start of `text`. A backslash lets any
// of them go on in the next line. Without one, even a quote that is never closed ends with its line.
std::size_t length_of_quote_or_comment(std::string_view text, char closing_quote) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\n') return at;
    if (text[at] == closing_quote) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

// Measures an identifier or a number. The apostrophe in a number such as 1'000 opens no character literal.
std::size_t length_of_word(std::string_view text) {
  const bool is_number = is_digit(text.front());
  const auto is_inside = [&](char c) { return is_identifier_char(c) || (is_number && c == '\''); };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_inside) - text.begin());
}

// A comment, a literal, a word or a single character: its length in the source, and the text that stands for
// it in a logical line.
struct SourcePiece {
  std::size_t length = 1;
  std::string_view replacement;
};

SourcePiece next_piece(std::string_view text) {
  if (text.starts_with("\\\n")) return {.length = 2, .replacement = ""};
  if (text.starts_with("//")) return {.length = length_of_quote_or_comment(text, '\n'), .replacement = " "};
  if (text.starts_with("/*")) return {.length = length_through(text, 2, "*/"), .replacement = " "};

  std::size_t length = 1;
  if (text.front() == '"' || text.front() == '\'') length = length_of_quote_or_comment(text, text.front());
  if (is_identifier_char(text.front())) length = length_of_word(text);
  // A raw string that starts with R"tag( ends with )tag".
  if (is_one_of(text.substr(0, length + 1), {"R\"", "LR\"", "uR\"", "UR\"", "u8R\""})) {
    const std::string end = fmt::format("){}\"", text_after(text, "\"", "("));
    return {.length = length_through(text, length, end), .replacement = "\"\""};
  }
  return {.length = length, .replacement = text.substr(0, length)};
}

}  // namespace

std::vector<SourceLine> logical_lines(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const std::string unix_text = replace_all(replace_all(std::string(text), "\r\n", "\n"), "\r", "\n") + "\n";

  std::vector<SourceLine> lines;
  SourceLine line;
  std::size_t number = 1;
  for (std::string_view rest = unix_text; !rest.empty();) {
    const SourcePiece piece = next_piece(rest);
    if (piece.replacement == "\n") {
      if (!line.text.empty()) lines.push_back(std::move(line));
      line = {};
    } else if (!line.text.empty()) {
      line.text += piece.replacement;
    } else if (!trim(piece.replacement).empty()) {
      line = {.number = number, .text = std::string(piece.replacement)};
    }
    number += static_cast<std::size_t>(std::ranges::count(rest.substr(0, piece.length), '\n'));
    rest.remove_prefix(piece.length);
  }
  return lines;
}

}  // namespace gpu_ld
