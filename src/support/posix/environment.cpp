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
  if (value.empty()) {
    unsetenv(name);
  } else {
    setenv(name, value.c_str(), /*replace=*/1);
  }
}

Strings variables() {
  Strings all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

Strings programs_on_path(std::string_view name) {
  Strings found;
  if (contains(name, "/")) {
    if (is_executable(std::string(name))) found.emplace_back(name);
    return found;
  }
  // An unset PATH means the system's folders, and an empty one means the working folder.
  std::string path = std::getenv("PATH") != nullptr ? variable("PATH") : "/usr/bin:/bin";
  if (path.empty()) path = ".";
  for (const std::string& folder : folders_in_list(path)) {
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
  if (is_done) return;
  is_done = true;
  // We grow the heap once and ask for huge pages there. With both thresholds above the size of the block,
  // malloc takes the block from the heap, and keeps the space when it is freed.
  constexpr int threshold = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, threshold);
  mallopt(M_TRIM_THRESHOLD, threshold);
  constexpr std::size_t size = 24 << 20;
  void* block = std::aligned_alloc(static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), size);
  if (block != nullptr) madvise(block, size, MADV_HUGEPAGE);
  std::free(block);
#endif
}

void guard_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` takes the lowest free number, which is that of this stream.
    if (is_closed_stream(stream)) open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
}

// This also holds for a stream that `guard_standard_streams` has filled, since that has FD_CLOEXEC set.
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
