#include "gpu_ld/cli/gcc_line.hpp"

#include "gpu_ld/cli/call.hpp"
#include "gpu_ld/cli/comma_options.hpp"
#include "gpu_ld/cli/options.hpp"

namespace gpu_ld {
namespace {

// If the option is `-wrapper gpu-ld,...`, reads the options in it and returns true. The host compiler does
// not get such an option: gpu-ld is running already, and does the wrapper's work at once.
bool read_own_wrapper(const OptionMatch& match, Arguments& arguments) {
  if (match.effect != Effect::wrapper) return false;
  const Strings items = split(match.value, ",");
  if (items.empty() || !is_own_name(items.front())) return false;
  arguments.has_wrapper = true;
  read_wrapper_options(std::span(items).subspan(1), arguments);
  return true;
}

// Reads the option or the input at the start of `words`, and returns how many words it took up.
std::size_t read_gcc_argument(std::span<const std::string> words, Arguments& arguments) {
  if (const std::size_t length = own_option_length(words); length != 0) {
    arguments.own.push_back({.text = join(words.first(length), "="), .origin = the_command_line});
    return length;
  }

  if (const auto match = match_option(Tool::gcc, words)) {
    if (!read_own_wrapper(*match, arguments)) {
      const auto option = words.first(match->length);
      arguments.for_host.push_back(
          {.words = {option.begin(), option.end()}, .effect = match->effect, .value = match->value});
    }
    return match->length;
  }

  const std::string& word = words.front();
  const bool is_input = !word.starts_with('-') || word == "-";
  arguments.for_host.push_back(
      {.words = {word}, .effect = is_input ? Effect::input : Effect::none, .value = word});
  return 1;
}

// Returns an argument that hands the same words to the preprocessor, past a driver that may not know them.
Argument through_xpreprocessor(const Argument& argument) {
  Strings words;
  for (const std::string& word : argument.words) append(words, {"-Xpreprocessor", word});
  return {.words = std::move(words), .effect = Effect::none, .value = argument.value};
}

}  // namespace

bool Argument::is_target_flag() const {
  using enum Effect;
  return is_one_of(effect, {target, sysroot, word_size_32, cxx_library});
}

bool Argument::is_compiler_flag() const {
  using enum Effect;
  return is_target_flag() || is_one_of(effect, {none, standard, no_warnings, forced_include, forced_macros,
                                                not_for_cuda, clang_cuda, clang_cuda_path, wrapper, openacc,
                                                openmp, sanitize, no_sanitize, lto, no_lto});
}

void read_gcc_words(std::span<const std::string> words, Arguments& arguments) {
  while (!words.empty()) {
    const std::size_t length = read_gcc_argument(words, arguments);
    words = words.subspan(length);
  }
}

std::vector<Argument> read_preprocessor_words(std::span<const std::string> words) {
  Arguments as_driver_reads_them;
  read_gcc_words(words, as_driver_reads_them);

  std::vector<Argument> arguments;
  bool expects_file = false;
  for (Argument& argument : as_driver_reads_them.for_host) {
    if (expects_file) {
      const std::string& file = argument.value;
      arguments.push_back({.words = {"-MF", file}, .effect = Effect::dependency_file, .value = file});
      arguments.push_back({.words = {}, .effect = Effect::quoted_dependency_target});
      expects_file = false;
    } else {
      expects_file =
          is_one_of(argument.effect, {Effect::write_dependencies, Effect::write_user_dependencies});
      arguments.push_back(std::move(argument));
    }
  }
  return arguments;
}

std::vector<Argument> with_preprocessor_options_unpacked(const std::vector<Argument>& arguments) {
  std::vector<Argument> result;
  Strings preprocessor_words;
  for (const Argument& argument : arguments) {
    if (argument.effect == Effect::preprocessor_list) {
      append(preprocessor_words, split_keeping_empty(argument.value, ","));
    } else if (argument.effect == Effect::preprocessor_word) {
      preprocessor_words.push_back(argument.value);
    } else {
      result.push_back(argument);
    }
  }
  for (const Argument& argument : read_preprocessor_words(preprocessor_words)) {
    const bool is_understood = !is_one_of(argument.effect, {Effect::none, Effect::input});
    result.push_back(is_understood ? argument : through_xpreprocessor(argument));
  }
  return result;
}

Argument linker_word_argument(const std::string& word) {
  return {.words = {"-Xlinker", word}, .effect = Effect::linker_word, .value = word};
}

}  // namespace gpu_ld
