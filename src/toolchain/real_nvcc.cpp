#include "gpu_ld/toolchain/real_nvcc.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {

Command find_real_nvcc(const std::string& program, const Options& options, Answers& answers) {
  if (options.toolkit.empty()) {
    if (has_folder(program)) {
      if (auto named = command_for_program(program)) return std::move(*named);
    }
    if (auto on_path = command_for_program("nvcc")) return std::move(*on_path);
  }
  const Toolkit toolkit = require_toolkit({.folder = options.toolkit, .machine = this_machine()}, answers,
                                          "gpu-nvcc needs the real nvcc");
  if (is_folder(options.cache)) answers.save();
  return command_for_program(toolkit.nvcc()).value();
}

}  // namespace gpu_ld
