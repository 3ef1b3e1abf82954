#include "gpu_ld/cli/gcc_line.hpp"

#include "gpu_ld/cli/call.hpp"
#include "gpu_ld/cli/comma_options.hpp"
#include "gpu_ld/cli/options.hpp"

namespace gpu_ld {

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
  for (std::size_t length = 0; !words.empty(); words = words.subspan(length)) {
    length = own_option_length(words);
    if (length != 0) {
      arguments.own.push_back({.text = join(words.first(length), "="), .origin = the_command_line});
    } else if (const auto match = match_option(Tool::gcc, words)) {
      length = match->length;
      const auto option = words.first(length);
      const Strings wrapper = match->spec->effect == Effect::wrapper ? split(match->value, ",") : Strings{};
      if (wrapper.empty() || !is_own_name(wrapper.front())) {
        arguments.for_host.push_back({{option.begin(), option.end()}, match->spec->effect, match->value});
      } else {
        // We are here already, and do the wrapper's work at once.
        arguments.has_wrapper = true;
        read_wrapper_options(std::span(wrapper).subspan(1), arguments);
      }
    } else {
      length = 1;
      const bool is_input = !words.front().starts_with('-') || words.front() == "-";
      arguments.for_host.push_back({{words.front()}, is_input ? Effect::input : Effect::none, words.front()});
    }
  }
}

std::vector<Argument> with_preprocessor_options_opened(const std::vector<Argument>& arguments) {
  std::vector<Argument> opened;
  Strings words;
  for (const Argument& argument : arguments) {
    if (argument.effect == Effect::preprocessor_list) {
      append(words, split_keeping_empty(argument.value, ","));
    } else {
      argument.effect == Effect::preprocessor_word ? words.push_back(argument.value)
                                                   : opened.push_back(argument);
    }
  }
  Arguments inner;
  read_gcc_words(words, inner);
  for (std::size_t i = 0; i < inner.for_host.size(); ++i) {
    Argument argument = inner.for_host[i];
    if (is_one_of(argument.effect, {Effect::write_dependencies, Effect::write_user_dependencies}) &&
        i + 1 < inner.for_host.size()) {
      const std::string& file = inner.for_host[++i].value;
      append(opened,
             {{{"-MF", file}, Effect::dependency_file, file}, {{}, Effect::quoted_dependency_target}});
    } else if (is_one_of(argument.effect, {Effect::none, Effect::input})) {
      // The driver need not know it.
      argument = {{}, Effect::none, argument.value};
      for (const std::string& word : inner.for_host[i].words)
        append(argument.words, {"-Xpreprocessor", word});
    }
    opened.push_back(std::move(argument));
  }
  return opened;
}

}  // namespace gpu_ld
