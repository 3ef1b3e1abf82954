#include "gpu_ld/cli/call.hpp"

#include "gpu_ld/cli/comma_options.hpp"
#include "gpu_ld/cli/gpu_nvcc.hpp"
#include "gpu_ld/cli/options.hpp"
#include "gpu_ld/cli/wrapper.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

// The file that a shell would run for a word of the line.
struct NamedProgram {
  std::string path;
  bool is_script_by_path = false;  // The word has a folder, and the file starts with `#!`.
};

bool is_binary_program(Bytes bytes) {
  if (runs_on_windows && coff::is_image(bytes)) return true;
  return elf::is_supported(bytes) && !elf::File(bytes).is_object();
}

// Returns nothing if `word` is an option or an input of the link, even an input that is marked executable.
std::optional<NamedProgram> program_named(const std::string& word) {
  if (starts_with_any(word, {"-", "@"}) || contains(file_name_of(word), ".so")) return std::nullopt;

  if (!has_folder(word)) {
    const bool is_input_in_working_folder = is_file(word) && !is_executable(word);
    if (is_input_in_working_folder) return std::nullopt;
    const auto path = first_on_path(word);
    if (!path) return std::nullopt;
    return NamedProgram{.path = *path};
  }

  if (!is_file(word) || !is_executable(word)) return std::nullopt;
  const auto file = MappedFile::open(word);
  if (!file) return std::nullopt;
  const bool is_script = file->bytes().starts_with("#!");
  if (!is_script && !is_binary_program(file->bytes())) return std::nullopt;
  return NamedProgram{.path = word, .is_script_by_path = is_script};
}

// Gives this process, and so every compiler that it starts, the variables without gcc's part. Only the
// wrapped command keeps the values that gcc has set. Nothing else in this folder changes the environment.
void move_variables_of_gcc_into(Command& wrapped, const RecoveredLine& recovered) {
  for (const auto& [name, value_without_gcc] : recovered.variables_without_gcc) {
    wrapped.set[name] = variable(name.c_str());
    set_variable(name.c_str(), value_without_gcc);
  }
}

// gcc gives its wrapper the options that follow the wrapper's name, and then the command to run. So
// `gcc -wrapper gpu-ld,--gpu-verbose a.o` runs `gpu-ld --gpu-verbose /usr/lib/gcc/.../collect2 ...`.
// Returns nothing if the arguments have another shape.
std::optional<Call> read_wrapper_call(std::span<const std::string> arguments) {
  const std::span<const std::string> options = arguments.first(wrapper_options_length(arguments));
  const std::span<const std::string> command = arguments.subspan(options.size());
  if (command.empty() || is_named_like_a_compiler(command.front())) return std::nullopt;
  const auto program = program_named(command.front());
  if (!program) return std::nullopt;

  Command wrapped{.program = program->path, .argv = {command.begin(), command.end()}};
  remove_own_wrapper_option(wrapped);
  const RecoveredLine recovered = recover_line(wrapped);
  move_variables_of_gcc_into(wrapped, recovered);

  Strings line = {"-wrapper", "gpu-ld," + join(options, ",")};
  append(line, recovered.arguments);
  return Call{.form = Call::Form::wrapper,
              .is_unrecognised_link = recovered.is_unrecognised_link,
              .program = variable("COLLECT_GCC"),
              .arguments = std::move(line),
              .wrapped = std::move(wrapped)};
}

// Whether the first word after `gpu-ld` and its options is a compiler to launch. Being executable is not
// enough: `gpu-ld test main.c`, with its -o forgotten, must not run the program `test`.
bool is_compiler_to_launch(const std::string& word) {
  const auto program = program_named(word);
  return program && (is_named_like_a_compiler(word) || program->is_script_by_path);
}

bool is_bare_compiler_name(std::string_view name) {
  return is_one_of(name, {"cc", "CC", "fc", "ftn", "c99", "f77", "f95", "icc", "icx", "icpc", "icpx", "ifx",
                          "nvc", "nvcc"}) ||
         starts_with_any(name, {"gcc", "mpi"}) || contains_any(name, {"++", "clang", "flang", "fortran"});
}

}  // namespace

// A dash or a dot parts a compiler's name from its target and its version, as in aarch64-linux-gnu-g++-12 and
// mpicxx.openmpi.
bool is_named_like_a_compiler(const std::string& word) {
  return std::ranges::any_of(split(file_name_of(word), "-."), is_bare_compiler_name);
}

bool is_own_name(std::string_view program) {
  return is_one_of(program_name(program), {"gpu-ld", "gpu-cc", "gpu-c++", "gpu-fc", "gpu-nvcc"});
}

Call read_call(const Strings& argv) {
  if (argv.empty()) return {.program = "gpu-ld"};
  Call call{.program = program_name(argv.front()),
            .called_as = argv.front(),
            .arguments = {argv.begin() + 1, argv.end()}};

  // gcc sets this variable for all the programs that it runs.
  const bool is_under_gcc = !variable("COLLECT_GCC").empty();
  if (is_under_gcc && !is_nvccs_name(call.program)) {
    if (auto wrapper_call = read_wrapper_call(call.arguments)) return std::move(*wrapper_call);
  }

  // Options of ours may come before the compiler to launch. After --gpu-run, all the rest is its command.
  std::span<const std::string> rest = call.arguments;
  Strings arguments;
  while (!rest.empty()) {
    const std::span<const std::string> option = rest.first(own_option_length(rest));
    if (option.empty()) break;
    arguments.insert(arguments.end(), option.begin(), option.end());
    rest = rest.subspan(option.size());
    if (option.front() == "--gpu-run") {
      if (!rest.empty() && rest.front() == "--") rest = rest.subspan(1);
      return {.program = call.program, .arguments = arguments, .command = {rest.begin(), rest.end()}};
    }
  }

  const bool is_launcher = !rest.empty() && call.program == "gpu-ld" && is_compiler_to_launch(rest.front());
  if (!is_launcher) return call;
  const std::string& compiler = rest.front();
  arguments.insert(arguments.end(), rest.begin() + 1, rest.end());
  return {.form = Call::Form::launcher,
          .program = is_own_name(compiler) ? program_name(compiler) : compiler,
          .called_as = compiler,
          .arguments = arguments};
}

}  // namespace gpu_ld
