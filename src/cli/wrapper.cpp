#include "gpu_ld/cli/wrapper.hpp"

#include <array>

#include "gpu_ld/cli/call.hpp"
#include "gpu_ld/cli/gcc_line.hpp"
#include "gpu_ld/cli/languages.hpp"
#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

Strings options_of_gcc() { return split_response_file(variable("COLLECT_GCC_OPTIONS"), Escaping::shell); }

std::string path_of_gcc() {
  const std::string gcc = variable("COLLECT_GCC");
  return first_on_path(gcc).value_or(gcc);
}

bool is_cuda_source(std::string_view word) {
  return !word.starts_with('-') && (word.ends_with(".cu") || is_cuda_named_as_c(word));
}

bool is_linker(const Command& wrapped) {
  const std::string name = file_name_of(wrapped.program);
  return name == "collect2" || name == "ld" || name.ends_with("-ld");
}

// ---- The variables that gcc sets ----

// A gcc that was moved from where it was installed tells its programs in this variable where it is. gcc needs
// no telling itself, and any other compiler that we try would be led to this one's programs.
constexpr const char* prefix_variable = "GCC_EXEC_PREFIX";

bool gcc_has_set_prefix_variable() {
  return is_same_file(variable(prefix_variable),
                      path_join(parent_of(real_path(path_of_gcc())), "../lib/gcc"));
}

// gcc adds its own folders to these variables for the linker. A second gcc would take those folders for the
// user's, and search them in another order.
constexpr std::array folder_variables = {"LIBRARY_PATH", "COMPILER_PATH"};

// Returns the value of one of those variables without the folders that it has in the bare link too.
std::string without_folders_of_gcc(const char* name, std::string_view bare_link) {
  const Strings folders_of_gcc =
      split(text_after(bare_link, fmt::format("\n{}=", name), "\n"), folder_separator);
  Strings folders = folders_in_variable(name);
  std::erase_if(folders, [&](const std::string& folder) { return is_one_of(folder, folders_of_gcc); });
  return join(folders, folder_separator);
}

// ---- The line behind a link ----

// The marker is a library, because gfortran adds its own libraries only to a line with a file or a library.
constexpr std::string_view marker = "-lthe-inputs-of-gpu-ld";

// Returns what `gcc -###` prints for the bare link, which is gcc's variables and its commands. `unset` names
// more variables that gcc must not inherit.
std::string describe_bare_link(const Strings& options, const Strings& unset) {
  Command question{.program = path_of_gcc(),
                   .argv = {variable("COLLECT_GCC")},
                   .unset = {folder_variables.begin(), folder_variables.end()},
                   .reads_response_files = true};
  append(question.unset, unset);
  append(question.argv, options);
  append(question.argv, {"-###", std::string(marker)});
  return run_command(question).errors;
}

// Returns the arguments of the last command with the marker. A command starts on a line that is indented by a
// space. It need not end with that line, since a word may hold a line break, so it is taken to end where gcc
// prints COLLECT_GCC_OPTIONS again.
Strings linker_arguments_in(std::string_view bare_link) {
  const std::size_t marker_at = bare_link.rfind(marker);
  if (marker_at == std::string_view::npos) return {};
  const std::size_t start = bare_link.rfind("\n ", marker_at);
  if (start == std::string_view::npos) return {};
  const std::size_t end = bare_link.find("\nCOLLECT_GCC_OPTIONS=", marker_at);
  const Strings command = split_response_file(bare_link.substr(start, end - start));
  return {command.begin() + 1, command.end()};
}

// The user's LIBRARY_PATH adds -L options, and may lead to the start files by another path. So two words are
// compared without their folders, and some options are not compared at all.
bool is_same_word(const std::string& a, const std::string& b) { return file_name_of(a) == file_name_of(b); }
bool is_not_compared(const std::string& word) { return starts_with_any(word, {"-L", "-plugin-opt="}); }

