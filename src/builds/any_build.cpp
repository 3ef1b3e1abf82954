#include "gpu_ld/builds/any_build.hpp"

#include <array>

#include "gpu_ld/cli/call.hpp"
#include "gpu_ld/cli/gpu_nvcc.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/overlay.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

// Passes our options to every gpu-ld in the build, through the variables that stand for them.
void hand_down_options(const Options& options) {
  for (const GivenOption& option : options.given) {
    const std::string name = option.text.substr(0, option.text.find('='));
    if (name == "--gpu-run") continue;
    const std::string variable_name = variable_of_option(name);
    if (variable_name.empty()) {
      throw Error(fmt::format("{} cannot be given to a whole build, since it has no variable", name),
                  {"--gpu-explain-to=FILE keeps the plan of each of its compiles and links"});
    }
    const bool has_value = name != option.text;
    set_variable(variable_name.c_str(), has_value ? option.text.substr(name.size() + 1) : "1");
  }
  // The build may change its working folder, so paths must be absolute.
  for (const auto& [name, path] : {std::pair{"GPU_LD_TOOLKIT", options.toolkit},
                                   {"GPU_LD_CACHE", options.cache},
                                   {"GPU_LD_EXPLAIN_TO", options.explain_to}}) {
    if (!variable(name).empty() && !path.empty()) set_variable(name, absolute_path(path));
  }
}

void put_first_on_path(const std::string& folder) {
  if (contains(folder, folder_separator)) {
    throw Error(fmt::format("{} cannot be put on PATH, since its name has a colon", folder),
                {"name another place with XDG_DATA_HOME"});
  }
  const std::string path = variable("PATH").empty() ? "/usr/bin:/bin" : variable("PATH");
  if (folders_in_list(path).front() != folder)
    set_variable("PATH", fmt::format("{}{}{}", folder, folder_separator, path));
}

// How a build finds its compiler for one language.
struct CompilerRole {
  const char* variable;       // The build reads the compiler from this variable.
  const char* usual_name;     // The overlay has gpu-ld under this name.
  const char* our_name;       // This is gpu-ld's own name for the language.
  const char* host_variable;  // gpu-ld reads its host compiler from this variable.
};

constexpr std::array<CompilerRole, 3> compiler_roles = {{
    {.variable = "CC", .usual_name = "gcc", .our_name = "gpu-cc", .host_variable = "GPU_LD_HOST"},
    {.variable = "CXX", .usual_name = "g++", .our_name = "gpu-c++", .host_variable = "GPU_LD_HOST_CXX"},
    {.variable = "FC", .usual_name = "gfortran", .our_name = "gpu-fc", .host_variable = "GPU_LD_HOST_FC"},
}};

// Makes the role's variable name gpu-ld. A compiler that the user has chosen there stays the one that
// compiles: CC="clang -O2" becomes CC="gpu-cc -O2" with GPU_LD_HOST=/usr/bin/clang.
void stand_in_for_compiler(const CompilerRole& role, const std::string& overlay_bin) {
  Strings words = command_in_variable(role.variable);
  if (words.empty()) {
    const std::string path = path_join(overlay_bin, role.usual_name);
    // Builds cut these variables at spaces. If the path is not plain, the bare name leads to the same file.
    if (is_file(path)) set_variable(role.variable, is_plain_word(path) ? path : role.usual_name);
    return;
  }
  const auto program = first_on_path(words.front());
  if (!program || is_ourselves(*program) || !is_named_like_a_compiler(words.front())) return;
  if (variable(role.host_variable).empty()) set_variable(role.host_variable, absolute_path(*program));
  words.front() = role.our_name;
  set_variable(role.variable, to_shell(words));
}

// Makes the variable name the overlay's nvcc. Any other words in it, such as flags, stay.
void stand_in_for_nvcc(const char* variable_name, const std::string& overlay_nvcc) {
  Strings words = command_in_variable(variable_name);
  if (words.size() <= 1) {
    set_variable(variable_name, overlay_nvcc);
    return;
  }
  const auto nvcc = std::ranges::find_if(words, [](const std::string& word) { return is_nvccs_name(word); });
  if (nvcc != words.end()) *nvcc = overlay_nvcc;
  set_variable(variable_name, to_shell(words));
}

}  // namespace

std::optional<Command> prepare_build(const Strings& command, const Options& options, Answers& answers) {
  hand_down_options(options);
  const ToolkitRequest wanted{.folder = options.toolkit, .machine = this_machine()};
  const std::string overlay = make_overlay(require_toolkit(wanted, answers, "--gpu-run was given"));
  const std::string bin = path_join(overlay, "bin");
  put_first_on_path(bin);

  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"}) set_variable(name, overlay);
  for (const char* name : {"CUDACXX", "NVCC"}) stand_in_for_nvcc(name, path_join(bin, "nvcc"));
  for (const CompilerRole& role : compiler_roles) stand_in_for_compiler(role, bin);

  const auto program = first_on_path(command.front());
  if (!program) return std::nullopt;
  return Command{.program = *program, .argv = command};
}

}  // namespace gpu_ld
