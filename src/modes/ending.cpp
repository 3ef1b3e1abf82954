#include "gpu_ld/modes/ending.hpp"

#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/signals.hpp"

namespace gpu_ld {

int end_with(const Ending& ending) {
  if (const Command* command = std::get_if<Command>(&ending)) exec(*command);
  signals::stop_deferring();
  const Finished* host = std::get_if<Finished>(&ending);
  if (host == nullptr) return std::get<int>(ending);
  log::relay(host->errors);
  if (host->signal != 0) signals::die_of(host->signal);
  return host->status;
}

int end_with_error(const Message& message) {
  log::progress("");
  signals::stop_deferring();  // If the cause was a signal, we die of it here.
  log::error(message);
  return 1;
}

int status_after(const Ending& ending) {
  if (const Command* command = std::get_if<Command>(&ending))
    return run_command(*command, Capture::nothing).status;
  const Finished* finished = std::get_if<Finished>(&ending);
  return finished != nullptr ? finished->status : std::get<int>(ending);
}

}  // namespace gpu_ld
