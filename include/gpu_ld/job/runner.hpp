// The one place where children start: the steps of a plan, and the trials that come before one.
#pragma once

#include "gpu_ld/job/job.hpp"

namespace gpu_ld {

// One for each step. A step that was not started, or was ended, has none.
using Results = std::vector<std::optional<Finished>>;

// Runs at most `most` steps at once, and no more than make's jobserver allows. With neither, it runs one for
// each core. Steps with threads share that many cores. The first failure ends the others.
Results run_job(const Job& job, Capture capture, std::size_t most = 0);

// Runs a command to its end, with no progress shown.
Finished run_command(const Command& command, Capture capture = Capture::everything);

// The same `in_private`, in a temporary folder that is gone afterwards.
Finished run_trial(const Command& command);

// Several short ones at once, each to its end.
std::vector<Finished> run_trials(const std::vector<Command>& commands);

}  // namespace gpu_ld
