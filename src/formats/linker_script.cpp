#include "gpu_ld/formats/linker_script.hpp"

#include <utility>

namespace gpu_ld::linker_script {
namespace {

using enum Directive::Kind;

struct Token {
  std::string_view text;
  bool is_quoted = false;

  bool is(std::string_view word) const { return !is_quoted && text == word; }
};

// Takes a comment or a quoted name off the front of `text`, and returns what stood between its delimiters.
// One that is never closed runs to the end.
std::string_view take_enclosed(std::string_view& text, std::string_view opening, std::string_view closing) {
  const std::size_t end = std::min(text.find(closing, opening.size()), text.size());
  const std::string_view inside = text.substr(opening.size(), end - opening.size());
  text.remove_prefix(std::min(end + closing.size(), text.size()));
  return inside;
}

// Takes an unquoted word off the front of `text`. A comma at its end is a separator, but any other comma is a
// part of the word.
std::string_view take_word(std::string_view& text) {
  std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\f\v;(){}\""));
  text.remove_prefix(word.size());
  if (word.ends_with(',')) word.remove_suffix(1);
  return word;
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    const std::string_view first = text.substr(0, 1);
    if (contains(" \t\r\n\f\v,;", first)) {
      text.remove_prefix(1);
    } else if (text.starts_with("/*")) {
      take_enclosed(text, "/*", "*/");
    } else if (first == "#") {
      take_enclosed(text, "#", "\n");
    } else if (first == "\"") {
      tokens.push_back({.text = take_enclosed(text, "\"", "\""), .is_quoted = true});
    } else if (contains("(){}", first)) {
      tokens.push_back({.text = first});
      text.remove_prefix(1);
    } else {
      tokens.push_back({.text = take_word(text)});
    }
  }
  return tokens;
}

const Token& take_token(std::span<const Token>& tokens) {
  const Token& first = tokens.front();
  tokens = tokens.subspan(1);
  return first;
}

// Takes a command's arguments, which stand in parentheses, off the front of `tokens`, and adds a directive of
// the given `kind` for each. If a parenthesis is missing, the script is marked as not understood.
void read_arguments(Directive::Kind kind, std::span<const Token>& tokens, Script& script) {
  int depth = 0;
  while (!tokens.empty() && (depth > 0 || tokens.front().is("("))) {
    const Token& token = take_token(tokens);
    const bool as_needed = depth > 1;  // Only AS_NEEDED opens a second pair of parentheses.
    if (token.is("(")) {
      ++depth;
    } else if (token.is(")")) {
      --depth;
      if (depth == 0) return;
    } else if (kind == file && !token.is_quoted && token.text.starts_with("-l")) {
      script.directives.push_back(
          {.kind = library, .name = std::string(token.text.substr(2)), .as_needed = as_needed});
    } else if (kind == needed_symbol && !token.is_quoted) {
      // Unlike file names, symbols end at any comma.
      for (std::string& symbol : split(token.text, ","))
        script.directives.push_back({.kind = kind, .name = std::move(symbol)});
    } else if (!token.is("AS_NEEDED")) {
      script.directives.push_back({.kind = kind, .name = std::string(token.text), .as_needed = as_needed});
    }
  }
  script.is_understood = false;
}

// Takes the arguments of a command that adds nothing to the link.
void skip_arguments(std::span<const Token>& tokens, Script& script) {
  const std::size_t count = script.directives.size();
  read_arguments(file, tokens, script);
  script.directives.resize(count);
}

}  // namespace

bool looks_like_text(Bytes bytes) {
  constexpr std::size_t sample_size = 4096;
  return bytes.substr(0, sample_size).find('\0') == Bytes::npos;
}

Script parse(std::string_view text) {
  Script script;
  const std::vector<Token> all = tokenize(text);
  std::span<const Token> tokens = all;
  while (!tokens.empty()) {
    const Token& command = take_token(tokens);
    if (command.is("INPUT") || command.is("STARTUP")) {
      read_arguments(file, tokens, script);
    } else if (command.is("GROUP")) {
      script.directives.push_back({.kind = begin_group});
      read_arguments(file, tokens, script);
      script.directives.push_back({.kind = end_group});
    } else if (command.is("SEARCH_DIR")) {
      read_arguments(search_folder, tokens, script);
    } else if (command.is("EXTERN") || command.is("ENTRY")) {
      read_arguments(needed_symbol, tokens, script);
    } else if (command.is("OUTPUT")) {
      read_arguments(output, tokens, script);
    } else if (command.is("INCLUDE") && !tokens.empty()) {
      script.directives.push_back({.kind = include, .name = std::string(take_token(tokens).text)});
    } else if (command.is("OUTPUT_FORMAT") || command.is("OUTPUT_ARCH")) {
      skip_arguments(tokens, script);
    } else {
      script.is_understood = false;
    }
  }
  return script;
}

}  // namespace gpu_ld::linker_script
