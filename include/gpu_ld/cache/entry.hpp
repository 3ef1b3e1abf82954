// A stored device link, in format version 1:
//
//     the image's object, the stub, nvlink's messages
//     u64 size of each of the three, u32 version, "GPLD"
//
// and then the checksum that every stored file has. The image comes first because a linker ignores what
// follows an object, so a hard link to the entry is all that a hit takes, however large the image is.
//
// A part of an entry is stored among the answers, in the same form. In place of the image it has where its
// code is, so that no code is stored twice: "KEY OFFSET SIZE".
#pragma once

#include <optional>
#include <string>

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

struct CacheEntry {
  Bytes image_object;
  Bytes stub;  // Its object if it was compiled; else the ids of the modules that nvlink added, a line each.
  std::string_view messages;
};

// What follows the three parts.
std::string encode_footer(const CacheEntry& entry);

// `contents` is without the checksum. Nothing if it is not an entry of this version.
std::optional<CacheEntry> decode_entry(Bytes contents);

}  // namespace gpu_ld
