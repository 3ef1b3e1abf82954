// nvcc does not link as gcc does, and a line must mean what its author expects. Each difference is a rule
// here, which is set once from how gpu-ld was called. Later stages read the rules, and do not ask who the
// line was written for. For a line of gcc's, every rule is off.
#pragma once

namespace gpu_ld {

struct LinkRules {
  // ---- These hold for any line that has nvcc's options ----

  // The line counts on the toolkit's headers and libraries without naming their folders.
  bool expects_toolkit = false;
  // The line counts on the C++ library, even if it has no CUDA code.
  bool expects_cxx_library = false;
  // An archive also serves the inputs that come after it, because nvcc links all inputs in one group.
  bool searches_earlier_archives = false;

  // ---- These hold only if gpu-ld is called as nvcc ----

  // Every archive member that has a module is linked, whether anything needs it or not.
  bool takes_every_module = false;
  // Any -l library, not only NVIDIA's, is sought in the toolkit's folders before the system's.
  bool seeks_any_library_in_toolkit = false;
  // The CUDA runtime is sought in the line's -L folders before the toolkit's, because nvcc names it with -l.
  bool seeks_runtime_in_line_folders = false;
  // On a machine with no GPU, the target `native` is dropped and is no error.
  bool drops_native_without_gpu = false;
  // Device LTO is done only if -dlto asks for it, on this line or in the step that made a device link.
  bool does_lto_only_if_asked = false;
  // nvlink's exit status 255 becomes ours unchanged.
  bool keeps_status_of_nvlink = false;
};

constexpr LinkRules rules_of_nvcc_options() {
  return {.expects_toolkit = true, .expects_cxx_library = true, .searches_earlier_archives = true};
}

constexpr LinkRules rules_of_gpu_nvcc() {
  LinkRules rules = rules_of_nvcc_options();
  rules.takes_every_module = true;
  rules.seeks_any_library_in_toolkit = true;
  rules.seeks_runtime_in_line_folders = true;
  rules.drops_native_without_gpu = true;
  rules.does_lto_only_if_asked = true;
  rules.keeps_status_of_nvlink = true;
  return rules;
}

}  // namespace gpu_ld
