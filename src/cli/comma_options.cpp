#include "gpu_ld/cli/comma_options.hpp"

#include "gpu_ld/cli/nvcc_line.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// One option whose value has its commas again.
struct RejoinedOption {
  Strings words;
  std::size_t length = 0;  // gcc had cut the option into this many words.
};

// Whether `word` may be the start of the command that gcc wants us to run. gcc names the assembler and
// objcopy without a folder, and its other programs with one.
bool is_program_of_gcc(const std::string& word) {
  const bool has_such_a_name = has_folder(word) || word == "as" || word == "objcopy";
  return has_such_a_name && !word.starts_with('-') && first_on_path(word).has_value();
}

// Whether the first of `words` is one more item of the value before it. `before` is the option that has that
// value if it is nvcc's, and unset if it is ours.
//
// A word with a dash usually starts the next option. But -Xptxas and its like take a list of options, and
// only an option that cannot be anybody's but nvcc's ends that. In `-Xptxas=-v,-O1,--extended-lambda`, -O1 is
// for ptxas, and --extended-lambda is for nvcc.
bool continues_value(std::span<const std::string> words, const std::optional<nvcc::Match>& before) {
  if (is_program_of_gcc(words.front()) || own_option_length(words) != 0) return false;
  if (!words.front().starts_with('-')) return true;
  const bool is_list_of_options = before && before->option->short_name.starts_with("-X");
  if (!is_list_of_options) return false;
  const auto match = nvcc::match(words);
  return !match || match->is_accepted_by_gcc;
}

// Returns the option of ours or of nvcc's at the start of `words`, if there is one.
std::optional<RejoinedOption> rejoin_option(std::span<const std::string> words) {
  std::optional<nvcc::Match> of_nvcc;
  std::size_t length = own_option_length(words);
  bool has_value = length == 2 || contains(words.front(), "=");
  if (length == 0) {
    of_nvcc = nvcc::match(words);
    if (!of_nvcc) return std::nullopt;
    length = of_nvcc->words.size();
    has_value = !of_nvcc->value.empty();
  }

  const std::span<const std::string> first_words = words.first(length);
  RejoinedOption option{.words = {first_words.begin(), first_words.end()}, .length = length};
  if (!has_value) return option;
  while (option.length < words.size() && continues_value(words.subspan(option.length), of_nvcc)) {
    option.words.back() += "," + words[option.length];
    ++option.length;
  }
  return option;
}

// Whether the option says how to compile a source. Only such options of nvcc's may follow -wrapper.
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
    if (!is_for_compiling(option)) continue;
    names.emplace_back(word.starts_with("--") ? option.long_name : option.short_name);
  }
  throw Error(fmt::format("{} cannot follow -wrapper gpu-ld", word),
              {"only gpu-ld's own options can, and nvcc's for compiling a source",
               fmt::format("the nearest of those is {}", nearest(word.substr(0, word.find('=')), names))});
}

// Whether `word` is an architecture such as "sm_90" or "90", and not a file such as "sm_90.o".
bool is_architecture_word(const std::string& word) {
  if (is_one_of(word, {"native", "all", "all-major"})) return true;
  const bool is_number = !word.empty() && is_digit(word.front());
  const bool starts_like_one = is_number || starts_with_any(word, {"sm_", "compute_", "lto_"});
  return starts_like_one && !contains_any(word, {".o", ".a", ".so", "/"});
}

Strings linker_words_of(const Argument& argument) {
  if (argument.effect == Effect::linker_list) return split_keeping_empty(argument.value, ",");
  if (argument.effect == Effect::linker_word) return {argument.value};
  return {};
}

struct OwnOptionsForLinker {
  std::vector<GivenOption> options;
  std::vector<bool> is_ours;  // This says for each of the linker's words whether it is a part of an option.
};

OwnOptionsForLinker find_own_options(std::span<const std::string> linker_words) {
  OwnOptionsForLinker found{.options = {}, .is_ours = std::vector<bool>(linker_words.size(), false)};
  std::size_t start = 0;
  while (start < linker_words.size()) {
    const std::size_t length = own_option_length(linker_words.subspan(start));
    if (length == 0) {
      ++start;
      continue;
    }
    std::string text = join(linker_words.subspan(start, length), "=");
    std::size_t end = start + length;
    // The next word may well be a file for the linker, so only a list of architectures is joined again here.
    if (text.starts_with("--gpu-arch=")) {
      for (; end < linker_words.size() && is_architecture_word(linker_words[end]); ++end) {
        text += "," + linker_words[end];
      }
    }
    found.options.push_back({.text = text, .origin = "-Wl"});
    for (std::size_t i = start; i < end; ++i) found.is_ours[i] = true;
    start = end;
  }
  return found;
}

// Returns `arguments` without the linker's words that are ours. Each of the others gets its own -Xlinker.
std::vector<Argument> without_own_words(const std::vector<Argument>& arguments,
                                        const std::vector<bool>& is_ours) {
  std::vector<Argument> kept;
  std::size_t index = 0;
  for (const Argument& argument : arguments) {
    const Strings words = linker_words_of(argument);
    if (words.empty()) kept.push_back(argument);
    for (const std::string& word : words) {
      if (!is_ours[index]) kept.push_back(linker_word_argument(word));
      ++index;
    }
  }
  return kept;
}

}  // namespace

std::size_t wrapper_options_length(std::span<const std::string> words) {
  std::size_t length = 0;
  while (length < words.size()) {
    if (const auto option = rejoin_option(words.subspan(length))) {
      length += option->length;
    } else if (words[length].starts_with('-')) {
      // The option is neither ours nor nvcc's. If this proves to be a call of gcc's wrapper,
      // `read_wrapper_options` refuses it. Until then, its value must not be taken for gcc's command.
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
  Strings linker_words;
  for (const Argument& argument : arguments.for_host) append(linker_words, linker_words_of(argument));
  const OwnOptionsForLinker found = find_own_options(linker_words);
  if (found.options.empty()) return false;

  // Such options mostly come from a library, so they go first, where the program's own options win over them.
  arguments.own.insert(arguments.own.begin(), found.options.begin(), found.options.end());
  arguments.for_host = without_own_words(arguments.for_host, found.is_ours);
  return true;
}

}  // namespace gpu_ld
