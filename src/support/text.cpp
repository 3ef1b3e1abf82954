#include "gpu_ld/support/text.hpp"

#include <cxxabi.h>

#include <array>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace gpu_ld {
namespace {

// The Levenshtein distance: how many characters must be inserted, removed or replaced to turn `a` into `b`.
// Only one row of the usual table is kept. `row[i]` is the distance from the letters of `a` that have been
// seen to the first i letters of `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0];  // The value that row[i - 1] had before this letter.
    ++row[0];
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t by_replacing = diagonal + (letter == b[i - 1] ? 0 : 1);
      const std::size_t by_removing = row[i] + 1;
      const std::size_t by_inserting = row[i - 1] + 1;
      diagonal = row[i];
      row[i] = std::min({by_replacing, by_removing, by_inserting});
    }
  }
  return row.back();
}

// Whether `word` is not empty, and has only the characters of identifiers and those in `punctuation`.
bool is_made_of(std::string_view word, std::string_view punctuation) {
  const auto is_allowed = [&](char c) { return is_identifier_char(c) || is_one_of(c, punctuation); };
  return !word.empty() && std::ranges::all_of(word, is_allowed);
}

}  // namespace

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

Strings split(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

Strings split_keeping_empty(std::string_view text, std::string_view separators) {
  Strings pieces;
  boost::split(pieces, text, boost::is_any_of(separators));
  return pieces;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return boost::join(Strings(parts.begin(), parts.end()), separator);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  boost::replace_all(text, from, to);
  return text;
}

std::string lower_case(const std::string& text) { return boost::to_lower_copy(text); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view text_after(std::string_view text, std::string_view marker, std::string_view terminators) {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return text.substr(0, text.find_first_of(terminators));
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_identifier_char(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool contains_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const bool starts_word = at == 0 || !is_identifier_char(text[at - 1]);
    const bool ends_word = end == text.size() || !is_identifier_char(text[end]);
    if (starts_word && ends_word) return true;
  }
  return false;
}

bool is_plain_word(std::string_view word) { return is_made_of(word, "+-./"); }

std::string shell_quote(std::string_view word) {
  if (is_made_of(word, "+-./,=:@%")) return std::string(word);
  return fmt::format("'{}'", replace_all(std::string(word), "'", "'\\''"));
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  if (!symbol.starts_with("_Z")) return name;  // The demangler would read "f" as the type float.
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

std::string format_size(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array units = {"KiB", "MiB", "GiB", "TiB"};
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  while (size >= 1024 && unit + 1 < units.size()) {
    size /= 1024;
    ++unit;
  }
  return fmt::format("{:.1f} {}", size, units.at(unit));
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listing(std::span<const std::string> names, std::size_t most) {
  if (names.size() <= 1) return join(names, "");
  if (names.size() > most) {
    return fmt::format("{} and {} more", join(names.first(most), ", "), names.size() - most);
  }
  return fmt::format("{} and {}", join(names.first(names.size() - 1), ", "), names.back());
}

std::string table(std::span<const Strings> rows) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // The last cell of a row has nothing after it to align, so it does not widen its column.
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("  {:{}}", row[i], widths[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string_view nearest(std::string_view word, std::span<const std::string> choices) {
  return *std::ranges::min_element(choices, {}, [&](std::string_view c) { return edit_distance(word, c); });
}

}  // namespace gpu_ld
