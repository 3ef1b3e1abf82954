#include "gpu_ld/cli/call.hpp"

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

// Being executable is not enough: `gpu-ld test main.c`, with its -o forgotten, must run no program `test`.
// Targets and versions stand apart from the name, as in aarch64-linux-gnu-g++-12 and mpicxx.openmpi.
bool is_named_like_a_compiler(const std::string& word) {
  return std::ranges::any_of(split(file_name_of(word), "-."), [](std::string_view part) {
    return is_one_of(part, {"cc", "CC", "fc", "ftn", "c99", "f77", "f95", "icc", "icx", "icpc", "icpx", "ifx",
                            "nvc", "nvcc"}) ||
           starts_with_any(part, {"gcc", "mpi"}) || contains_any(part, {"++", "clang", "flang", "fortran"});
  });
}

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

}  // namespace

bool is_own_name(std::string_view program) {
  return is_one_of(program_name(program), {"gpu-ld", "gpu-cc", "gpu-c++", "gpu-fc", "gpu-nvcc"});
}

Call read_call(const Strings& argv) {
  if (argv.empty()) return {.program = "gpu-ld"};
  Call call{.program = program_name(argv.front()), .arguments = {argv.begin() + 1, argv.end()}};
  // Options of ours may come first, as from `-wrapper gpu-ld,--explain`.
  std::span<const std::string> rest = call.arguments;
  while (!rest.empty() && own_option_length(rest) != 0) rest = rest.subspan(own_option_length(rest));
  const bool is_under_gcc = !variable("COLLECT_GCC").empty();
  if (rest.empty() || is_nvccs_name(call.program) || (!is_under_gcc && call.program != "gpu-ld")) return call;
  const std::string first = rest.front();
  const auto path = program_named(first);
  if (!path) return call;

  Strings own(call.arguments.begin(), call.arguments.end() - std::ssize(rest));
  if (is_under_gcc && !is_named_like_a_compiler(first)) {
    Command wrapped{*path, {rest.begin(), rest.end()}};
    append(own, line_behind(wrapped));
    return {Call::Form::wrapper, variable("COLLECT_GCC"), own, wrapped};
  }
  if (call.program != "gpu-ld" || !(is_named_like_a_compiler(first) || is_script_by_path(first))) return call;
  own.insert(own.end(), rest.begin() + 1, rest.end());
  return {Call::Form::launcher, is_own_name(first) ? program_name(first) : first, own};
}

}  // namespace gpu_ld
