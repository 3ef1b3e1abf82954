#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gpu_ld {

using SymbolId = std::uint32_t;

// Numbers every symbol name once, so that resolving is a matter of indexing arrays. A Haskell program brings
// some hundred thousand names, which is why this is a flat table and not std::unordered_map.
class SymbolTable {
 public:
  // The name must outlive the table, as those in mapped files do.
  SymbolId intern(std::string_view name);
  SymbolId intern_copy(std::string name);

  // The same for many, which is much quicker.
  std::vector<SymbolId> intern_all(std::span<const std::string_view> names);

  // Makes room for this many more.
  void reserve(std::size_t count);

  std::optional<SymbolId> find(std::string_view name) const;
  std::string_view name(SymbolId id) const { return names_[id]; }
  SymbolId size() const { return static_cast<SymbolId>(names_.size()); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    SymbolId id_plus_one = 0;
  };

  SymbolId insert(std::string_view name, std::uint32_t hash);
  std::size_t slot_of(std::string_view name, std::uint32_t hash) const;

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::vector<std::string_view> names_;
  std::deque<std::string> copies_;
};

}  // namespace gpu_ld
