#include "gpu_ld/support/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gpu_ld {

struct Hasher::State {
  XXH3_state_t xxh3;
};

Hasher::Hasher() : state_(std::make_unique<State>()) { XXH3_128bits_reset(&state_->xxh3); }

Hasher::~Hasher() = default;

Hasher& Hasher::raw(Bytes bytes) {
  for_each_part(bytes, [&](Bytes part) { XXH3_128bits_update(&state_->xxh3, part.data(), part.size()); });
  return *this;
}

Hasher& Hasher::field(Bytes bytes) { return raw(fmt::format("{}:", bytes.size())).raw(bytes); }

Hasher& Hasher::fields(const Strings& list) {
  field(std::to_string(list.size()));
  for (const std::string& item : list) field(item);
  return *this;
}

Hasher& Hasher::file(const std::string& path) {
  const auto mapped = MappedFile::open(path);
  return field(mapped ? mapped->bytes() : Bytes{});
}

std::string Hasher::digest() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(&state_->xxh3);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::uint64_t quick_hash(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace gpu_ld
