#include "gpu_ld/support/posix/held_stream.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <tuple>

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {
namespace {

// Opens a pseudo-terminal as wide as our stderr, and returns its ends for reading and for writing. The second
// is empty if the system has no terminal to give.
std::pair<Descriptor, Descriptor> open_terminal() {
  Descriptor reader(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  if (!reader || unlockpt(reader.get()) != 0) return {};
  Descriptor writer(open(ptsname(reader.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  termios settings{};
  tcgetattr(writer.get(), &settings);
  cfmakeraw(&settings);  // The real terminal will put its own \r before each \n.
  tcsetattr(writer.get(), TCSANOW, &settings);
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  ioctl(writer.get(), TIOCSWINSZ, &size);
  return {std::move(reader), std::move(writer)};
}

// Whether stdout and stderr are the same file. /dev/null does not count: it has no order to keep, and a tool
// can seek in it as it could not in a pipe.
bool output_leads_to_errors() {
  struct stat output {};
  struct stat errors {};
  if (fstat(STDOUT_FILENO, &output) != 0 || fstat(STDERR_FILENO, &errors) != 0) return false;
  if (output.st_dev != errors.st_dev || output.st_ino != errors.st_ino) return false;
  return !S_ISCHR(output.st_mode) || isatty(STDOUT_FILENO) != 0;
}

}  // namespace

HeldStream::HeldStream() {
  if (is_closed_stream(STDERR_FILENO)) return;
  if (isatty(STDERR_FILENO) != 0) std::tie(reader_, writer_) = open_terminal();
  if (!writer_) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_error("cannot create a pipe");
    reader_ = Descriptor(ends[0]);
    writer_ = Descriptor(ends[1]);
  }
  // We never wait for the end of the stream, because a server that the tool starts, as sccache does, would
  // keep it open.
  fcntl(reader_.get(), F_SETFL, O_NONBLOCK);
  takes_output_ = output_leads_to_errors();
}

const std::string& HeldStream::drain() {
  text_ += read_to_end(reader_.get());
  return text_;
}

}  // namespace gpu_ld
