#include "gpu_ld/support/jobserver.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// A path by which the jobserver can be opened, or an empty string. The address is "fifo:PATH" from make 4.4
// on. Before that it is "READ,WRITE", the numbers of two inherited descriptors.
std::string path_of_pipe(const std::string& address) {
  constexpr std::string_view fifo = "fifo:";
  if (address.starts_with(fifo)) return address.substr(fifo.size());
  const Strings ends = split(address, ",");
  if (ends.size() != 2 || !parse_number(ends[0]) || !parse_number(ends[1])) return {};
  std::string path = "/proc/self/fd/" + ends[0];
  const auto reader = status_of(path);
  const auto writer = status_of("/proc/self/fd/" + ends[1]);
  // If make has closed the descriptors, their numbers may belong to other files.
  if (!reader || !writer || reader->id != writer->id) return {};
  return path;
}

}  // namespace

std::optional<Jobserver> Jobserver::connect(std::string_view makeflags) {
  const std::string path = path_of_pipe(address_in(makeflags));
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISFIFO(info.st_mode)) return std::nullopt;
  // We open the pipe anew, because O_NONBLOCK on the inherited descriptor would change it for make too.
  Descriptor pipe(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!pipe) return std::nullopt;
  return Jobserver(std::move(pipe));
}

std::size_t Jobserver::hold_up_to(std::size_t count) {
  while (tokens_.size() < count) {
    char token = 0;
    if (read(pipe_.get(), &token, 1) != 1) break;
    tokens_ += token;
  }
  if (tokens_.size() > count) {
    pipe_.write(std::string_view(tokens_).substr(count));
    tokens_.resize(count);
  }
  return tokens_.size();
}

}  // namespace gpu_ld
