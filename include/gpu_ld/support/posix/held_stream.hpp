// A child's messages, held back until we know whether the user should see them. A tool writes other things to
// a terminal than to a file (colour, links, shorter lines), so it is given a stream of the same kind as our
// own stderr: a terminal of the same width, or else a pipe.
#pragma once

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

class HeldStream {
 public:
  HeldStream();

  // What the child gets as stderr; -1 if ours is closed.
  int for_errors() const { return writer_.get(); }
  // The same as stdout, if ours leads where stderr does, so that the two keep their order. Else -1.
  int for_output() const { return takes_output_ ? writer_.get() : -1; }

  // Call `drain` whenever this can be read, or the child will block. It returns all that has come so far.
  int descriptor() const { return reader_.get(); }
  const std::string& drain();

 private:
  Descriptor reader_;
  Descriptor writer_;
  bool takes_output_ = false;
  std::string text_;
};

}  // namespace gpu_ld
