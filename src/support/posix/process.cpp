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

// The children that have a Child for them.
std::set<pid_t> owned;

template <typename Environment>
void set_variables(const Command& command, Environment&& environment) {
  for (const std::string& name : command.unset) environment.erase(name);
  for (const auto& [name, value] : command.set) environment.set(name, value);
}

// A command's arguments and streams as the system takes them. Boost.Process has an `args` of its own, but
// that cannot pass an empty argument, nor an argv[0] other than the program's path.
struct Launch : process::extend::handler {
  explicit Launch(const Command& what) : command(what), arguments(what.argv) {
    std::size_t size = 0;
    for (const std::string& argument : arguments) size += argument.size() + 1 + sizeof(char*);
    if (command.reads_response_files && size > longest_command_line) {
      // The file is in memory, since after `exec` nobody would be left to remove it.
      response_file = Descriptor::in_memory(to_response_file(std::span(arguments).subspan(1)));
      fcntl(response_file.get(), F_SETFD, 0);
      arguments = {arguments.front(), fmt::format("@/proc/self/fd/{}", response_file.get())};
    }
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
  }

  template <typename Executor>
  void on_setup(Executor& executor) const {
    executor.exe = command.program.c_str();
    executor.cmd_line = argv.data();
  }

  template <typename Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // nvcc fails if one of these is closed, so it gets what `guard_standard_streams` put there.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      if (fills_closed_streams) fcntl(stream, F_SETFD, 0);
    }
    if (output >= 0) dup2(output, STDOUT_FILENO);
    if (errors >= 0) dup2(errors, STDERR_FILENO);
    // Boost.Process's `start_dir` would run the program where we are if the folder were gone.
    if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) _exit(127);
  }

  const Command& command;
  Strings arguments;
  std::vector<char*> argv;
  Descriptor response_file;
  int output = -1;
  int errors = -1;
  bool fills_closed_streams = true;
};

// Ends a child that has just been given up, and what it started: gcc and nvcc pass no signal on to the tools
// that they run. Those tools are below the child while it lives, and our own orphans once it is dead.
void end_unowned_descendants() {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  std::set<pid_t> asked;
  for (std::vector<pid_t> left; !(left = descendants(owned)).empty();) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > 3s) return;  // They are stuck in the kernel.
    for (const pid_t each : left) {
      // SIGTERM comes first, so that a linker can remove its own temporary files.
      if (asked.insert(each).second) kill(each, SIGTERM);
      if (waited > 300ms) kill(each, SIGKILL);
    }
    signals::wait_for_event(10ms);
    for (const pid_t each : left) waitpid(each, nullptr, WNOHANG);
  }
}

}  // namespace

Message death_by_signal(std::string_view who, int signal) {
  return {fmt::format("{} was killed by signal {} ({})", who, signal, strsignal(signal)),
          signal == SIGKILL ? Strings{"the system may have run out of memory"} : Strings{}};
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
    launch.errors = process_->held.emplace().for_errors();
    launch.output = process_->held->for_output();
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
  if (owned.erase(process_->child.id()) != 0) end_unowned_descendants();
}

std::optional<Finished> Child::poll() {
  const bool is_running = process_->child.running();
  // Checked after the wait: a child that died of a signal to our whole group did not fail, and may have
  // left children of its own for the destructor to end.
  signals::throw_if_interrupted();
  if (process_->held) process_->held->drain();
  if (is_running) return std::nullopt;
  owned.erase(process_->child.id());
  // Its `exit_code` would report a signal as if it were an exit status.
  const int status = process_->child.native_exit_code();
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return Finished{signal != 0 ? 128 + signal : WEXITSTATUS(status), signal, process_->output.contents(),
                  process_->held ? process_->held->drain() : process_->errors.contents()};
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
