// A stored device link, in format version 1:
//
//     the image's object, the stub, nvlink's messages
//     u64 size of each of the three, u32 version, "GPLD"
//
// and then the checksum that every stored file has. The image comes first because a linker ignores what
// follows an object, so a hard link to the entry is all that a hit takes, however large the image is.
//
// A part of an entry (see Cache::Part) is stored among the answers, in the same format. So that no code is
// stored twice, it has "KEY OFFSET SIZE" in place of the image, which says where its code is in the entry.
#pragma once

#include <optional>
#include <string>

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

struct CacheEntry {
  Bytes image_object;
  // If the stub was compiled, this is its object. Otherwise it lists the ids of the modules that nvlink
  // added, one on each line.
  Bytes stub;
  std::string_view messages;
};

// The bytes that follow the image's object, the stub and the messages.
std::string encode_footer(const CacheEntry& entry);

// `contents` is a stored file without its checksum. Returns nothing if it is not an entry of this version.
std::optional<CacheEntry> decode_entry(Bytes contents);

}  // namespace gpu_ld
