// Running other programs. No command ever passes through a shell.
#pragma once

#include <map>
#include <memory>

#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

struct Command {
  std::string program;  // The file to execute; argv[0] may be a shorter name for it.
  Strings argv;
  std::string folder = {};                      // Where it runs; empty for our own working folder.
  std::map<std::string, std::string> set = {};  // Variables.
  Strings unset = {};
  bool reads_response_files = false;  // So its arguments may be longer than the system's limit.

  static Command of(const std::string& program, const Strings& arguments);
};

// The arguments as a person would type them.
std::string to_shell(const Strings& argv);

// The arguments as gcc reads them from a response file.
std::string to_response_file(std::span<const std::string> arguments);

enum class Capture {
  nothing,
  errors,      // stderr
  everything,  // stdout and stderr, apart
  as_shown,    // stderr, without the child noticing; see posix/held_stream.hpp
};

struct Finished {
  int status = 0;  // 128 plus the signal's number, if one killed it.
  int signal = 0;
  std::string output;
  std::string errors;
};

// "the host link was killed by signal 9 (Killed)"
Message death_by_signal(std::string_view who, int signal);

// A running program. Destroying it unfinished ends it and all that it started.
class Child {
 public:
  Child(const Command& command, Capture capture);
  ~Child();

  // Nothing while it runs.
  std::optional<Finished> poll();
  // To be polled whenever this can be read. It may be -1.
  int descriptor() const;

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

// Replaces this process. On Windows, which cannot, it waits for the command and ends with its status.
[[noreturn]] void exec(const Command& command);

}  // namespace gpu_ld
