// Links with the right libraries whose CUDA calls would still fail when they run.
#pragma once

#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {

// -static, and a function that a shared library has in name only.
std::vector<Message> check_runtime_hazards(const ResolvedInputs& resolved,
                                           const std::vector<Library>& libraries);

// AddressSanitizer forbids a range of addresses that the CUDA driver needs, so cudaMalloc reports that memory
// is out. A program can lift that by defining __asan_default_options.
struct SanitizerOptions {
  std::optional<elf::NewObject> definition = {};
  std::optional<Message> warning = {};  // If the program has one of its own that does not.
};

SanitizerOptions plan_sanitizer_options(const ResolvedInputs& resolved);

}  // namespace gpu_ld
