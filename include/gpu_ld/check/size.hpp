// Checks that the output would hold less than 2 GiB of device code. Device code lies among the host's data,
// and host code refers to data by 32-bit offsets, so with more than that the host linker's relocations
// overflow. Unlike the checks in output.hpp, this one runs before the host linker does.
#pragma once

#include <map>

#include "gpu_ld/formats/fatbin.hpp"

namespace gpu_ld {

// Adds up the device code that goes into the output.
class DeviceCodeSize {
 public:
  void add(const fatbin::Fatbin& code);

  // Throws if it is too much, with a table of the size for each architecture. --gpu-lenient has no effect.
  void check() const;

 private:
  std::map<std::string, std::uint64_t> bytes_;  // The key is a name such as "sm_90" or "compute_90".
};

}  // namespace gpu_ld
