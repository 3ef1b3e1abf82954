// A static library. Its index is read at once, and each member when it is first asked for, so that a large
// archive costs only as much as the link takes from it. A member is known by its offset in the file.
#pragma once

#include <deque>
#include <map>

#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/inputs/object.hpp"

namespace gpu_ld {

class Archive {
 public:
  // An entry of the index says that the member at the offset `member` defines `symbol`.
  struct Entry {
    SymbolId symbol = 0;
    std::uint64_t member = 0;
  };

  // This says how much an archive has to do with CUDA. The values are in ascending order.
  enum class Involvement { none, calls_toolkit, holds_cuda };

  // Damage is an error only where it may hide CUDA code. Otherwise it is left for the host linker to report.
  Archive(std::string path, Bytes bytes, SymbolTable& table);

  // Makes an archive without a file, for the objects between --start-lib and --end-lib. `add` supplies them,
  // and numbers them in place of offsets.
  explicit Archive(SymbolTable& table) : table_(&table) {}
  void add(Object object);

  const std::string& path() const { return path_; }
  // Returns "cufft" for NVIDIA's libcufft_static.a, and nothing for an archive of the user's.
  const std::string& toolkit_library() const { return toolkit_library_; }
  bool is_thin() const { return file_ && file_->is_thin(); }
  const std::vector<Entry>& index() const { return index_; }

  const Object& member(std::uint64_t offset) const;
  // Reads every member, and returns them in the order of the file.
  std::vector<const Object*> members() const;
  // Returns the first member in the index, or null if that is empty.
  const Object* first_member() const;

  // Returns offsets from the index, so it reads no member.
  std::vector<std::uint64_t> members_defining(SymbolId symbol) const;

  // Returns the index entries for the wrappers of modules, except that of cudadevrt.
  const std::vector<Entry>& modules() const { return modules_; }

  // This may read the symbols of every member.
  Involvement involvement() const;

  // Returns the files that the members of a thin archive have been read from.
  const Strings& member_files() const { return member_files_; }

 private:
  void add_to_index(const std::vector<ar::IndexEntry>& entries);
  void add_to_index(SymbolId symbol, std::uint64_t member);
  void add_to_index(const Object& object, std::uint64_t member);
  Bytes contents(const ar::Member& member) const;
  void read_all_members() const;
  Involvement involvement_of_members() const;

  std::string path_;
  std::string toolkit_library_;
  std::optional<ar::Archive> file_;  // This is unset if there is no file, or if its index is damaged.
  SymbolTable* table_;
  std::vector<Entry> index_;
  std::vector<Entry> modules_;

  // The rest keeps what has been read or worked out so far.
  mutable std::vector<Entry> sorted_index_;  // This is sorted by symbol, and empty until it is worth making.
  mutable int searches_ = 0;
  mutable std::map<std::uint64_t, Object> members_;
  mutable std::deque<MappedFile> mapped_members_;
  mutable Strings member_files_;
  mutable std::optional<Involvement> involvement_;
};

}  // namespace gpu_ld
