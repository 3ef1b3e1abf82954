// On Windows make's jobserver is a semaphore, whose name is in MAKEFLAGS. Only the number of tokens matters.
#include "gpu_ld/support/jobserver.hpp"

#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {

std::optional<Jobserver> Jobserver::connect(std::string_view makeflags) {
  Descriptor semaphore =
      own(OpenSemaphoreA(SEMAPHORE_MODIFY_STATE | SYNCHRONIZE, FALSE, address_in(makeflags).c_str()));
  if (!semaphore) return std::nullopt;
  return Jobserver(std::move(semaphore));
}

std::size_t Jobserver::hold_up_to(std::size_t count) {
  while (tokens_.size() < count && WaitForSingleObject(handle_of(pipe_), 0) == WAIT_OBJECT_0) tokens_ += '+';
  while (tokens_.size() > count) {
    ReleaseSemaphore(handle_of(pipe_), 1, nullptr);
    tokens_.pop_back();
  }
  return tokens_.size();
}

}  // namespace gpu_ld
