#include "gpu_ld/cli/wrapper.hpp"

#include <array>

#include "gpu_ld/cli/gcc_line.hpp"
#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

Strings options_of_gcc() { return split_response_file(variable("COLLECT_GCC_OPTIONS"), Escaping::shell); }

std::string path_of_gcc() {
  const std::string gcc = variable("COLLECT_GCC");
  return first_on_path(gcc).value_or(gcc);
}

// A gcc that was moved tells its programs where it is. It needs no telling itself, and any other compiler
// that we try would be led to this one's programs.
void forget_home_of_gcc(Command& wrapped) {
  constexpr const char* name = "GCC_EXEC_PREFIX";
  if (!is_same_file(variable(name), path_join(parent_of(real_path(path_of_gcc())), "../lib/gcc"))) return;
  wrapped.set[name] = variable(name);
  set_variable(name, "");
}

bool is_cuda_source(std::string_view word) {
  return !word.starts_with('-') && (word.ends_with(".cu") || word.ends_with(".cu.c"));
}

bool is_linker(const Command& wrapped) {
  const std::string name = file_name_of(wrapped.program);
  return name == "collect2" || name == "ld" || name.ends_with("-ld");
}

// gfortran adds its libraries only to a line with a file or a library.
constexpr std::string_view marker = "-lthe-inputs-of-gpu-ld";

// gcc puts its own folders in these for the linker.
constexpr std::array folder_variables = {"LIBRARY_PATH", "COMPILER_PATH"};

// What gcc would do for a link of nothing but the marker: its variables and its commands.
std::string describe_bare_link(const Strings& options) {
  Command question{path_of_gcc(), {variable("COLLECT_GCC")}};
  question.reads_response_files = true;
  question.unset = {folder_variables.begin(), folder_variables.end()};
  append(question.argv, options);
  append(question.argv, {"-###", std::string(marker)});
  return run_command(question).errors;
}

// Commands are indented, and any word of theirs may hold a line break.
Strings linker_arguments_in(std::string_view description) {
  const std::size_t at = description.rfind(marker);
  const std::size_t start = at == std::string::npos ? at : description.rfind("\n ", at);
  if (start == std::string::npos) return {};
  const Strings words =
      split_response_file(description.substr(start, description.find("\nCOLLECT_GCC_OPTIONS=", at) - start));
  return {words.begin() + 1, words.end()};
}

// A second gcc would take the first one's folders for the user's, and search them in another order.
void forget_own_folders_of_gcc(std::string_view description, Command& wrapped) {
  for (const char* name : folder_variables) {
    const Strings own = split(text_after(description, fmt::format("\n{}=", name), "\n"), folder_separator);
    wrapped.set[name] = variable(name);
    Strings folders = folders_in_variable(name);
    std::erase_if(folders, [&](const std::string& folder) { return is_one_of(folder, own); });
    set_variable(name, join(folders, folder_separator));
  }
}

// Nothing if the two differ in more than what stands for the marker.
std::optional<Strings> users_part_of(const Strings& arguments, const Strings& bare) {
  const auto middle = std::ranges::find(bare, marker);
  if (middle == bare.end()) return std::nullopt;
  // The user's LIBRARY_PATH adds folders, and may lead to the start files by another path.
  const auto may_differ = [](const std::string& word) {
    return starts_with_any(word, {"-L", "-plugin-opt="});
  };
  const auto is_same = [](const std::string& a, const std::string& b) {
    return file_name_of(a) == file_name_of(b);
  };
  auto first = arguments.begin();
  for (const std::string& word : std::span(bare.begin(), middle)) {
    if (may_differ(word)) continue;
    first = std::find_if_not(first, arguments.end(), may_differ);
    if (first == arguments.end() || !is_same(*first, word)) return std::nullopt;
    ++first;
  }
  const Strings folders = folders_in_variable("LIBRARY_PATH");
  first = std::find_if_not(first, arguments.end(), [&](const std::string& word) {
    return word.starts_with("-L") && (is_one_of(word, bare) || is_one_of(word.substr(2) + "/", folders));
  });
  // g++ moves the user's -lc among its own libraries. Those that are left may as well be named twice.
  const auto [last, unmatched] = std::mismatch(arguments.rbegin(), std::reverse_iterator(first),
                                               bare.rbegin(), std::reverse_iterator(middle + 1), is_same);
  if (std::any_of(middle + 1, unmatched.base(), [](const std::string& word) { return word.ends_with(".o"); }))
    return std::nullopt;
  return Strings(first, last.base());
}

