#include "gpu_ld/toolchain/real_nvcc.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {

Command find_real_nvcc(const std::string& program, const Options& options, Answers& answers) {
  for (const std::string& name : {has_folder(program) ? program : "nvcc", std::string("nvcc")}) {
    if (auto found = options.toolkit.empty() ? command_for_program(name) : std::nullopt)
      return std::move(*found);
  }
  const Toolkit toolkit =
      require_toolkit({options.toolkit, this_machine()}, answers, "gpu-nvcc needs the real nvcc");
  if (is_folder(options.cache)) answers.save();
  return command_for_program(toolkit.nvcc()).value();
}

}  // namespace gpu_ld
