// Interruptions. While we own a child or a temporary file, a fatal signal only sets a flag. The next wait
// turns it into an Error, destructors clean up, and `main` then dies of the same signal.
#pragma once

#include <chrono>

namespace gpu_ld::signals {

// Call this before creating anything that would need cleaning up. A signal that we were told to ignore, as
// under nohup, stays ignored.
void defer_interruptions();

void throw_if_interrupted();

// Lets signals kill us again. If one was deferred, we die of it now.
void stop_deferring();

// Ends this process with the signal that ended a child, so that our caller sees the same death.
void die_of(int signal);

// Sleeps until a child ends, a signal comes, `descriptor` (if not -1) can be read, or the time is up.
void wait_for_event(std::chrono::milliseconds most, int descriptor = -1);

}  // namespace gpu_ld::signals
