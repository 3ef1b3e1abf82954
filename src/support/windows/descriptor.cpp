#include "gpu_ld/support/descriptor.hpp"

#include <array>

#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {

// The nearest that Windows offers is a file that is marked as temporary, which stays in the system's cache.
Descriptor Descriptor::in_memory(std::string_view contents) {
  std::array<char, 4 * MAX_PATH> folder{};
  std::array<char, 4 * MAX_PATH> path{};
  GetTempPathA(folder.size(), folder.data());
  if (GetTempFileNameA(folder.data(), "gpu", 0, path.data()) == 0)
    GetTempFileNameA(".", "gpu", 0, path.data());
  Descriptor file =
      own(CreateFileA(path.data(), GENERIC_READ | GENERIC_WRITE, share_all, nullptr, OPEN_EXISTING,
                      FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  if (!file || !file.write(contents)) throw windows_error("cannot create a temporary file");
  return file;
}

bool Descriptor::write(std::string_view bytes) const {
  constexpr std::size_t largest_write = 1 << 30;
  while (!bytes.empty()) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), largest_write));
    DWORD written = 0;
    if (WriteFile(handle_of(number_), bytes.data(), size, &written, nullptr) == 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) CloseHandle(handle_of(number_));
}

std::string Descriptor::contents() const {
  if (number_ < 0) return {};
  SetFilePointer(handle_of(number_), 0, nullptr, FILE_BEGIN);
  return read_to_end(number_);
}

std::string read_to_end(int descriptor) {
  std::string bytes;
  std::array<char, 16384> buffer{};
  for (;;) {
    DWORD count = 0;
    if (ReadFile(handle_of(descriptor), buffer.data(), buffer.size(), &count, nullptr) == 0 || count == 0)
      return bytes;
    bytes.append(buffer.data(), count);
  }
}

}  // namespace gpu_ld
