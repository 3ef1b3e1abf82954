// A child's messages, held back until we know whether the user should see them. A tool writes other things to
// a terminal than to a file (colour, links, shorter lines), so it is given a stream of the same kind as our
// own stderr: a terminal of the same width, or else a pipe.
#pragma once

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

class HeldStream {
 public:
  HeldStream();

  // The descriptor that the child gets as stderr, or -1 if our own stderr is closed.
  int for_errors() const { return writer_.get(); }
  // If our stdout leads where our stderr does, the child gets the same descriptor as stdout, so that the two
  // streams keep their order. Otherwise this is -1.
  int for_output() const { return takes_output_ ? writer_.get() : -1; }

  // Call `drain` whenever this descriptor can be read, or the child will block.
  int descriptor() const { return reader_.get(); }
  // Reads what is waiting, and returns all that the child has written so far.
  const std::string& drain();

 private:
  Descriptor reader_;
  Descriptor writer_;
  bool takes_output_ = false;
  std::string text_;
};

}  // namespace gpu_ld
