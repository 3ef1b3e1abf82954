// Bounds-checked access to the bytes of input files, which may be damaged. Every reader goes through these
// functions, and each throws an Error where it would read past the end. Their parameter `what` names the
// thing that is being read, for that error's message.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

static_assert(std::endian::native == std::endian::little, "CUDA's hosts and formats are little-endian");

inline Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, const char* what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error(fmt::format("{} is cut short", what));
  }
  return bytes.substr(offset, size);
}

inline Bytes slice_from(Bytes bytes, std::uint64_t offset, const char* what) {
  return bytes.substr(slice(bytes, 0, offset, what).size());
}

// Returns `count` records of `size` bytes each. The count is capped so that the product cannot overflow; a
// capped count is still too large, and throws.
inline Bytes slice_array(Bytes bytes, std::uint64_t offset, std::uint64_t count, std::size_t size,
                         const char* what) {
  return slice(bytes, offset, std::min<std::uint64_t>(count, bytes.size() + 1) * size, what);
}

// Returns a copy of the value at `offset`. A reference could be misaligned, because archive members are
// aligned to two bytes only.
template <typename Value>
Value load(Bytes bytes, std::uint64_t offset, const char* what) {
  Value value;
  std::memcpy(&value, slice(bytes, offset, sizeof value, what).data(), sizeof value);
  return value;
}

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Returns the null-terminated string at `offset`.
inline std::string_view string_at(Bytes table, std::uint64_t offset, const char* what) {
  const std::size_t end = table.find('\0', offset);
  if (end == Bytes::npos) throw Error(fmt::format("{} lies outside its string table", what));
  return table.substr(offset, end - offset);
}

constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace gpu_ld
