#include "gpu_ld/support/ancestors.hpp"

namespace gpu_ld {

std::vector<Ancestor> ancestors(std::size_t /*most*/) { return {}; }

// With no ancestors there is none to wait for.
void after_end_of(const Ancestor& /*ancestor*/, const std::function<void()>& /*action*/) {}

}  // namespace gpu_ld