// Returns `actual` without the words that gcc puts before the user's, which are `bare_head` in the bare link.
// Returns nothing if `actual` does not start with those.
std::optional<std::span<const std::string>> without_head_of_gcc(std::span<const std::string> actual,
                                                                std::span<const std::string> bare_head) {
  for (const std::string& expected : bare_head) {
    if (is_not_compared(expected)) continue;
    while (!actual.empty() && is_not_compared(actual.front())) actual = actual.subspan(1);
    if (actual.empty() || !is_same_word(actual.front(), expected)) return std::nullopt;
    actual = actual.subspan(1);
  }
  return actual;
}

// Returns `actual` without its leading -L options that gcc has made, for its own folders or LIBRARY_PATH's.
std::span<const std::string> without_folder_options_of_gcc(std::span<const std::string> actual,
                                                           const Strings& bare) {
  constexpr std::string_view option = "-L";
  const Strings library_path = folders_in_variable("LIBRARY_PATH");
  while (!actual.empty() && actual.front().starts_with(option)) {
    const std::string folder = actual.front().substr(option.size()) + "/";
    if (!is_one_of(actual.front(), bare) && !is_one_of(folder, library_path)) break;
    actual = actual.subspan(1);
  }
  return actual;
}

// Returns `actual` without the words that gcc puts after the user's, which are `bare_tail` in the bare link.
//
// The two need not match in full, because g++ moves a -lc of the user's among its own libraries. Those of
// gcc's libraries that are left then count as the user's, and do no harm by being named twice. An object such
// as crtend.o would, so nothing is returned if one of those is unmatched.
std::optional<std::span<const std::string>> without_tail_of_gcc(std::span<const std::string> actual,
                                                                std::span<const std::string> bare_tail) {
  while (!actual.empty() && !bare_tail.empty() && is_same_word(actual.back(), bare_tail.back())) {
    actual = actual.first(actual.size() - 1);
    bare_tail = bare_tail.first(bare_tail.size() - 1);
  }
  for (const std::string& unmatched : bare_tail) {
    if (unmatched.ends_with(".o")) return std::nullopt;
  }
  return actual;
}

// Returns the part of the linker's `actual` arguments that stands where the `bare` ones have the marker.
// Returns nothing if the two differ in more than that.
std::optional<std::span<const std::string>> users_part_of(const Strings& actual, const Strings& bare) {
  const auto marker_at = std::ranges::find(bare, marker);
  if (marker_at == bare.end()) return std::nullopt;
  const auto rest = without_head_of_gcc(actual, {bare.begin(), marker_at});
  if (!rest) return std::nullopt;
  return without_tail_of_gcc(without_folder_options_of_gcc(*rest, bare), {marker_at + 1, bare.end()});
}

void recover_link(const Strings& linker_arguments, RecoveredLine& recovered) {
  Strings line = options_of_gcc();
  // g++ leaves this option out of COLLECT_GCC_OPTIONS, so it is known only by its effect.
  const Strings static_cxx_library = {"-Bstatic", "-lstdc++", "-Bdynamic"};
  if (!std::ranges::search(linker_arguments, static_cxx_library).empty())
    line.emplace_back("-static-libstdc++");

  Strings unset;
  if (recovered.variables_without_gcc.contains(prefix_variable)) unset.emplace_back(prefix_variable);
  const std::string bare_link = describe_bare_link(line, unset);
  const auto users_words = users_part_of(linker_arguments, linker_arguments_in(bare_link));
  if (!users_words) {
    recovered.is_unrecognised_link = true;
    return;
  }

  for (const char* name : folder_variables) {
    recovered.variables_without_gcc[name] = without_folders_of_gcc(name, bare_link);
  }
  // gcc does not know .cu files, and hands them to the linker. They become inputs again, which we compile.
  for (const std::string& word : *users_words) {
    const bool is_source = is_cuda_source(word) && is_file(word);
    if (!is_source) line.emplace_back("-Xlinker");
    line.push_back(word);
  }
  recovered.arguments = std::move(line);
}

