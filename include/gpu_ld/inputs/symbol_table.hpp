// Numbers every symbol name once, so that resolving is a matter of indexing arrays. A Haskell program brings
// some hundred thousand names, which is why this is a flat hash table and not std::unordered_map.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpu_ld {

using SymbolId = std::uint32_t;

class SymbolTable {
 public:
  // Returns the number of a name, and gives it the next one if it is new. The name must outlive the table, as
  // those in mapped files do.
  SymbolId intern(std::string_view name);
  // Does the same for a name that the table has to keep itself.
  SymbolId intern_copy(std::string name);

  // Does what `intern` does for each name, but much more quickly.
  std::vector<SymbolId> intern_all(std::span<const std::string_view> names);

  // Makes room for this many more names.
  void reserve(std::size_t count);

  std::optional<SymbolId> find(std::string_view name) const;
  std::string_view name(SymbolId id) const { return names_[id]; }
  SymbolId size() const { return static_cast<SymbolId>(names_.size()); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    SymbolId id_plus_one = 0;

    bool is_empty() const { return id_plus_one == 0; }
    SymbolId id() const { return id_plus_one - 1; }
  };

  // The number of slots is always a power of two.
  static constexpr std::size_t initial_slots = 256;

  SymbolId insert(std::string_view name, std::uint32_t hash);
  std::size_t first_slot_for(std::uint32_t hash) const { return hash & (slots_.size() - 1); }
  std::size_t slot_of(std::string_view name, std::uint32_t hash) const;

  std::vector<Slot> slots_ = std::vector<Slot>(initial_slots);
  std::vector<std::string_view> names_;  // A SymbolId is the index.
  std::deque<std::string> copies_;
};

}  // namespace gpu_ld
