// GPU architectures and CUDA releases, and the rules for which device code can be linked for which GPU.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpu_ld {

// A kind of GPU: sm_90 is compute capability 9.0. The suffix `a` marks code that uses features of that
// very chip, and `f` code that uses those of its family.
struct Architecture {
  unsigned number = 0;
  char suffix = '\0';

  // Reads a name without its prefix, such as "90" or "90a".
  static std::optional<Architecture> parse(std::string_view text);
  std::string name(std::string_view prefix = "sm_") const;

  // The major number of the compute capability: 8 for both sm_80 and sm_86.
  unsigned family() const { return number / 10; }

  auto operator<=>(const Architecture&) const = default;
};

using Architectures = std::vector<Architecture>;

std::vector<std::string> names_of(const Architectures& architectures);
Architectures sorted_unique(Architectures architectures);

// Whether machine code built for `code` can be linked for `target`, and so runs there. It serves its own
// architecture and the later ones of its family: sm_80 serves sm_86, but not sm_90. Code with the suffix `a`
// serves only its own architecture.
bool machine_code_serves(Architecture code, Architecture target);

// Whether PTX or LTO code built for `code` can be compiled for `target`. Without a suffix it serves every
// later architecture; with one it follows the rule for machine code.
bool portable_code_serves(Architecture code, Architecture target);

// A CUDA release, such as 12.9.
struct CudaVersion {
  unsigned major = 0;
  unsigned minor = 0;

  // Reads the first two numbers of a text such as "13.0.88", and ignores the rest.
  static std::optional<CudaVersion> parse(std::string_view text);
  std::string name() const;

  auto operator<=>(const CudaVersion&) const = default;
};

}  // namespace gpu_ld
