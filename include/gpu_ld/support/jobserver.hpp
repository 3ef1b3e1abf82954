// GNU make's jobserver: a pipe that holds one byte for each job that may start. A recipe may run one
// process for free; for each further one it reads a byte, and writes the same byte back when done.
#pragma once

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

class Jobserver {
 public:
  // Nothing if `makeflags` names no jobserver, or make has closed it because the recipe lacks a `+`.
  static std::optional<Jobserver> connect(std::string_view makeflags);

  Jobserver(Jobserver&&) = default;
  Jobserver& operator=(Jobserver&&) = delete;
  ~Jobserver() { hold_up_to(0); }

  // Takes or returns tokens, and says how many we now hold. It never blocks; `descriptor` becomes readable
  // when it is worth asking again.
  std::size_t hold_up_to(std::size_t count);
  int descriptor() const { return pipe_.get(); }

 private:
  explicit Jobserver(Descriptor pipe) : pipe_(std::move(pipe)) {}
  static std::string address_in(std::string_view makeflags);

  Descriptor pipe_;
  std::string tokens_;
};

}  // namespace gpu_ld
