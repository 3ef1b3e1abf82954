// Strings: formatting, splitting, quoting and the wording that messages share. Every file includes this one,
// and gets the standard strings, vectors, spans and optionals from it.
#pragma once

#if __has_include(<fmt/base.h>)
#include <fmt/format.h>  // From fmt 11 on, fmt::format is declared only here.
#else
#include <fmt/core.h>
#endif

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpu_ld {

using Strings = std::vector<std::string>;

// Some editors put these bytes at the start of a file in UTF-8.
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <typename Range, typename Value>
bool is_one_of(const Value& value, const Range& range) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <typename Value, typename Choice>
bool is_one_of(const Value& value, std::initializer_list<Choice> choices) {
  return std::find(choices.begin(), choices.end(), value) != choices.end();
}

template <typename Value>
void append(std::vector<Value>& to, const std::vector<Value>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

template <typename Value>
void append_unique(std::vector<Value>& to, const std::type_identity_t<Value>& value) {
  if (!is_one_of(value, to)) to.push_back(value);
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

// The pieces of `text` between any of the characters in `separators`, without the empty pieces.
Strings split(std::string_view text, std::string_view separators);
// Like `split`, for lists in which an empty piece means something: `-Wl,-rpath,` has two items.
Strings split_keeping_empty(std::string_view text, std::string_view separators);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string lower_case(const std::string& text);
std::string_view trim(std::string_view text);

// What follows the first `marker`, up to the first character that is in `terminators`, or else to the end. It
// is empty if there is no marker. text_after("f(x)", "(", ")") is "x".
std::string_view text_after(std::string_view text, std::string_view marker, std::string_view terminators);

bool is_digit(char c);
bool is_identifier_char(char c);

// Whether `word` occurs in `text` other than as a part of a longer identifier.
bool contains_word(std::string_view text, std::string_view word);

// Whether a shell, and nvcc's comma-separated lists, would leave `word` as it is.
bool is_plain_word(std::string_view word);

// Puts `word` in quotes if a shell would otherwise change it.
std::string shell_quote(std::string_view word);

// Returns nothing unless the whole of `text` is a decimal number.
std::optional<std::uint64_t> parse_number(std::string_view text);

// The name as it is written in C++. A symbol that is not mangled is returned as it is.
std::string demangle(std::string_view symbol);

// Returns text such as "512 B" or "1.5 MiB".
std::string format_size(std::uint64_t bytes);

// Returns text such as "1 kernel" or "2 kernels".
std::string count_of(std::size_t count, std::string_view noun);

// Returns text such as "a", "a and b" or "a, b and c". With over `most` names it is "a, b, c and 4 more".
std::string listing(std::span<const std::string> names, std::size_t most = 6);

// Lines of aligned columns, each indented by two spaces and ended by a newline.
std::string table(std::span<const Strings> rows);

// The choice that takes the fewest edits to reach from `word`. There must be at least one choice.
std::string_view nearest(std::string_view word, std::span<const std::string> choices);

}  // namespace gpu_ld
