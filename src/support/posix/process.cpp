#include "gpu_ld/support/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>  // Boost 1.74's process headers use these two without including them.
#include <csignal>
#include <map>
#include <set>
#include <utility>

#include <boost/version.hpp>
// Version 2 of Boost.Process closes inherited descriptors, which would cut children off make's jobserver.
#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/extend.hpp>
namespace process = boost::process;
#endif

#include "gpu_ld/support/descriptor.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/posix/descendants.hpp"
#include "gpu_ld/support/posix/held_stream.hpp"
#include "gpu_ld/support/signals.hpp"

namespace gpu_ld {
namespace {

// Linux allows at least 128 KiB for arguments and environment together, and gcc copies its options into
// one variable, which has that limit too.
constexpr std::size_t longest_command_line = 96 << 10;

// The status by which a shell says that it could not run a program.
constexpr int status_cannot_run = 127;

// The running processes that a Child object stands for.
std::set<pid_t> owned;

// How much of the system's limit the arguments take, with their terminators and pointers.
std::size_t size_of_arguments(const Strings& arguments) {
  std::size_t size = 0;
  for (const std::string& argument : arguments) size += argument.size() + 1 + sizeof(char*);
  return size;
}

template <typename Environment>
void set_variables(const Command& command, Environment&& environment) {
  for (const std::string& name : command.unset) environment.erase(name);
  for (const auto& [name, value] : command.set) environment.set(name, value);
}

// A command's arguments and streams as the system takes them. Boost.Process has an `args` of its own, but
// that cannot pass an empty argument, nor an argv[0] other than the program's path.
struct Launch : process::extend::handler {
  explicit Launch(const Command& what) : command(what), arguments(what.argv) {
    if (command.reads_response_files && size_of_arguments(arguments) > longest_command_line) {
      // The file is in memory, since after `exec` nobody would be left to remove it.
      response_file = Descriptor::in_memory(to_response_file(std::span(arguments).subspan(1)));
      fcntl(response_file.get(), F_SETFD, 0);  // This lets the program inherit it.
      arguments = {arguments.front(), fmt::format("@/proc/self/fd/{}", response_file.get())};
    }
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
  }

  // Boost.Process calls this before it forks.
  template <typename Executor>
  void on_setup(Executor& executor) const {
    executor.exe = command.program.c_str();
    executor.cmd_line = argv.data();
  }

  // Boost.Process calls this in the child, just before `exec`.
  template <typename Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (fills_closed_streams) {
      // nvcc fails if a standard stream is closed, so it inherits what `guard_standard_streams` put there.
      for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) fcntl(stream, F_SETFD, 0);
    }
    if (output >= 0) dup2(output, STDOUT_FILENO);
    if (errors >= 0) dup2(errors, STDERR_FILENO);
    // Boost.Process's `start_dir` would run the program where we are if the folder were gone.
    if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) _exit(status_cannot_run);
  }

  const Command& command;
  Strings arguments;
  std::vector<char*> argv;
  Descriptor response_file;
  // These become the child's stdout and stderr. With -1 it shares ours.
  int output = -1;
  int errors = -1;
  bool fills_closed_streams = true;
};

// Ends every descendant that does not belong to a Child object. That is a child whose object is being
// destroyed, and the tools that it has started, since gcc and nvcc pass no signal on. Those tools are below
// the child while it lives, and become our own children once it is dead.
void end_unowned_descendants() {
  using namespace std::chrono_literals;
  constexpr auto time_to_clean_up = 300ms;
  constexpr auto time_to_give_up = 3s;  // A process that lasts this long is stuck in the kernel.
  const auto start = std::chrono::steady_clock::now();
  std::set<pid_t> asked;
  for (;;) {
    const std::vector<pid_t> remaining = descendants(owned);
    const auto waited = std::chrono::steady_clock::now() - start;
    if (remaining.empty() || waited > time_to_give_up) return;
    for (const pid_t each : remaining) {
      // SIGTERM comes first, so that a linker can remove its own temporary files.
      const bool is_new = asked.insert(each).second;
      if (is_new) kill(each, SIGTERM);
      if (waited > time_to_clean_up) kill(each, SIGKILL);
    }
    signals::wait_for_event(10ms);
    for (const pid_t each : remaining) waitpid(each, nullptr, WNOHANG);
  }
}

}  // namespace

Message death_by_signal(std::string_view who, int signal) {
  Message message{fmt::format("{} was killed by signal {} ({})", who, signal, strsignal(signal))};
  if (signal == SIGKILL) message.notes.emplace_back("the system may have run out of memory");
  return message;
}

struct Child::Process {
  Descriptor output;
  Descriptor errors;
  std::optional<HeldStream> held;
  process::child child;
};

Child::Child(const Command& command, Capture capture) : process_(std::make_unique<Process>()) {
  signals::defer_interruptions();
  signals::throw_if_interrupted();
  log::step("run " + to_shell(command.argv));
  if (capture == Capture::everything) process_->output = Descriptor::in_memory();
  if (is_one_of(capture, {Capture::errors, Capture::everything})) process_->errors = Descriptor::in_memory();

  Launch launch(command);
  launch.output = process_->output.get();
  launch.errors = process_->errors.get();
  if (capture == Capture::as_shown) {
    const HeldStream& held = process_->held.emplace();
    launch.errors = held.for_errors();
    launch.output = held.for_output();
    launch.fills_closed_streams = false;
  }
  process::environment environment = boost::this_process::environment();
  set_variables(command, environment);
  std::error_code error;
  process_->child = process::child(launch, environment, error);
  if (error) throw Error(fmt::format("cannot run {}: {}", command.program, error.message()));
  owned.insert(process_->child.id());
}

Child::~Child() {
  const bool is_unfinished = owned.erase(process_->child.id()) != 0;
  if (is_unfinished) end_unowned_descendants();
}

std::optional<Finished> Child::poll() {
  const bool is_running = process_->child.running();
  // This check comes after the wait. A child that died of a signal to our whole process group has not failed,
  // and it may have left children of its own for the destructor to end.
  signals::throw_if_interrupted();
  if (process_->held) process_->held->drain();
  if (is_running) return std::nullopt;
  owned.erase(process_->child.id());
  // Boost.Process's `exit_code` would report a signal as if it were an exit status.
  const int status = process_->child.native_exit_code();
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return Finished{.status = signal != 0 ? status_base_of_signals + signal : WEXITSTATUS(status),
                  .signal = signal,
                  .output = process_->output.contents(),
                  .errors = process_->held ? process_->held->drain() : process_->errors.contents()};
}

int Child::descriptor() const { return process_->held ? process_->held->descriptor() : -1; }

void exec(const Command& command) {
  log::step("exec " + to_shell(command.argv));
  signals::stop_deferring();
  set_variables(command, boost::this_process::environment());
  const Launch launch(command);
  execv(command.program.c_str(), launch.argv.data());
  throw system_error("cannot run " + command.program);
}

}  // namespace gpu_ld
