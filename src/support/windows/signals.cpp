// Windows reports Ctrl-C, Ctrl-Break and the closing of the console by calling a handler on a new thread.
#include "gpu_ld/support/signals.hpp"

#include <atomic>

#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {
namespace {

std::atomic<bool> was_interrupted = false;
bool is_deferring = false;
std::vector<Descriptor> jobs;  // The job objects that `end_on_interruption` was given.

// The event that `wait_for_event` waits for.
HANDLE event() {
  static const HANDLE created = CreateEventA(nullptr, FALSE, FALSE, nullptr);
  return created;
}

BOOL WINAPI on_interruption(DWORD kind) {
  was_interrupted = true;
  wake_up();
  // When the console closes, the process ends as soon as this handler returns. Sleeping gives the main thread
  // time to clean up.
  if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

void end_remaining_jobs() {
  for (const Descriptor& job : jobs) TerminateJobObject(handle_of(job), 1);
}

}  // namespace

void end_on_interruption(Descriptor job) { jobs.push_back(std::move(job)); }

void wake_up() { SetEvent(event()); }

namespace signals {

void defer_interruptions() {
  if (is_deferring) return;
  is_deferring = true;
  SetConsoleCtrlHandler(on_interruption, TRUE);
}

void throw_if_interrupted() {
  if (!was_interrupted) return;
  end_remaining_jobs();
  throw Error("interrupted");
}

void stop_deferring() {
  if (was_interrupted) {
    end_remaining_jobs();
    // By this status a shell knows to stop its script too.
    die_of(static_cast<int>(STATUS_CONTROL_C_EXIT));
  }
  if (!is_deferring) return;
  is_deferring = false;
  SetConsoleCtrlHandler(on_interruption, FALSE);
}

void die_of(int signal) { std::exit(signal); }

// A descriptor can only be the jobserver's semaphore. To wait for that would be to take a token, so we return
// soon and let the caller ask again.
void wait_for_event(std::chrono::milliseconds most, int descriptor) {
  constexpr DWORD milliseconds_between_polls = 20;
  WaitForSingleObject(event(),
                      descriptor >= 0 ? milliseconds_between_polls : static_cast<DWORD>(most.count()));
}

}  // namespace signals
}  // namespace gpu_ld
