#include "gpu_ld/modes/own_commands.hpp"

#include <cstdio>

#include "gpu_ld/builds/any_build.hpp"
#include "gpu_ld/cache/cache.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/report/doctor.hpp"
#include "gpu_ld/report/facts.hpp"
#include "gpu_ld/report/inspect.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

// A command that is not there ends with the status that a shell would give.
Ending run_build(const Strings& command, const Options& options, Answers& answers) {
  if (const auto build = prepare_build(command, options, answers)) return *build;
  log::error({fmt::format("--gpu-run cannot find the command {}", command.front())});
  return 127;
}

}  // namespace

std::optional<Ending> run_own_command(const Call& call, const Request& request, Workspace& workspace,
                                      Answers& answers) {
  const Options& options = request.options;
  if (options.run) return run_build(call.command, options, answers);
  if (options.inspect) return inspect(request, answers);
  if (options.doctor) return doctor(request, workspace);
  if (options.print) log::print(fact_for(options, answers));
  if (options.cache_clear) Cache(options.cache, options.cache_size).clear();
  if (options.cache_stats) log::print(cache_statistics(options));
  if (options.help) log::print(help_text());
  if (options.version) log::print(version_text());
  if (options.print || options.cache_clear || options.cache_stats || options.help || options.version)
    return 0;
  return std::nullopt;
}

int print_both_versions(const Context& context) {
  const int status =
      run_command(context.host.command(context.request.plain_arguments()), Capture::nothing).status;
  // As for gcc, it is no error if nobody can read the text.
  static_cast<void>(std::fputs(version_text().c_str(), stdout));
  return status;
}

}  // namespace gpu_ld
