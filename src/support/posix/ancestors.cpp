#include "gpu_ld/support/ancestors.hpp"

#include <unistd.h>

#include <chrono>
#include <thread>

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {
namespace {

std::string status_of_process(int id) { return read_file(fmt::format("/proc/{}/status", id)).value_or(""); }

bool is_running(int id) {
  const std::string status = status_of_process(id);
  const bool is_zombie = contains(status, "State:\tZ");
  return !status.empty() && !is_zombie;
}

}  // namespace

std::vector<Ancestor> ancestors(std::size_t most) {
  std::vector<Ancestor> found;
  int id = getppid();
  while (id > 0 && found.size() < most) {
    const std::string status = status_of_process(id);
    found.push_back({.id = id, .name = std::string(text_after(status, "Name:\t", "\n"))});
    id = static_cast<int>(parse_number(text_after(status, "\nPPid:\t", "\n")).value_or(0));
  }
  return found;
}

void after_end_of(const Ancestor& ancestor, const std::function<void()>& action) {
  const pid_t child = fork();
  if (child < 0) throw system_error("cannot start a process");
  if (child > 0) return;

  // The copy leaves the terminal's session, so that Ctrl-C does not reach it. It closes every descriptor,
  // because the ancestor may be waiting for the end of our streams.
  setsid();
  for (const std::string& name : names_in("/proc/self/fd"))
    close(static_cast<int>(parse_number(name).value_or(0)));
  while (is_running(ancestor.id)) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  action();
  _exit(0);
}

}  // namespace gpu_ld
