#include "gpu_ld/support/jobserver.hpp"

namespace gpu_ld {

std::string Jobserver::address_in(std::string_view makeflags) {
  std::string value;  // If the flag is repeated, the last one counts.
  for (const std::string& flag : split(makeflags, " ")) {
    if (flag == "--") break;  // Variable definitions follow.
    if (starts_with_any(flag, {"--jobserver-auth=", "--jobserver-fds="})) value = text_after(flag, "=", "");
  }
  return value;
}

}  // namespace gpu_ld
