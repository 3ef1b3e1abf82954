#include "gpu_ld/cache/entry.hpp"

#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld {
namespace {

struct Footer {
  std::uint64_t image_size = 0;
  std::uint64_t stub_size = 0;
  std::uint64_t messages_size = 0;
  std::uint32_t version = 1;
  std::uint32_t magic = 0x444c5047;  // "GPLD"
};

}  // namespace

std::string encode_footer(const CacheEntry& entry) {
  return bytes_of(Footer{.image_size = entry.image_object.size(),
                         .stub_size = entry.stub.size(),
                         .messages_size = entry.messages.size()});
}

std::optional<CacheEntry> decode_entry(Bytes contents) {
  if (contents.size() < sizeof(Footer)) return std::nullopt;
  const std::size_t size = contents.size() - sizeof(Footer);
  const auto footer = load<Footer>(contents, size, "a cache entry");
  if (footer.magic != Footer{}.magic || footer.version != Footer{}.version) return std::nullopt;
  // The three sizes must add up to `size`. We subtract, since the sum of damaged sizes could overflow.
  if (footer.image_size > size || footer.stub_size > size - footer.image_size) return std::nullopt;
  if (footer.messages_size != size - footer.image_size - footer.stub_size) return std::nullopt;
  return CacheEntry{.image_object = contents.substr(0, footer.image_size),
                    .stub = contents.substr(footer.image_size, footer.stub_size),
                    .messages = contents.substr(footer.image_size + footer.stub_size, footer.messages_size)};
}

}  // namespace gpu_ld
