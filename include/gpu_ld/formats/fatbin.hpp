// A fatbin holds one piece of device code in several forms: machine code (a cubin) for each architecture,
// PTX assembly that can be compiled for later ones, and code for link-time optimisation. NVIDIA does not
// document the layout; this is what the output of CUDA 12 and 13 shows.
//
//     header   u32 0xBA55ED50, u16 version, u16 header size, u64 size of the entries
//     entry    0x00 u16 kind                    0x1C u32 architecture number
//              0x04 u32 header size             0x28 u64 flags
//              0x08 u64 padded payload size     0x38 u64 size when decompressed
//              0x10 u32 compressed size         then the rest of its header, and the payload
//              0x18 u16 minor and u16 major version of the payload's format
//
// `nvcc -concat` compresses several payloads as one. The entry that holds them has their headers inside its
// own, each with its payload's offset in place of its size.
#pragma once

#include "gpu_ld/formats/architecture.hpp"
#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld::fatbin {

constexpr std::string_view magic = "\x50\xed\x55\xba";

// No entry may claim to decompress to more than this.
constexpr std::uint64_t largest_entry = std::uint64_t{2} << 30;

// A newer toolkit may have others.
enum class Kind : std::uint16_t { ptx = 1, cubin = 2, lto = 8, tile = 0x80, concatenated = 0x100 };
enum class Codec { none, lz4, zstd };

struct Entry {
  Kind kind = Kind::cubin;
  Architecture architecture = {};
  unsigned format_major = 0;
  unsigned format_minor = 0;
  bool has_debug_info = false;
  Codec codec = Codec::none;
  Bytes payload = {};
  std::uint64_t size = 0;    // When decompressed.
  Bytes bytes = {};          // In the file, with its header and padding. Concatenated entries share theirs.
  std::uint64_t offset = 0;  // Of a concatenated one, in what the payload decompresses to,
  std::uint64_t size_of_all = 0;  // and the size of that.

  // "sm_90", "compute_90", "lto_90" or "tile_90"
  std::string name() const;
  bool serves(Architecture target) const;
};

struct Fatbin {
  Bytes bytes;
  std::vector<Entry> entries;
  std::vector<Entry> unknown = {};  // Of other kinds. They serve no target, but are named and passed on.

  bool has(Kind kind) const;
  bool serves(Architecture target) const;
  Architectures architectures(Kind kind) const;
  Strings entry_names() const;

  // The entry that nvlink would take for `target`, if any.
  const Entry* best_for(Architecture target) const;
  bool has_machine_code_for(Architecture target) const;

  // The bytes of every entry that a link for `target` might look at.
  std::vector<Bytes> parts_for(Architecture target) const;

  // The bytes after the header. Those of several fatbins, behind one `header`, make another fatbin.
  Bytes body() const;
};

// Reads the fatbin at the start of `bytes`.
Fatbin read(Bytes bytes);
std::string header(std::uint64_t body_size);
// A fatbin with just this relocatable code, uncompressed.
std::string holding(const Entry& entry);

// A cubin or PTX text. It points into `storage` if it had to be decompressed.
Bytes unpack(const Entry& entry, std::string& storage);

// A piece of that. What comes before it is decompressed too, but under zstd not kept.
std::string unpack_part(const Entry& entry, std::uint64_t offset, std::uint64_t size);

}  // namespace gpu_ld::fatbin
