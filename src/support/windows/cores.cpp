#include "gpu_ld/support/cores.hpp"

#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {
namespace {

std::vector<unsigned> allowed_cores() {
  DWORD_PTR ours = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &ours, &all);
  std::vector<unsigned> cores;
  for (unsigned core = 0; core < 64; ++core) {
    if (ours == 0 || (ours >> core & 1) != 0) cores.push_back(core);  // It is 0 across several groups of 64.
  }
  return cores;
}

}  // namespace

std::size_t core_count() { return allowed_cores().size(); }

CoreLimit::CoreLimit() : cores_(allowed_cores()) {
  std::ranges::rotate(cores_, std::ranges::find(cores_, GetCurrentProcessorNumber()));
}

// A child keeps the cores that it started with.
void CoreLimit::set(std::size_t count) {
  was_narrowed_ |= count < cores();
  DWORD_PTR chosen = 0;
  for (const unsigned core : std::span(cores_).first(count)) chosen |= DWORD_PTR{1} << core;
  if (was_narrowed_) SetProcessAffinityMask(GetCurrentProcess(), chosen);
}

}  // namespace gpu_ld
