// Running other programs. No command ever passes through a shell, except a batch file on Windows.
#pragma once

#include <map>
#include <memory>

#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

struct Command {
  std::string program;  // The file to execute. argv[0] may be a shorter name for it.
  Strings argv;
  std::string folder = {};                      // The folder to run in, or empty for our working folder.
  std::map<std::string, std::string> set = {};  // Variables to add to the environment that it inherits.
  Strings unset = {};                           // Variables to remove from that environment.
  // Whether the program understands @FILE. If so, arguments that exceed the system's limit go in a file.
  bool reads_response_files = false;

  // The command whose argv is `program` followed by `arguments`.
  static Command of(const std::string& program, const Strings& arguments);
};

// The arguments as a person would type them.
std::string to_shell(const Strings& argv);

// The arguments as gcc reads them from a response file.
std::string to_response_file(std::span<const std::string> arguments);

// Which of a child's streams we collect. It shares the others with us.
enum class Capture {
  nothing,
  errors,      // We collect stderr.
  everything,  // We collect stdout and stderr, each by itself.
  as_shown,    // We collect stderr as the user would have seen it; see posix/held_stream.hpp.
};

// A shell reports a program that a signal has killed by this status plus the signal's number.
constexpr int status_base_of_signals = 128;

// How a child ended, and what we collected of its streams.
struct Finished {
  int status = 0;  // The exit status, or what a shell would report for `signal`.
  int signal = 0;  // The signal that killed the child, or 0. On Windows it is the status of a crash.
  std::string output;
  std::string errors;
};

// Makes a message such as "the host link was killed by signal 9 (Killed)".
Message death_by_signal(std::string_view who, int signal);

// A running program. If it is destroyed before it has finished, it is ended, with all that it has started.
class Child {
 public:
  Child(const Command& command, Capture capture);
  ~Child();

  // Returns nothing while the program runs. It never blocks.
  std::optional<Finished> poll();
  // Call `poll` whenever this descriptor can be read, or the program may block. It is -1 if there is none.
  int descriptor() const;

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

// Replaces this process with the command. Windows cannot do that, so there we wait for the command and exit
// with its status.
[[noreturn]] void exec(const Command& command);

}  // namespace gpu_ld
