// Finds the links that have the right libraries, but whose CUDA calls would still fail when they run.
#pragma once

#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// Returns a refusal for a program that uses the CUDA runtime under -static. It also returns one for each call
// of a function that its shared library has only to report "not implemented".
std::vector<Message> check_runtime_hazards(const ResolvedInputs& resolved,
                                           const std::vector<Library>& libraries);

// AddressSanitizer forbids a range of addresses that the CUDA driver needs, so cudaMalloc reports that it is
// out of memory. A program can lift that by defining a function __asan_default_options that returns
// "protect_shadow_gap=0". At most one of these fields is set.
struct SanitizerOptions {
  // This is an object with such a function, for a program that has none.
  std::optional<elf::NewObject> definition = {};
  // This is for a program whose own function does not seem to set that option.
  std::optional<Message> warning = {};
};

SanitizerOptions plan_sanitizer_options(const ResolvedInputs& resolved);

}  // namespace gpu_ld
