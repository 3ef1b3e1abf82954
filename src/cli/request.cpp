#include "gpu_ld/cli/request.hpp"

#include <map>

#include "gpu_ld/cli/linker_words.hpp"

namespace gpu_ld {
namespace {

// For some indexes of `LinkLine::words` or of `Request::arguments`, the words that take their place.
using WordsByIndex = std::map<std::size_t, Strings>;

// A replacement's files take the place of its first word, and its other words become nothing.
WordsByIndex replacements_by_linker_word(const std::vector<Replacement>& replacements) {
  WordsByIndex replaced;
  for (const auto& [words, files] : replacements) {
    for (std::size_t i = words.first; i < words.first + words.count; ++i) {
      replaced[i] = i == words.first ? files : Strings{};
    }
  }
  return replaced;
}

// Spells anew each argument that holds a replaced word. One argument can hold several of the linker's words.
// So if b.a is replaced by x.o, `-Wl,a.o,b.a` becomes `-Xlinker a.o -Xlinker x.o`.
WordsByIndex respelled_arguments(const Request& request, const WordsByIndex& replaced) {
  const std::vector<LinkerWord>& linker_words = request.link.words;
  WordsByIndex respelled;
  for (const auto& [index, files] : replaced) respelled[linker_words[index].argument] = {};

  for (std::size_t i = 0; i < linker_words.size(); ++i) {
    const LinkerWord& word = linker_words[i];
    if (!respelled.contains(word.argument)) continue;
    // A plain input stays one, unless gcc has an -x in force. `-x cu` has been rewritten as `-x none`.
    const bool is_plain_input = request.arguments[word.argument].effect == Effect::input &&
                                (word.explicit_language.empty() || word.language == Language::cuda);
    const Strings texts = replaced.contains(i) ? replaced.at(i) : Strings{word.text};
    for (const std::string& text : texts) {
      const bool to_linker = !is_plain_input || text.starts_with("--");
      append(respelled[word.argument], file_argument(text, to_linker));
    }
  }
  return respelled;
}

// Adds the word, and if it is an option such as `--version-script=FILE`, also its parts.
void add_with_parts(Strings& names, const std::string& word) {
  names.push_back(word);
  if (word.starts_with('-') && contains_any(word, {",", "="})) append(names, split(word, ",="));
}

// Replaces `from` where it is a whole item of a list with commas, or all that follows an `=` in an item.
std::string with_item_replaced(const std::string& list, const std::string& from, const std::string& to) {
  std::string padded = "," + list + ",";  // Every item then stands between two commas.
  padded = replace_all(padded, "," + from + ",", "," + to + ",");
  padded = replace_all(padded, "=" + from + ",", "=" + to + ",");
  return padded.substr(1, padded.size() - 2);
}

}  // namespace

const Argument* Request::last_of(std::initializer_list<Effect> effects) const {
  const auto last = std::find_if(arguments.rbegin(), arguments.rend(), [&](const Argument& argument) {
    return is_one_of(argument.effect, effects);
  });
  return last != arguments.rend() ? &*last : nullptr;
}

std::string Request::value_of(Effect effect) const {
  const Argument* last = last_of({effect});
  return last != nullptr ? last->value : "";
}

Strings Request::target_flags() const {
  Strings words;
  for (const Argument& argument : arguments) {
    if (argument.is_target_flag()) append(words, argument.words);
  }
  return words;
}

bool Request::has_sources() const {
  return std::ranges::any_of(link.words,
                             [](const LinkerWord& word) { return word.language != Language::none; });
}

bool Request::has_cuda_sources() const {
  return std::ranges::find(link.words, Language::cuda, &LinkerWord::language) != link.words.end();
}

bool Request::sanitizes_addresses() const {
  bool is_on = false;
  for (const Argument& argument : arguments) {
    const Strings kinds = split(argument.value, ",");
    const bool names_addresses = is_one_of("address", kinds);
    if (argument.effect == Effect::sanitize && names_addresses) is_on = true;
    if (argument.effect == Effect::no_sanitize && (names_addresses || is_one_of("all", kinds))) is_on = false;
  }
  return is_on;
}

Effect Request::lto_choice() const {
  const Argument* last = last_of({Effect::lto, Effect::no_lto});
  return last != nullptr ? last->effect : Effect::none;
}

Strings Request::host_arguments(const std::vector<Replacement>& replacements) const {
  const WordsByIndex respelled = respelled_arguments(*this, replacements_by_linker_word(replacements));
  Strings words;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    append(words, respelled.contains(i) ? respelled.at(i) : arguments[i].words);
  }
  return words;
}

// Any option may name an input, as `-Wl,--version-script=FILE` does. So this leaves out only the options that
// are known to do otherwise: macros, and those that name a file to write.
Strings possible_inputs(const Request& request) {
  Strings names;
  for (const Argument& argument : with_preprocessor_options_unpacked(request.arguments)) {
    if (!argument.is_compiler_flag() && argument.effect != Effect::script) continue;
    if (!argument.words.front().starts_with("-D")) add_with_parts(names, argument.value);
  }

  std::vector<bool> is_written(request.link.words.size());
  for (const WordRange& words : request.link.written_files) {
    for (std::size_t i = words.first; i < words.first + words.count; ++i) is_written[i] = true;
  }
  for (std::size_t i = 0; i < request.link.words.size(); ++i) {
    if (!is_written[i]) add_with_parts(names, request.link.words[i].text);
  }
  return names;
}

Request with_other_input(Request request, const std::string& from, const std::string& to) {
  for (Argument& argument : request.arguments) {
    std::string& last_word = argument.words.back();  // The value is at the end of this word.
    if (argument.value == from) {
      last_word.replace(last_word.size() - from.size(), from.size(), to);
      argument.value = to;
    } else {
      last_word = with_item_replaced(last_word, from, to);
      argument.value = with_item_replaced(argument.value, from, to);
    }
  }
  // The typed line and gcc's command still name the old file.
  request.unexpanded.reset();
  request.wrapped.reset();
  rebuild_link_line(request);
  return request;
}

Strings linker_option(const std::string& option, const std::string& value) {
  if (contains(value, ",")) return {"-Xlinker", option, "-Xlinker", value};
  return {fmt::format("-Wl,{},{}", option, value)};
}

Strings file_argument(const std::string& path, bool to_linker) {
  return to_linker ? Strings{"-Xlinker", path} : Strings{path};
}

}  // namespace gpu_ld
