#include "gpu_ld/support/process.hpp"

// Boost 1.74's process headers use all these without including them.
#include <windows.h>

#include <algorithm>
#include <utility>

#include <boost/version.hpp>
#include <boost/winapi/handle_info.hpp>
#ifndef __kernel_entry
#define __kernel_entry
#endif
#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/extend.hpp>
namespace process = boost::process;
#endif

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/signals.hpp"
#include "gpu_ld/support/windows/api.hpp"
#include "gpu_ld/support/windows/command_line.hpp"
#include "gpu_ld/support/workspace.hpp"

namespace gpu_ld {
namespace {

// Windows allows 32,767 characters, and cmd 8,191. gcc adds some of its own before it runs the linker.
std::size_t longest_line_for(const std::string& program) { return is_batch_file(program) ? 6'000 : 24'000; }

// A handle for the child to inherit. It is a copy of `file` if that is open, and otherwise of our own
// `stream`.
Descriptor for_child(const Descriptor& file, DWORD stream) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), file ? handle_of(file) : GetStdHandle(stream), GetCurrentProcess(),
                  &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return own(copy);
}

// A command as CreateProcess takes it. Boost.Process's own `args` quotes wrongly, and its `env` takes Path
// and PATH for two variables.
struct Launch : process::extend::handler {
  template <typename Executor>
  void on_setup(Executor& executor) const {
    executor.exe = program.c_str();
    executor.cmd_line = line.data();
    executor.env = environment.data();
    if (!folder.empty()) executor.work_dir = folder.c_str();
    executor.creation_flags |= CREATE_SUSPENDED;
    executor.inherit_handles = true;
    executor.startup_info.dwFlags |= STARTF_USESTDHANDLES;
    executor.startup_info.hStdInput = handle_of(input);
    executor.startup_info.hStdOutput = handle_of(output);
    executor.startup_info.hStdError = handle_of(errors);
  }

  // The child was created suspended, so that it joins the job object before it can start children of its own.
  template <typename Executor>
  void on_success(Executor& executor) const {
    AssignProcessToJobObject(job, executor.proc_info.hProcess);
    ResumeThread(executor.proc_info.hThread);
  }

  std::string program;
  mutable std::string line;
  mutable std::string environment;
  std::string folder;
  Descriptor input, output, errors;
  HANDLE job = nullptr;
};

std::string with_plain_line_ends(const Descriptor& file) {
  return replace_all(file.contents(), "\r\n", "\n");
}

// Ends all the processes in a job object, and waits up to three seconds for them, because a file can be
// removed only once its last user is gone.
void end_job_object(HANDLE job) {
  constexpr int most_tries = 300;
  constexpr DWORD milliseconds_between_tries = 10;
  TerminateJobObject(job, 1);
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION info{};
  for (int tries = 0; tries < most_tries; ++tries) {
    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &info, sizeof info, nullptr);
    if (info.ActiveProcesses == 0) return;
    Sleep(milliseconds_between_tries);
  }
}

// A crash gives an error status of the system, which has the form 0xCxxxxxxx.
bool is_crash(DWORD status) { return status >> 28 == 0xc; }

}  // namespace

Message death_by_signal(std::string_view who, int signal) {
  return {fmt::format("{} crashed with status {:#x}", who, static_cast<unsigned>(signal))};
}

struct Child::Process {
  Workspace scratch;
  Descriptor output;
  Descriptor errors;
  Descriptor job = own(CreateJobObjectA(nullptr, nullptr));  // It holds the child and all that that starts.
  process::child child;
  HANDLE watch = nullptr;  // The registered wait that wakes us when the child ends.
  bool has_ended = false;
};

Child::Child(const Command& command, Capture capture) : process_(std::make_unique<Process>()) {
  signals::defer_interruptions();
  signals::throw_if_interrupted();
  log::step("run " + to_shell(command.argv));
  if (capture == Capture::everything) process_->output = Descriptor::in_memory();
  if (capture != Capture::nothing) process_->errors = Descriptor::in_memory();

  Launch launch;
  launch.program = is_batch_file(command.program) ? path_join(variable("SystemRoot"), "system32/cmd.exe")
                                                  : command.program;
  launch.line = to_command_line(command.program, command.argv);
  if (command.reads_response_files && launch.line.size() > longest_line_for(command.program)) {
    const std::string file = process_->scratch.path("arguments");
    write_file(file, to_response_file(std::span(command.argv).subspan(1)));
    launch.line = to_command_line(command.program, {command.argv.front(), "@" + file});
  }
  launch.environment = environment_block(command);
  launch.folder = command.folder;
  launch.input = for_child({}, STD_INPUT_HANDLE);
  launch.output = for_child(process_->output, STD_OUTPUT_HANDLE);
  launch.errors = for_child(process_->errors, STD_ERROR_HANDLE);
  launch.job = handle_of(process_->job);
  std::error_code error;
  process_->child = process::child(launch, error);
  if (error) throw Error(fmt::format("cannot run {}: {}", command.program, error.message()));
  RegisterWaitForSingleObject(
      &process_->watch, process_->child.native_handle(), [](void*, BOOLEAN) { wake_up(); }, nullptr, INFINITE,
      WT_EXECUTEONLYONCE);
}

Child::~Child() {
  UnregisterWaitEx(process_->watch, INVALID_HANDLE_VALUE);
  if (process_->has_ended) {
    end_on_interruption(std::move(process_->job));
  } else {
    end_job_object(handle_of(process_->job));
  }
}

std::optional<Finished> Child::poll() {
  signals::throw_if_interrupted();
  if (WaitForSingleObject(process_->child.native_handle(), 0) == WAIT_TIMEOUT) return std::nullopt;
  DWORD status = 0;
  GetExitCodeProcess(process_->child.native_handle(), &status);
  // Ctrl-C may reach the child before it reaches us, so we give it time to arrive.
  constexpr DWORD milliseconds_for_ctrl_c = 200;
  if (status == STATUS_CONTROL_C_EXIT) Sleep(milliseconds_for_ctrl_c);
  signals::throw_if_interrupted();
  process_->has_ended = true;
  process_->child.detach();
  return Finished{.status = static_cast<int>(status),
                  .signal = is_crash(status) ? static_cast<int>(status) : 0,
                  .output = with_plain_line_ends(process_->output),
                  .errors = with_plain_line_ends(process_->errors)};
}

int Child::descriptor() const { return -1; }

void exec(const Command& command) {
  std::optional<Finished> finished;
  {
    // `exit` runs no destructor of a local, and the child's removes its response file.
    Child child(command, Capture::nothing);
    finished = child.poll();
    while (!finished) {
      signals::wait_for_event(std::chrono::seconds(1));
      finished = child.poll();
    }
  }
  std::exit(finished->status);
}

}  // namespace gpu_ld
