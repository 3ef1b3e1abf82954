#include "gpu_ld/support/jobserver.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// The value is "fifo:PATH" from make 4.4 on and "READ,WRITE" before.
std::string path_of_pipe(const std::string& value) {
  if (value.starts_with("fifo:")) return value.substr(5);
  const Strings ends = split(value, ",");
  if (ends.size() != 2 || !parse_number(ends[0]) || !parse_number(ends[1])) return {};
  const std::string path = "/proc/self/fd/" + ends[0];
  const auto reader = status_of(path);
  const auto writer = status_of("/proc/self/fd/" + ends[1]);
  return reader && writer && reader->id == writer->id ? path : "";
}

}  // namespace

std::optional<Jobserver> Jobserver::connect(std::string_view makeflags) {
  const std::string path = path_of_pipe(address_in(makeflags));
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISFIFO(info.st_mode)) return std::nullopt;
  // Opened anew, because O_NONBLOCK on the inherited descriptor would change it for make too.
  Descriptor pipe(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!pipe) return std::nullopt;
  return Jobserver(std::move(pipe));
}

std::size_t Jobserver::hold_up_to(std::size_t count) {
  for (char token = 0; tokens_.size() < count && read(pipe_.get(), &token, 1) == 1;) tokens_ += token;
  if (tokens_.size() > count) {
    pipe_.write(std::string_view(tokens_).substr(count));
    tokens_.resize(count);
  }
  return tokens_.size();
}

}  // namespace gpu_ld
