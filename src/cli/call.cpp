#include "gpu_ld/cli/call.hpp"

#include "gpu_ld/cli/comma_options.hpp"
#include "gpu_ld/cli/gpu_nvcc.hpp"
#include "gpu_ld/cli/wrapper.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

// The file that a shell would run for this word. An input of the link is none, whatever its mode.
std::optional<std::string> program_named(const std::string& word) {
  if (starts_with_any(word, {"-", "@"}) || contains(file_name_of(word), ".so")) return std::nullopt;
  if (!has_folder(word)) return is_file(word) && !is_executable(word) ? std::nullopt : first_on_path(word);
  const auto file = is_file(word) && is_executable(word) ? MappedFile::open(word) : std::nullopt;
  if (!file) return std::nullopt;
  const bool is_program = file->bytes().starts_with("#!") ||
                          (runs_on_windows && coff::is_image(file->bytes())) ||
                          (elf::is_supported(file->bytes()) && !elf::File(file->bytes()).is_object());
  return is_program ? std::optional(word) : std::nullopt;
}

bool is_script_by_path(const std::string& word) {
  return has_folder(word) && MappedFile::require(word).bytes().starts_with("#!");
}

// gcc gives its wrapper the options that follow that one's name, and then the command to run.
std::optional<Call> call_behind_gcc(std::span<const std::string> arguments) {
  const std::size_t length = wrapper_options_length(arguments);
  const std::span<const std::string> command = arguments.subspan(length);
  if (command.empty() || is_named_like_a_compiler(command.front())) return std::nullopt;
  const auto path = program_named(command.front());
  if (!path) return std::nullopt;

  Command wrapped{*path, {command.begin(), command.end()}};
  Strings line = {"-wrapper", "gpu-ld," + join(arguments.first(length), ",")};
  append(line, line_behind(wrapped));
  return Call{
      .form = Call::Form::wrapper, .program = variable("COLLECT_GCC"), .arguments = line, .wrapped = wrapped};
}

}  // namespace

// Being executable is not enough: `gpu-ld test main.c`, with its -o forgotten, must run no program `test`.
// Targets and versions stand apart from the name, as in aarch64-linux-gnu-g++-12 and mpicxx.openmpi.
bool is_named_like_a_compiler(const std::string& word) {
  return std::ranges::any_of(split(file_name_of(word), "-."), [](std::string_view part) {
    return is_one_of(part, {"cc", "CC", "fc", "ftn", "c99", "f77", "f95", "icc", "icx", "icpc", "icpx", "ifx",
                            "nvc", "nvcc"}) ||
           starts_with_any(part, {"gcc", "mpi"}) || contains_any(part, {"++", "clang", "flang", "fortran"});
  });
}

bool is_own_name(std::string_view program) {
  return is_one_of(program_name(program), {"gpu-ld", "gpu-cc", "gpu-c++", "gpu-fc", "gpu-nvcc"});
}

Call read_call(const Strings& argv) {
  if (argv.empty()) return {.program = "gpu-ld"};
  Call call{.program = program_name(argv.front()),
            .called_as = argv.front(),
            .arguments = {argv.begin() + 1, argv.end()}};
  const bool is_under_gcc = !variable("COLLECT_GCC").empty();
  if (is_under_gcc && !is_nvccs_name(call.program)) {
    if (auto behind = call_behind_gcc(call.arguments)) return std::move(*behind);
  }

  // Options of ours may come first.
  std::span<const std::string> rest = call.arguments;
  Strings own;
  while (!rest.empty() && own_option_length(rest) != 0) {
    const std::span<const std::string> option = rest.first(own_option_length(rest));
    own.insert(own.end(), option.begin(), option.end());
    rest = rest.subspan(option.size());
    if (option.front() == "--gpu-run") {
      if (!rest.empty() && rest.front() == "--") rest = rest.subspan(1);
      return {.program = call.program, .arguments = own, .command = {rest.begin(), rest.end()}};
    }
  }
  if (rest.empty() || call.program != "gpu-ld" || !program_named(rest.front())) return call;
  const std::string first = rest.front();
  if (!is_named_like_a_compiler(first) && !is_script_by_path(first)) return call;
  own.insert(own.end(), rest.begin() + 1, rest.end());
  return {.form = Call::Form::launcher,
          .program = is_own_name(first) ? program_name(first) : first,
          .called_as = first,
          .arguments = own};
}

}  // namespace gpu_ld
