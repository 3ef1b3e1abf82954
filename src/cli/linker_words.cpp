#include "gpu_ld/cli/linker_words.hpp"

namespace gpu_ld {
namespace {

bool clang_compiles_cuda(const Request& request) {
  return request.has(Effect::clang_cuda) || request.has(Effect::clang_cuda_path);
}

// Collects the words that gcc will hand to the linker, in their order.
class LinkerWordCollector {
 public:
  explicit LinkerWordCollector(Request& request)
      : request_(request), clang_compiles_cuda_(clang_compiles_cuda(request)), expander_(request.escaping) {}

  void collect() {
    for (std::size_t index = 0; index < request_.arguments.size(); ++index) add_argument(index);
    if (expander_.escaping_matters()) request_.escaping_matters = true;
  }

 private:
  void add_argument(std::size_t index) {
    Argument& argument = request_.arguments[index];
    const std::string& value = argument.value;
    switch (argument.effect) {
      case Effect::input: add_input(value, index); break;
      case Effect::language: set_language(argument); break;
      case Effect::linker_list: add_words(split_keeping_empty(value, ","), index); break;
      case Effect::linker_word: add_words({value}, index); break;
      case Effect::library: add_words({"-l" + value}, index); break;
      case Effect::library_folder: request_.link.driver_folders.push_back(value); break;
      default: apply_global_option(request_.link, argument.effect, value);
    }
  }

  // From here on, `Language::cuda` marks the sources that gpu-ld has nvcc compile.
  void add_input(const std::string& file, std::size_t index) {
    Language file_language = language_of(file, explicit_language_);
    if (file_language == Language::cuda && clang_compiles_cuda_) file_language = Language::other;
    // nvcc compiles every source of its line, each in its own language.
    if (file_language != Language::none && request_.gpu_nvcc_line) file_language = Language::cuda;
    request_.link.words.push_back({.text = file,
                                   .argument = index,
                                   .language = file_language,
                                   .explicit_language = explicit_language_});
  }

  void set_language(Argument& argument) {
    explicit_language_ = argument.value == "none" ? "" : argument.value;
    // gcc does not know `-x cu`, and will get objects in place of those sources.
    const bool names_cuda = language_of("", argument.value) == Language::cuda;
    if (names_cuda && !clang_compiles_cuda_) argument.words = {"-x", "none"};
  }

  void add_words(const Strings& words, std::size_t index) {
    for (const std::string& word : expander_.expand(words)) {
      request_.link.words.push_back({.text = word, .argument = index});
    }
  }

  Request& request_;
  bool clang_compiles_cuda_;
  // The linker reads response files of its own, as in `-Wl,@file`, and counts them apart from gcc's.
  ResponseFileExpander expander_;
  std::string explicit_language_;  // This is the value of the -x in force.
};

}  // namespace

void rebuild_link_line(Request& request) {
  request.link = {};
  LinkerWordCollector(request).collect();

  InputState initial_state;
  initial_state.prefer_static = request.is_static() || request.has(Effect::relocatable);
  read_linker_words(request.link, initial_state);

  // gcc puts its -T options after all inputs.
  for (const Argument& argument : request.arguments) {
    if (argument.effect != Effect::script) continue;
    request.link.items.push_back({.kind = LinkItem::Kind::script, .name = argument.value});
  }
}

}  // namespace gpu_ld
