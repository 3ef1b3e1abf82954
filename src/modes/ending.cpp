#include "gpu_ld/modes/ending.hpp"

#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/signals.hpp"

namespace gpu_ld {

int end_with(const Ending& ending) {
  if (const Command* command = std::get_if<Command>(&ending)) exec(*command);
  signals::stop_deferring();
  if (const int* status = std::get_if<int>(&ending)) return *status;

  const Finished& compiler = std::get<Finished>(ending);
  log::relay(compiler.errors);
  if (compiler.signal != 0) signals::die_of(compiler.signal);
  return compiler.status;
}

int end_with_error(const Message& message) {
  log::progress("");          // This clears the progress line.
  signals::stop_deferring();  // If the cause was a signal, we die of it here.
  log::error(message);
  return 1;
}

int status_after(const Ending& ending) {
  if (const Command* command = std::get_if<Command>(&ending))
    return run_command(*command, Capture::nothing).status;
  if (const Finished* finished = std::get_if<Finished>(&ending)) return finished->status;
  return std::get<int>(ending);
}

}  // namespace gpu_ld
