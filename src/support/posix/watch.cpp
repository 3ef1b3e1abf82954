#include "gpu_ld/support/watch.hpp"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

namespace gpu_ld {
namespace {

// Handles SIGBUS. If a mapped file has lost the page that was touched, a page of zeros takes its place, and
// the instruction runs again. Any other bus error kills us as usual.
void read_zeros_instead(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  if (fault->si_code == BUS_ADRERR) {
    const auto size = static_cast<std::uintptr_t>(getpagesize());
    const std::uintptr_t offset_in_page = reinterpret_cast<std::uintptr_t>(fault->si_addr) % size;
    void* page = static_cast<char*>(fault->si_addr) - offset_in_page;
    if (mmap(page, size, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == page) return;
  }
  signal(SIGBUS, SIG_DFL);
  raise(SIGBUS);
}

}  // namespace

void read_lost_pages_as_zeros() {
  struct sigaction action {};
  action.sa_sigaction = read_zeros_instead;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace gpu_ld
