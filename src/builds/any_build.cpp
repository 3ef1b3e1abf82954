#include "gpu_ld/builds/any_build.hpp"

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

// Every gpu-ld in the build gets them from its variables, in whichever folder it runs.
void hand_down_options(const Options& options) {
  for (const GivenOption& option : options.given) {
    const std::string name = option.text.substr(0, option.text.find('='));
    if (name == "--gpu-run") continue;
    const std::string variable_name = variable_of_option(name);
    if (variable_name.empty()) {
      throw Error(fmt::format("{} cannot be given to a whole build, since it has no variable", name),
                  {"--gpu-explain-to=FILE keeps the plan of each of its compiles and links"});
    }
    set_variable(variable_name.c_str(), name == option.text ? "1" : option.text.substr(name.size() + 1));
  }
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

struct CompilerRole {
  const char* variable;
  const char* usual_name;
  const char* our_name;
  const char* host_variable;
};

// A compiler that the user has chosen stays the one that compiles, with gpu-ld in front of it.
void stand_in_for_compiler(const CompilerRole& role, const std::string& bin) {
  const Strings chosen = command_in_variable(role.variable);
  if (chosen.empty()) {
    const std::string usual = path_join(bin, role.usual_name);
    // Builds cut these variables at spaces, and the bare name leads to the same file.
    if (is_file(usual)) set_variable(role.variable, is_plain_word(usual) ? usual : role.usual_name);
    return;
  }
  const auto program = first_on_path(chosen.front());
  if (!program || is_ourselves(*program) || !is_named_like_a_compiler(chosen.front())) return;
  if (variable(role.host_variable).empty()) set_variable(role.host_variable, absolute_path(*program));
  Strings words = chosen;
  words.front() = role.our_name;
  set_variable(role.variable, to_shell(words));
}

// What follows nvcc's name in the variable stays.
void stand_in_for_nvcc(const char* name, const std::string& nvcc) {
  Strings words = command_in_variable(name);
  const auto place = std::ranges::find_if(words, [](const std::string& word) { return is_nvccs_name(word); });
  if (place != words.end()) *place = nvcc;
  set_variable(name, words.size() > 1 ? to_shell(words) : nvcc);
}

}  // namespace

std::optional<Command> prepare_build(const Strings& command, const Options& options, Answers& answers) {
  hand_down_options(options);
  const std::string overlay = make_overlay(require_toolkit(
      {.folder = options.toolkit, .machine = this_machine()}, answers, "--gpu-run was given"));
  const std::string bin = path_join(overlay, "bin");
  put_first_on_path(bin);

  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"}) set_variable(name, overlay);
  for (const char* name : {"CUDACXX", "NVCC"}) stand_in_for_nvcc(name, path_join(bin, "nvcc"));
  stand_in_for_compiler(
      {.variable = "CC", .usual_name = "gcc", .our_name = "gpu-cc", .host_variable = "GPU_LD_HOST"}, bin);
  stand_in_for_compiler(
      {.variable = "CXX", .usual_name = "g++", .our_name = "gpu-c++", .host_variable = "GPU_LD_HOST_CXX"},
      bin);
  stand_in_for_compiler(
      {.variable = "FC", .usual_name = "gfortran", .our_name = "gpu-fc", .host_variable = "GPU_LD_HOST_FC"},
      bin);

  const auto program = first_on_path(command.front());
  if (!program) return std::nullopt;
  return Command{.program = *program, .argv = command};
}

}  // namespace gpu_ld
