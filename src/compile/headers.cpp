#include "gpu_ld/compile/headers.hpp"

#include "gpu_ld/cli/wrapper.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

bool reads_headers(const Request& request) {
  if (request.wrapped) return is_compiler_proper(*request.wrapped) && !request.has_cuda_sources();
  return std::ranges::any_of(request.link.words, [](const LinkerWord& word) {
    return is_one_of(word.language, {Language::c, Language::cxx, Language::fortran, Language::header});
  });
}

}  // namespace

Request with_toolkit_headers(Request request, Answers& answers) {
  if (!(request.options.headers || request.has_wrapper || request.rules.expects_toolkit) ||
      !reads_headers(request))
    return request;
  const ToolkitRequest wanted{request.options.toolkit, this_machine()};
  // A wrapper is also at work where no source needs CUDA, and so is a line that was written for nvcc.
  const auto toolkit = request.options.headers ? require_toolkit(wanted, answers, "--gpu-headers was given")
                                               : find_toolkit(wanted, answers);
  if (!toolkit || toolkit->include.empty()) return request;
  request.has_toolkit_headers = true;
  if (is_folder(request.options.cache)) answers.save();
  // From CUDA 13 on, Thrust and libcu++ have a folder of their own.
  for (const std::string& folder : {toolkit->include, path_join(toolkit->include, "cccl")}) {
    // To name the C library's folder would move it, and break the C++ library's #include_next.
    if (!is_folder(folder) || is_same_file(folder, "/usr/include")) continue;
    const Strings words = {"-isystem", folder};
    request.arguments.push_back({words, Effect::none, folder});
    if (request.unexpanded) append(*request.unexpanded, words);
    if (request.wrapped) append(request.wrapped->argv, words);
  }
  return request;
}

}  // namespace gpu_ld
