#include "gpu_ld/formats/source_text.hpp"

#include <algorithm>
#include <utility>

namespace gpu_ld {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::size_t length_through(std::string_view text, std::size_t from, std::string_view end) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

// A backslash lets either go on in the next line. An unmatched quote, as in 1'000, ends with its line.
std::size_t length_of_quote_or_comment(std::string_view text, char closing_quote) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\n') return at;
    if (text[at] == closing_quote) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

std::size_t length_of_word(std::string_view text) {
  const bool is_number = is_digit(text.front());
  const auto is_inside = [&](char c) { return is_identifier_char(c) || (is_number && c == '\''); };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_inside) - text.begin());
}

struct SourcePiece {
  std::size_t length = 1;
  std::string_view meaning;
};

SourcePiece next_piece(std::string_view text) {
  if (text.starts_with("\\\n")) return {.length = 2, .meaning = ""};
  if (text.starts_with("//")) return {.length = length_of_quote_or_comment(text, '\n'), .meaning = " "};
  if (text.starts_with("/*")) return {.length = length_through(text, 2, "*/"), .meaning = " "};

  std::size_t length = 1;
  if (text.front() == '"' || text.front() == '\'') length = length_of_quote_or_comment(text, text.front());
  if (is_identifier_char(text.front())) length = length_of_word(text);
  if (is_one_of(text.substr(0, length + 1), {"R\"", "LR\"", "uR\"", "UR\"", "u8R\""})) {
    const std::string end = fmt::format("){}\"", text_after(text, "\"", "("));
    return {.length = length_through(text, length, end), .meaning = "\"\""};
  }
  return {.length = length, .meaning = text.substr(0, length)};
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
    if (piece.meaning == "\n") {
      if (!line.text.empty()) lines.push_back(std::exchange(line, {}));
    } else if (!line.text.empty()) {
      line.text += piece.meaning;
    } else if (!trim(piece.meaning).empty()) {
      line = {.number = number, .text = std::string(piece.meaning)};
    }
    number += static_cast<std::size_t>(std::ranges::count(rest.substr(0, piece.length), '\n'));
    rest.remove_prefix(piece.length);
  }
  return lines;
}

}  // namespace gpu_ld
