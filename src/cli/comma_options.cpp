#include "gpu_ld/cli/comma_options.hpp"

#include "gpu_ld/cli/nvcc_line.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {
namespace {

// One option, with all the items of its value.
struct Rejoined {
  Strings words;
  std::size_t length = 0;  // How many words it was.
};

// gcc names the assembler without a folder, and its other programs with one.
bool is_program_of_gcc(const std::string& word) {
  const bool may_be_one = has_folder(word) || word == "as" || word == "objcopy";
  return may_be_one && !word.starts_with('-') && first_on_path(word).has_value();
}

// In `-Xptxas=-v,-O1,--extended-lambda` the second is for ptxas, and the third can only be for nvcc.
bool continues_value(std::span<const std::string> words, bool is_list_of_options) {
  if (is_program_of_gcc(words.front()) || own_option_length(words) != 0) return false;
  if (!words.front().starts_with('-')) return true;
  const auto match = nvcc::match(words);
  return is_list_of_options && (!match || match->is_shared);
}

// The option of ours or of nvcc's at the start of `words`, if there is one.
std::optional<Rejoined> rejoin_option(std::span<const std::string> words) {
  std::size_t length = own_option_length(words);
  const auto match = length == 0 ? nvcc::match(words) : std::nullopt;
  if (match) length = match->words.size();
  if (length == 0) return std::nullopt;

  const std::span<const std::string> first_words = words.first(length);
  Rejoined option{.words = {first_words.begin(), first_words.end()}, .length = length};
  const bool has_value = match ? !match->value.empty() : length == 2 || contains(words.front(), "=");
  const bool is_list_of_options = match && match->option->short_name.starts_with("-X");
  while (has_value && option.length < words.size() &&
         continues_value(words.subspan(option.length), is_list_of_options)) {
    option.words.back() += "," + words[option.length];
    ++option.length;
  }
  return option;
}

bool is_for_compiling(const nvcc::Option& option) {
  using enum nvcc::Use;
  if (option.use == host) {
    return is_one_of(option.effect, {Effect::none, Effect::standard, Effect::forced_include});
  }
  return is_one_of(option.use,
                   {compile, device_link, ignored, architecture, code, generate_code, host_compiler,
                    compiler_list, rdc, extensible, device_lto, default_stream, warnings_as_errors});
}

[[noreturn]] void refuse_behind_wrapper(const std::string& word) {
  Strings names;
  for (const nvcc::Option& option : nvcc::options()) {
    if (is_for_compiling(option))
      names.emplace_back(word.starts_with("--") ? option.long_name : option.short_name);
  }
  throw Error(fmt::format("{} cannot follow -wrapper gpu-ld", word),
              {"only gpu-ld's own options can, and nvcc's for compiling a source",
               fmt::format("the nearest of those is {}", nearest(word.substr(0, word.find('=')), names))});
}

// A word for the linker may well be a file, so only architectures continue a list there.
bool is_architecture_word(const std::string& word) {
  const bool is_number = !word.empty() && is_digit(word.front());
  const bool has_such_a_start = is_number || starts_with_any(word, {"sm_", "compute_", "lto_"});
  return is_one_of(word, {"native", "all", "all-major"}) ||
         (has_such_a_start && !contains_any(word, {".o", ".a", ".so", "/"}));
}

Strings linker_words_of(const Argument& argument) {
  if (argument.effect == Effect::linker_list) return split_keeping_empty(argument.value, ",");
  if (argument.effect == Effect::linker_word) return {argument.value};
  return {};
}

// Finds our options among all the words for the linker, and marks their places in `is_ours`.
std::vector<GivenOption> own_options_among(std::span<const std::string> words, std::vector<bool>& is_ours) {
  std::vector<GivenOption> options;
  is_ours.assign(words.size(), false);
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t length = own_option_length(words.subspan(at));
    if (length == 0) {
      ++at;
      continue;
    }
    std::string text = join(words.subspan(at, length), "=");
    std::size_t end = at + length;
    while (text.starts_with("--gpu-arch=") && end < words.size() && is_architecture_word(words[end])) {
      text += "," + words[end++];
    }
    options.push_back({.text = text, .origin = "-Wl"});
    while (at < end) is_ours[at++] = true;
  }
  return options;
}

}  // namespace

std::size_t wrapper_options_length(std::span<const std::string> words) {
  std::size_t length = 0;
  while (length < words.size()) {
    if (const auto option = rejoin_option(words.subspan(length))) {
      length += option->length;
    } else if (words[length].starts_with('-')) {
      // It is refused by name if this proves to be a wrapper's line. If not, its value is no command.
      const auto of_gcc = match_option(Tool::gcc, words.subspan(length));
      length += of_gcc ? of_gcc->length : 1;
    } else {
      break;
    }
  }
  return length;
}

void read_wrapper_options(std::span<const std::string> words, Arguments& arguments) {
  while (!words.empty()) {
    const auto option = rejoin_option(words);
    if (!option) refuse_behind_wrapper(words.front());
    words = words.subspan(option->length);

    if (own_option_length(option->words) != 0) {
      arguments.own.push_back({.text = join(option->words, "="), .origin = "-wrapper"});
      continue;
    }
    const nvcc::Match match = nvcc::match(option->words).value();
    if (!is_for_compiling(*match.option)) refuse_behind_wrapper(match.words.front());
    arguments.for_cuda_sources.push_back(match);
  }
}

bool take_options_from_linker(Arguments& arguments) {
  Strings all_words;
  for (const Argument& argument : arguments.for_host) append(all_words, linker_words_of(argument));
  std::vector<bool> is_ours;
  const std::vector<GivenOption> options = own_options_among(all_words, is_ours);
  if (options.empty()) return false;

  // They mostly come from a library, so they go first, where the program's own options win over them.
  arguments.own.insert(arguments.own.begin(), options.begin(), options.end());
  std::size_t at = 0;
  for (const Argument& argument : std::exchange(arguments.for_host, {})) {
    const Strings words = linker_words_of(argument);
    if (words.empty()) arguments.for_host.push_back(argument);
    for (const std::string& word : words) {
      if (!is_ours[at++]) arguments.for_host.push_back({{"-Xlinker", word}, Effect::linker_word, word});
    }
  }
  return true;
}

}  // namespace gpu_ld