// ---- The line behind a compile ----

// Whether to take this kind of argument from the compiler's command, and not from COLLECT_GCC_OPTIONS. The
// contents of -Wp, and the names that gcc has chosen for side files, are only in the command.
bool is_taken_from_command(const Argument& argument) {
  using enum Effect;
  return is_one_of(argument.effect,
                   {output, preprocess, list_dependencies, list_user_dependencies, write_dependencies,
                    write_user_dependencies, dependency_file, dependency_target, quoted_dependency_target,
                    phony_dependencies, forced_include, forced_macros, side_file_name}) ||
         starts_with_any(argument.words.front(), {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter"});
}

// All other flags are taken as the user typed them, because the command also holds this gcc's defaults, which
// nvcc's host compiler may not know.
std::vector<Argument> typed_flags_for_compiler() {
  Arguments typed;
  read_gcc_words(options_of_gcc(), typed);
  std::vector<Argument> flags;
  for (Argument& argument : typed.for_host) {
    const bool is_for_compiler =
        argument.is_compiler_flag() || argument.writes_side_file() ||
        is_one_of(argument.effect, {Effect::preprocessed_form, Effect::check_syntax});
    if (is_for_compiler && !is_taken_from_command(argument)) flags.push_back(std::move(argument));
  }
  return flags;
}

// Returns an empty line unless the compiler is given a CUDA source.
Strings recover_compile(const Strings& compiler_arguments) {
  const std::vector<Argument> in_command = read_preprocessor_words(compiler_arguments);
  std::vector<Argument> flags = typed_flags_for_compiler();
  std::string source;
  for (const Argument& argument : in_command) {
    if (argument.effect == Effect::input && is_cuda_source(argument.value)) {
      source = argument.value;
    } else if (is_taken_from_command(argument)) {
      flags.push_back(argument);
    }
  }

  // nvcc has the host compiler preprocess its sources, and that command must run unchanged.
  const bool is_run_by_nvcc = is_one_of("__CUDACC__", compiler_arguments);
  if (source.empty() || is_run_by_nvcc) return {};
  if (std::ranges::find(flags, Effect::save_temps, &Argument::effect) != flags.end()) {
    throw Error(fmt::format("-save-temps cannot be used with {} under -wrapper", source),
                {"gcc would compile the preprocessed text as C; use --gpu-keep=DIR to see nvcc's files"});
  }

  Strings line;
  for (const Argument& argument : flags) append(line, argument.words);
  // gcc expects assembly from its compiler proper.
  append(line, {"-S", "-x", "cu", source});
  return line;
}

}  // namespace

RecoveredLine recover_line(const Command& wrapped) {
  RecoveredLine recovered;
  if (!is_linker(wrapped) && !is_compiler_proper(wrapped)) return recovered;
  if (gcc_has_set_prefix_variable()) recovered.variables_without_gcc[prefix_variable] = "";

  const Strings arguments = ResponseFileExpander().expand({wrapped.argv.begin() + 1, wrapped.argv.end()});
  if (is_linker(wrapped)) {
    recover_link(arguments, recovered);
  } else {
    recovered.arguments = recover_compile(arguments);
  }
  return recovered;
}

void remove_own_wrapper_option(Command& wrapped) {
  if (!is_compiler_proper(wrapped)) return;
  const auto is_own_wrapper = [](const std::string& option, const std::string& value) {
    return option == "-wrapper" && is_own_name(value.substr(0, value.find(',')));
  };
  for (;;) {
    const auto option = std::ranges::adjacent_find(wrapped.argv, is_own_wrapper);
    if (option == wrapped.argv.end()) return;
    wrapped.argv.erase(option, option + 2);
  }
}

bool is_compiler_proper(const Command& wrapped) {
  return is_one_of(file_name_of(wrapped.program), {"cc1", "cc1plus", "f951"});
}

}  // namespace gpu_ld
