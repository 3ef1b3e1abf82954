#include "gpu_ld/compile/headers.hpp"

#include "gpu_ld/cli/wrapper.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

// Whether the host compiler will read a source that can include headers. nvcc finds its own.
bool reads_headers(const Request& request) {
  if (request.wrapped) return is_compiler_proper(*request.wrapped) && !request.has_cuda_sources();
  return std::ranges::any_of(request.link.words, [](const LinkerWord& word) {
    return is_one_of(word.language, {Language::c, Language::cxx, Language::fortran, Language::header});
  });
}

std::optional<Toolkit> toolkit_for_headers(const Request& request, Answers& answers) {
  const ToolkitRequest wanted{.folder = request.options.toolkit, .machine = this_machine()};
  if (request.options.headers) return require_toolkit(wanted, answers, "--gpu-headers was given");
  // -wrapper and nvcc's options also stand on lines that need no CUDA, so those may do without a toolkit.
  return find_toolkit(wanted, answers);
}

// The request has up to three forms of the host compiler's line, and any of them may be the one that runs.
void add_system_include_folder(Request& request, const std::string& folder) {
  const Strings words = {"-isystem", folder};
  request.arguments.push_back({.words = words, .value = folder});
  if (request.unexpanded) append(*request.unexpanded, words);
  if (request.wrapped) append(request.wrapped->argv, words);
}

}  // namespace

Request with_toolkit_headers(Request request, Answers& answers) {
  const bool wants_headers = request.options.headers || request.has_wrapper || request.rules.expects_toolkit;
  if (!wants_headers || !reads_headers(request)) return request;
  const std::optional<Toolkit> toolkit = toolkit_for_headers(request, answers);
  if (!toolkit || toolkit->include.empty()) return request;

  request.has_toolkit_headers = true;
  // The line may have nothing to do with CUDA, so it does not create the cache folder.
  if (is_folder(request.options.cache)) answers.save();
  // From CUDA 13 on, Thrust and libcu++ have a folder of their own.
  for (const std::string& folder : {toolkit->include, path_join(toolkit->include, "cccl")}) {
    // To name the C library's folder would move it in the search order, and so break the C++ library's
    // #include_next.
    if (is_folder(folder) && !is_same_file(folder, "/usr/include"))
      add_system_include_folder(request, folder);
  }
  return request;
}

}  // namespace gpu_ld
