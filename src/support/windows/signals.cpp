// Ctrl-C and its kin arrive on a thread of their own.
#include "gpu_ld/support/signals.hpp"

#include <atomic>

#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {
namespace {

std::atomic<bool> was_interrupted = false;
bool is_deferring = false;
std::vector<Descriptor> jobs;

HANDLE event() {
  static const HANDLE created = CreateEventA(nullptr, FALSE, FALSE, nullptr);
  return created;
}

BOOL WINAPI on_interruption(DWORD kind) {
  was_interrupted = true;
  wake_up();
  // When the console closes, the process ends as soon as this returns. So it leaves time to clean up.
  if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

bool is_interrupted() {
  if (!was_interrupted) return false;
  for (const Descriptor& job : jobs) TerminateJobObject(handle_of(job), 1);
  return true;
}

}  // namespace

void end_on_interruption(Descriptor job) { jobs.push_back(std::move(job)); }

void wake_up() { SetEvent(event()); }

namespace signals {

void defer_interruptions() {
  if (!std::exchange(is_deferring, true)) SetConsoleCtrlHandler(on_interruption, TRUE);
}

void throw_if_interrupted() {
  if (is_interrupted()) throw Error("interrupted");
}

void stop_deferring() {
  // By this status a shell knows to stop its script too.
  if (is_interrupted()) die_of(static_cast<int>(STATUS_CONTROL_C_EXIT));
  if (std::exchange(is_deferring, false)) SetConsoleCtrlHandler(on_interruption, FALSE);
}

void die_of(int signal) { std::exit(signal); }

// To wait for the jobserver's semaphore would be to take a token, so that is polled.
void wait_for_event(std::chrono::milliseconds most, int descriptor) {
  WaitForSingleObject(event(), descriptor >= 0 ? 20 : static_cast<DWORD>(most.count()));
}

}  // namespace signals
}  // namespace gpu_ld
