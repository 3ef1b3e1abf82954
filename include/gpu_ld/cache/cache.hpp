// Device links that were done before, each under a key that stands for all that it depends on. Nothing here
// ever fails a link: any trouble is a miss.
#pragma once

#include <optional>
#include <string>

#include "gpu_ld/cache/entry.hpp"

namespace gpu_ld {

class Cache {
 public:
  enum class State { missing, damaged, stored };

  struct Statistics {
    std::uint64_t entries = 0;
    std::uint64_t size = 0;
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
  };

  struct Hit {
    std::string stub;
    std::string messages;
  };

  // One target's share of an entry. Another link that leaves that target's code as it was can use it.
  struct Part {
    std::string key;
    Bytes code = {};  // Inside the entry's image.
    std::string stub = {};
    std::string messages = {};
    MappedFile file = {};  // Where `code` is.
  };

  Cache(std::string folder, std::uint64_t limit) : folder_(std::move(folder)), limit_(limit) {}

  // What `restore` would find. It writes nothing.
  State state_of(const std::string& key) const;

  // Puts the image's object in place and returns the rest of the entry, if it is stored.
  std::optional<Hit> restore(const std::string& key, const std::string& image_object) const;

  // It writes nothing.
  std::optional<Part> find_part(const std::string& key) const;

  // Drops the least recently used entries to make room.
  void store(const std::string& key, const CacheEntry& entry, std::span<const Part> parts = {}) const;

  Statistics statistics() const;

  // Removes only what gpu-ld wrote.
  void clear() const;

 private:
  void trim() const;

  std::string folder_;
  std::uint64_t limit_;
};

}  // namespace gpu_ld
