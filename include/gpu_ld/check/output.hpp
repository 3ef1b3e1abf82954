// What the linker made, read back. The plan is only a prediction: a linker may take a member that we did not
// foresee, drop offloaded code or fold two kernels, and exit 0. Every link with CUDA code within reach ends
// here, and so does `--gpu-inspect`, which has no plan and so expects nothing.
#pragma once

#include <functional>

#include "gpu_ld/cache/answers.hpp"
#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/check/runtimes.hpp"

namespace gpu_ld {

// What the inputs tell, and the output may not.
struct Expectations {
  bool may_await_device_link = false;
  bool may_export_dropped_kernels = false;  // Else to export a kernel counts as launching it.
  std::string unforeseen_sources = {};      // If the plan took no CUDA code: where some may yet come from.
  std::optional<Message> if_not_offloaded = {};  // Set if the host compiler is to make GPU code in the link.
  std::vector<LinkedFile> libraries = {};
  std::function<std::string(std::string_view id)> file_of_module = {};
  std::function<Strings()> used_by_host = {};             // As `cuda::Content::used_by_host`.
  std::function<bool(const std::string&)> is_named = {};  // Whether an object refers to a host symbol.
  bool has_no_gaps = false;                               // The inputs prove it.
  // Finding gaps means unpacking all device code, so the result is remembered, under `key` if that stands for
  // all the device code that the link takes.
  Answers* answers = nullptr;
  std::string key = {};
};

std::vector<Message> check_output(const LinkedFile& output, const Expectations& expected);

}  // namespace gpu_ld
