#include "gpu_ld/check/size.hpp"

namespace gpu_ld {

void DeviceCodeSize::add(const fatbin::Fatbin& code) {
  for (const fatbin::Entry& entry : code.entries)
    bytes_[entry.name()] += entry.offset == 0 ? entry.bytes.size() : 0;
}

void DeviceCodeSize::check() const {
  constexpr std::uint64_t reach = std::uint64_t{2} << 30;
  std::uint64_t total = 0;
  std::vector<Strings> rows;
  for (const auto& [name, size] : bytes_) {
    total += size;
    rows.push_back({name, format_size(size)});
  }
  if (total < reach) return;
  throw Error(
      fmt::format(
          "the output would hold {} of device code, and host code cannot reach across more than 2 GiB:\n{}",
          format_size(total), table(rows)),
      {"compress it (--gpu-compress, and nvcc -Xfatbin -compress-all), build for fewer architectures "
       "(--gpu-arch), "
       "or split it into shared libraries"});
}

}  // namespace gpu_ld
