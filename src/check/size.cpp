#include "gpu_ld/check/size.hpp"

namespace gpu_ld {

void DeviceCodeSize::add(const fatbin::Fatbin& code) {
  for (const fatbin::Entry& entry : code.entries) {
    std::uint64_t& size = bytes_[entry.name()];
    // Concatenated entries share their bytes, which are counted for the first of them.
    if (entry.offset == 0) size += entry.bytes.size();
  }
}

void DeviceCodeSize::check() const {
  constexpr std::uint64_t two_gibibytes = std::uint64_t{2} << 30;
  std::uint64_t total = 0;
  std::vector<Strings> rows;
  for (const auto& [name, size] : bytes_) {
    total += size;
    rows.push_back({name, format_size(size)});
  }
  if (total < two_gibibytes) return;
  throw Error(
      fmt::format(
          "the output would hold {} of device code, and host code cannot reach across more than 2 GiB:\n{}",
          format_size(total), table(rows)),
      {"compress it (--gpu-compress, and nvcc -Xfatbin -compress-all), build for fewer architectures "
       "(--gpu-arch), or split it into shared libraries"});
}

}  // namespace gpu_ld
