#include "gpu_ld/report/facts.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/overlay.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

std::string library_folder(const Toolkit& toolkit) {
  for (const char* name : {"libcudart.so*", "libcudart_static.a"}) {
    if (const auto path = toolkit.find_library(name)) return parent_of(*path);
  }
  throw Error(fmt::format("{} has no CUDA runtime", toolkit.name()),
              {"install it: nvidia-cuda-runtime for pip, cuda-cudart-dev for conda"});
}

std::string targets(const Toolkit& toolkit) {
  const Architectures gpus = installed_architectures(toolkit);
  if (gpus.empty()) throw Error("this machine has no GPU, or no driver, so there are no targets to print");
  return join(names_of(gpus), ",");
}

std::string look_up(Fact fact, const Toolkit& toolkit) {
  switch (fact) {
    case Fact::root: return toolkit.root;
    case Fact::include: return toolkit.include;
    case Fact::libdir: return library_folder(toolkit);
    case Fact::nvcc: return toolkit.nvcc();
    case Fact::overlay: return make_overlay(toolkit);
    case Fact::targets: break;
  }
  return targets(toolkit);
}

}  // namespace

std::string fact_for(const Options& options, Answers& answers) {
  const Toolkit toolkit =
      require_toolkit({options.toolkit, this_machine()}, answers, "--gpu-print was given");
  return look_up(options.print.value(), toolkit) + "\n";
}

}  // namespace gpu_ld
