// An ar archive is a magic string and then members, each behind a 60-byte header in ASCII. Two members are
// special: "/" is the index, which says which member defines each symbol, and "//" holds the names that are
// too long for a header. Names need not be unique, so a member is known by the offset of its header.
//
// A thin archive has the headers but not the contents: each name is the path of a file, relative to the
// archive's own folder.
#pragma once

#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld::ar {

struct Member {
  std::string_view name;
  std::uint64_t offset = 0;  // This is where the member's header starts in the archive.
  Bytes data = {};           // It is empty in a thin archive.

  // A thin archive can refer to a member of an ordinary archive. Then `name` is the path of that archive, and
  // this is the offset of the member in it.
  std::optional<std::uint64_t> nested_offset = {};
};

struct IndexEntry {
  std::string_view symbol;
  std::uint64_t member_offset = 0;
};

// A view of an archive's bytes. The constructor reads only the special members at the start.
class Archive {
 public:
  explicit Archive(Bytes bytes);

  bool is_thin() const { return is_thin_; }
  bool has_index() const { return index_width_ != 0; }
  std::vector<IndexEntry> index() const;

  Member member_at(std::uint64_t offset) const;

  // Returns the offsets of all members but the special ones, in the order of the file.
  std::vector<std::uint64_t> member_offsets() const;

 private:
  struct Header {
    std::string_view name;
    std::uint64_t size = 0;
  };

  Header header_at(std::uint64_t offset) const;

  Bytes bytes_;
  bool is_thin_ = false;
  Bytes index_;
  std::size_t index_width_ = 0;  // Each number in the index has this many bytes. It is 0 with no index.
  Bytes long_names_;
  std::uint64_t first_member_ = 0;
};

// Whether the bytes start like an archive, ordinary or thin.
bool has_magic(Bytes bytes);

}  // namespace gpu_ld::ar
