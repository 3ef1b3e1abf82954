#include "gpu_ld/modes/host_setup.hpp"

#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

// From this version on, gcc reads a backslash in a response file as a shell does.
constexpr unsigned first_gcc_with_shell_escaping = 15;

bool is_gcc_or_clang(const std::string& program, const Options& options) try {
  const Host host = find_host(program, options.host);
  const Request empty_request;
  Workspace workspace;
  Answers answers(options.cache);
  const Probes probes(empty_request, host, workspace, answers);
  return probes.host_is_gcc() || probes.host_is_clang();
} catch (const Error&) {
  return true;  // There is no such compiler, but nvcc's -ccbin may yet name one.
}

}  // namespace

Request read_request(const Call& call, Escaping escaping) {
  return parse(call, escaping, [&](const Options& own) { return is_gcc_or_clang(call.program, own); });
}

Host choose_host(Request& request) {
  std::string& named = request.options.host;
  // A project may well pass `-ccbin gpu-c++`. That names no real compiler, so the usual one is taken.
  if (request.nvcc_options && leads_back_to_us(named)) named.clear();
  if (named.empty() && runs_on_windows && request.links_haskell())
    named = compiler_of_ghc(request.link.driver_folders);
  return find_host(request.program, named, request.target_flags());
}

Request as_host_reads_it(Request request, const Call& call, Workspace& workspace, Answers& answers) {
  if (!request.escaping_matters) return request;
  const Host host = find_host(request.program, request.options.host);
  const Probes probes(request, host, workspace, answers);
  const bool escapes_as_shell =
      probes.host_version() >= first_gcc_with_shell_escaping && !probes.host_is_clang();
  if (!escapes_as_shell) return request;

  Request reread = read_request(call, Escaping::shell);
  // These two were settled after the first reading, and the line alone does not give them.
  reread.underlying_nvcc = std::move(request.underlying_nvcc);
  reread.options.host = std::move(request.options.host);
  return reread;
}

}  // namespace gpu_ld
