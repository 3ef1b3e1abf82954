// The processors that we and our children may run on.
#pragma once

#include <cstddef>
#include <vector>

namespace gpu_ld {

std::size_t core_count();

// Holds this process, and all that it has started or starts, to some of its cores.
class CoreLimit {
 public:
  CoreLimit();
  CoreLimit(const CoreLimit&) = delete;
  CoreLimit& operator=(const CoreLimit&) = delete;
  ~CoreLimit() { set(cores()); }

  std::size_t cores() const { return cores_.size(); }
  void set(std::size_t count);

 private:
  // Ours comes first: the system has put us where there was room, and would put another link elsewhere.
  std::vector<unsigned> cores_;
  bool was_narrowed_ = false;
};

}  // namespace gpu_ld
