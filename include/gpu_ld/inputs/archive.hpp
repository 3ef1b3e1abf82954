#pragma once

#include <deque>
#include <map>

#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/inputs/object.hpp"

namespace gpu_ld {

// A static library. Its index is read at once, and each member when it is first asked for, so that a large
// archive costs only as much as the link takes from it.
class Archive {
 public:
  struct Entry {
    SymbolId symbol = 0;
    std::uint64_t member = 0;
  };

  // In ascending order.
  enum class Involvement { none, calls_toolkit, holds_cuda };

  Archive(std::string path, Bytes bytes, SymbolTable& table);

  // The objects between --start-lib and --end-lib, which `add` supplies.
  explicit Archive(SymbolTable& table) : table_(&table) {}
  void add(Object object);

  const std::string& path() const { return path_; }
  const std::string& toolkit_library() const { return toolkit_library_; }
  bool is_thin() const { return file_ && file_->is_thin(); }
  const std::vector<Entry>& index() const { return index_; }

  const Object& member(std::uint64_t offset) const;
  std::vector<const Object*> members() const;
  const Object* first_member() const;

  std::vector<std::uint64_t> members_defining(SymbolId symbol) const;

  // The index entries of its modules' wrappers, cudadevrt's aside.
  const std::vector<Entry>& modules() const { return modules_; }

  // May read the symbols of every member.
  Involvement involvement() const;

  // The files that a thin archive's members were read from.
  const Strings& member_files() const { return member_files_; }

 private:
  void add_to_index(SymbolId symbol, std::uint64_t member);
  void add_to_index(const Object& object, std::uint64_t member);
  Bytes contents(const ar::Member& member) const;

  std::string path_;
  std::string toolkit_library_;
  std::optional<ar::Archive> file_;
  SymbolTable* table_;
  std::vector<Entry> index_;
  std::vector<Entry> modules_;

  // What has been read so far.
  mutable std::vector<Entry> sorted_index_;  // By symbol, once searching the other has become too slow.
  mutable int searches_ = 0;
  mutable std::map<std::uint64_t, Object> members_;
  mutable std::deque<MappedFile> mapped_;
  mutable Strings member_files_;
  mutable std::optional<Involvement> involvement_;
};

}  // namespace gpu_ld
