#include "gpu_ld/inputs/symbol_table.hpp"

#include <bit>

#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {

std::size_t SymbolTable::slot_of(std::string_view name, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.id_plus_one == 0 || (slot.hash == hash && names_[slot.id_plus_one - 1] == name)) return at;
  }
}

void SymbolTable::reserve(std::size_t count) {
  const std::size_t wanted = (names_.size() + count) * 3 / 2;
  if (wanted < slots_.size()) return;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(wanted + 1)));
  names_.reserve(slots_.size() * 2 / 3);
  for (const Slot& slot : old) {
    if (slot.id_plus_one != 0) slots_[slot_of(names_[slot.id_plus_one - 1], slot.hash)] = slot;
  }
}

SymbolId SymbolTable::intern(std::string_view name) {
  reserve(1);
  return insert(name, static_cast<std::uint32_t>(quick_hash(name)));
}

// Each slot is far from the last, so it is fetched while earlier names go in.
std::vector<SymbolId> SymbolTable::intern_all(std::span<const std::string_view> names) {
  constexpr std::size_t ahead = 16;
  reserve(names.size());
  std::vector<std::uint32_t> numbers(names.size());  // First the hashes, then the ids.
  std::ranges::transform(names, numbers.begin(), quick_hash);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i + ahead < names.size()) __builtin_prefetch(&slots_[numbers[i + ahead] & (slots_.size() - 1)]);
    numbers[i] = insert(names[i], numbers[i]);
  }
  return numbers;
}

SymbolId SymbolTable::insert(std::string_view name, std::uint32_t hash) {
  Slot& slot = slots_[slot_of(name, hash)];
  if (slot.id_plus_one == 0) {
    names_.push_back(name);
    slot = {hash, size()};
  }
  return slot.id_plus_one - 1;
}

SymbolId SymbolTable::intern_copy(std::string name) {
  if (const auto known = find(name)) return *known;
  return intern(copies_.emplace_back(std::move(name)));
}

std::optional<SymbolId> SymbolTable::find(std::string_view name) const {
  const Slot& slot = slots_[slot_of(name, static_cast<std::uint32_t>(quick_hash(name)))];
  if (slot.id_plus_one == 0) return std::nullopt;
  return slot.id_plus_one - 1;
}

}  // namespace gpu_ld
