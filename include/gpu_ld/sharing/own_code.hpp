// The output's own modules, as far as sharing has to know them.
#pragma once

#include "gpu_ld/select/resolution.hpp"
#include "gpu_ld/sharing/reach.hpp"

namespace gpu_ld {

struct OwnCode {
  std::vector<Part> parts;
  // Whether they refer to anything that they do not define. Most do not, and their code is then never walked.
  bool has_needs = false;
  // We cannot follow LTO code. With any of that, `has_needs` is unset, and these are what nvlink has missed.
  std::vector<Trail> lto_needs;
  std::set<std::string_view> unseen_definitions;
};

OwnCode read_own_code(const ResolvedInputs& resolved);

}  // namespace gpu_ld
