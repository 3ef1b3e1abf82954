#include "gpu_ld/inputs/symbol_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

std::uint32_t hash_of_name(std::string_view name) { return static_cast<std::uint32_t>(quick_hash(name)); }

}  // namespace

// Returns the slot that has the name, or else the empty one where it belongs. The search is linear probing.
std::size_t SymbolTable::slot_of(std::string_view name, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = first_slot_for(hash);; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.is_empty() || (slot.hash == hash && names_[slot.id()] == name)) return at;
  }
}

// The table is kept at most two thirds full.
void SymbolTable::reserve(std::size_t count) {
  const std::size_t wanted = (names_.size() + count) * 3 / 2;
  if (wanted < slots_.size()) return;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(wanted + 1)));
  names_.reserve(slots_.size() * 2 / 3);
  for (const Slot& slot : old) {
    if (!slot.is_empty()) slots_[slot_of(names_[slot.id()], slot.hash)] = slot;
  }
}

SymbolId SymbolTable::intern(std::string_view name) {
  reserve(1);
  return insert(name, hash_of_name(name));
}

// Looking up a name reads three places in memory that are seldom in the processor's cache: its slot, the
// entry of `names_` that the slot leads to, and that entry's text. So for a batch of names we prefetch all
// the slots, then all the entries, then all the texts, and the waits overlap.
std::vector<SymbolId> SymbolTable::intern_all(std::span<const std::string_view> names) {
  constexpr std::size_t batch_size = 32;
  reserve(names.size());
  std::vector<SymbolId> ids(names.size());
  std::array<std::uint32_t, batch_size> hashes{};
  for (std::size_t first = 0; first < names.size(); first += batch_size) {
    const auto batch = names.subspan(first, std::min(batch_size, names.size() - first));
    // Returns the entry that `insert` will compare the name with. If the first slot has none, the name itself
    // serves as a harmless address to prefetch.
    const auto likely_entry = [&](std::size_t i) {
      const Slot& slot = slots_[first_slot_for(hashes[i])];
      return !slot.is_empty() && slot.hash == hashes[i] ? &names_[slot.id()] : &batch[i];
    };
    for (std::size_t i = 0; i < batch.size(); ++i) {
      hashes[i] = hash_of_name(batch[i]);
      __builtin_prefetch(&slots_[first_slot_for(hashes[i])]);
    }
    for (std::size_t i = 0; i < batch.size(); ++i) __builtin_prefetch(likely_entry(i));
    for (std::size_t i = 0; i < batch.size(); ++i) __builtin_prefetch(likely_entry(i)->data());
    for (std::size_t i = 0; i < batch.size(); ++i) ids[first + i] = insert(batch[i], hashes[i]);
  }
  return ids;
}

// The caller must have reserved room for the name.
SymbolId SymbolTable::insert(std::string_view name, std::uint32_t hash) {
  Slot& slot = slots_[slot_of(name, hash)];
  if (slot.is_empty()) {
    names_.push_back(name);
    slot = {.hash = hash, .id_plus_one = size()};
  }
  return slot.id();
}

SymbolId SymbolTable::intern_copy(std::string name) {
  if (const auto known = find(name)) return *known;
  return intern(copies_.emplace_back(std::move(name)));
}

std::optional<SymbolId> SymbolTable::find(std::string_view name) const {
  const Slot& slot = slots_[slot_of(name, hash_of_name(name))];
  if (slot.is_empty()) return std::nullopt;
  return slot.id();
}

}  // namespace gpu_ld