Strings line_behind_link(const Strings& arguments, Command& wrapped) {
  Strings line = options_of_gcc();
  // g++ keeps no record of this option.
  if (!std::ranges::search(arguments, Strings{"-Bstatic", "-lstdc++", "-Bdynamic"}).empty())
    line.emplace_back("-static-libstdc++");
  const std::string description = describe_bare_link(line);
  const auto words = users_part_of(arguments, linker_arguments_in(description));
  if (!words) return {};
  forget_own_folders_of_gcc(description, wrapped);
  for (const std::string& word : *words) {
    if (!is_cuda_source(word) || !is_file(word)) line.emplace_back("-Xlinker");
    line.push_back(word);
  }
  return line;
}

// Whether the compiler's own command has the last word on this: -Wp, and gcc's names for side files, reach
// only that.
bool is_settled_by_gcc(const Argument& argument) {
  using enum Effect;
  return starts_with_any(argument.words.front(), {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter"}) ||
         is_one_of(argument.effect,
                   {output, preprocess, list_dependencies, list_user_dependencies, write_dependencies,
                    write_user_dependencies, dependency_file, dependency_target, quoted_dependency_target,
                    phony_dependencies, forced_include, forced_macros, side_file_name});
}

// The rest of that command holds this gcc's defaults, which nvcc's host compiler may not know.
Strings line_behind_compile(const Strings& arguments) {
  using enum Effect;
  Strings line;
  Arguments given, typed;
  read_gcc_words(arguments, given);
  read_gcc_words(options_of_gcc(), typed);
  for (const Argument& argument : typed.for_host) {
    const bool is_for_compiler = argument.is_compiler_flag() ||
                                 is_one_of(argument.effect, {preprocessed_form, side_file, check_syntax});
    if (is_for_compiler && !is_settled_by_gcc(argument)) append(line, argument.words);
  }
  std::string source;
  bool names_rules_file = false;  // Here -MD has its file as the next word.
  for (const Argument& argument : given.for_host) {
    if (std::exchange(names_rules_file,
                      is_one_of(argument.effect, {write_dependencies, write_user_dependencies}))) {
      append(line, {"-MF", argument.value});
    } else if (argument.effect == input && is_cuda_source(argument.value)) {
      source = argument.value;
    } else if (is_settled_by_gcc(argument)) {
      append(line, argument.words);
    }
  }
  // nvcc has the host compiler preprocess its sources.
  if (source.empty() || is_one_of("__CUDACC__", arguments)) return {};
  if (std::ranges::any_of(line, [](const std::string& word) { return contains(word, "-save-temps"); })) {
    throw Error(fmt::format("-save-temps cannot be used with {} under -wrapper", source),
                {"gcc would compile the preprocessed text as C; use --gpu-keep=DIR to see nvcc's files"});
  }
  append(line, {"-S", "-x", "cu", source});
  return line;
}

// GHC hands cabal's `cpp-options: -wrapper gpu-ld` past gcc, to a compiler that knows no such option.
void drop_own_wrapper(Strings& argv) {
  const auto names_us = [](const std::string& option, const std::string& value) {
    return option == "-wrapper" && is_own_name(value.substr(0, value.find(',')));
  };
  for (auto at = std::ranges::adjacent_find(argv, names_us); at != argv.end();
       at = std::ranges::adjacent_find(argv, names_us)) {
    argv.erase(at, at + 2);
  }
}

}  // namespace

bool is_compiler_proper(const Command& wrapped) {
  return is_one_of(file_name_of(wrapped.program), {"cc1", "cc1plus", "f951"});
}

Strings line_behind(Command& wrapped) {
  if (!is_linker(wrapped) && !is_compiler_proper(wrapped)) return {};
  forget_home_of_gcc(wrapped);
  if (is_compiler_proper(wrapped)) drop_own_wrapper(wrapped.argv);
  const Strings arguments = Expander().expand({wrapped.argv.begin() + 1, wrapped.argv.end()});
  return is_linker(wrapped) ? line_behind_link(arguments, wrapped) : line_behind_compile(arguments);
}

}  // namespace gpu_ld
