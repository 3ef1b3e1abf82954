#include "gpu_ld/support/environment.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "gpu_ld/support/descriptor.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

void set_variable(const char* name, const std::string& value) {
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

Strings variables() {
  Strings all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

Strings programs_on_path(std::string_view name) {
  if (contains(name, "/")) return Strings(is_executable(std::string(name)) ? 1 : 0, std::string(name));
  const std::string path = std::getenv("PATH") != nullptr ? variable("PATH") : "/usr/bin:/bin";
  Strings found;
  for (const std::string& folder : folders_in_list(path.empty() ? "." : path)) {
    if (std::string file = path_join(folder, name); is_executable(file)) found.push_back(std::move(file));
  }
  return found;
}

std::string this_program() {
  if (is_file("/proc/self/exe")) return "/proc/self/exe";
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the name's address as a number.
  return reinterpret_cast<const char*>(getauxval(AT_EXECFN));
}

std::string this_machine() {
  utsname system{};
  uname(&system);
  return system.machine;
}

void expect_large_heap() {
#ifdef M_MMAP_THRESHOLD
  static bool is_done = false;
  if (std::exchange(is_done, true)) return;
  // Grow the heap once, ask for huge pages there, and let malloc keep the space.
  constexpr int kept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kept);
  mallopt(M_TRIM_THRESHOLD, kept);
  constexpr std::size_t size = 24 << 20;
  void* block = std::aligned_alloc(static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), size);
  if (block != nullptr) madvise(block, size, MADV_HUGEPAGE);
  std::free(block);
#endif
}

void guard_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (is_closed_stream(stream)) open("/dev/null", O_RDONLY | O_CLOEXEC);  // Takes the lowest number.
  }
}

bool is_closed_stream(int stream) { return fcntl(stream, F_GETFD) != 0; }

std::string read_standard_input() {
  static const Descriptor copy = [] {
    Descriptor file = Descriptor::in_memory(read_to_end(STDIN_FILENO));
    if (!is_closed_stream(STDIN_FILENO)) dup2(file.get(), STDIN_FILENO);
    return file;
  }();
  std::string text = copy.contents();
  lseek(copy.get(), 0, SEEK_SET);
  return text;
}

}  // namespace gpu_ld
