#include "gpu_ld/support/signals.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "gpu_ld/support/error.hpp"

namespace gpu_ld::signals {
namespace {

// SIGXFSZ is caught so that a file size limit gives a failed write, like a full disk.
constexpr std::array caught_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGCHLD};

volatile std::sig_atomic_t interruption = 0;  // The first fatal signal that has come, or 0.

// An eventfd that the handler writes to, so that a signal just before a wait is not missed. It is -1 while
// signals are not deferred.
int wake_up = -1;

void on_signal(int signal) {
  const int saved = errno;
  const bool is_fatal = signal != SIGCHLD && signal != SIGXFSZ;
  if (is_fatal && interruption == 0) interruption = signal;
  eventfd_write(wake_up, 1);
  errno = saved;
}

void set_handlers(void (*handler)(int)) {
  for (const int signal : caught_signals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // An ignored signal stays ignored, except SIGCHLD: ignoring that would lose the statuses of children.
    if (action.sa_handler == SIG_IGN && signal != SIGCHLD) continue;
    action.sa_handler = handler;
    action.sa_flags = signal == SIGCHLD ? SA_RESTART : 0;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void defer_interruptions() {
  if (wake_up >= 0) return;
  wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (wake_up < 0) throw system_error("cannot watch for signals");
  set_handlers(on_signal);
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  sigprocmask(SIG_UNBLOCK, &children, nullptr);
  // Orphans become our children, so none outlives an interrupted link. A process group for each child would
  // do that too, but would take the children out of reach of the terminal's Ctrl-Z.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void throw_if_interrupted() {
  if (interruption != 0) throw Error("interrupted");
}

void stop_deferring() {
  if (wake_up < 0) return;
  set_handlers(SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  close(wake_up);
  wake_up = -1;
  if (interruption != 0) std::raise(interruption);
}

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void wait_for_event(std::chrono::milliseconds most, int descriptor) {
  std::array watched = {pollfd{.fd = wake_up, .events = POLLIN, .revents = 0},
                        pollfd{.fd = descriptor, .events = POLLIN, .revents = 0}};
  poll(watched.data(), watched.size(), static_cast<int>(most.count()));
  eventfd_t ignored = 0;
  eventfd_read(wake_up, &ignored);
}

}  // namespace gpu_ld::signals
