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

// A slot, the name that it leads to and that name's text each lie far from the last ones. So for a batch of
// names all the slots are fetched, then all the names, then all the texts, and the waits overlap.
std::vector<SymbolId> SymbolTable::intern_all(std::span<const std::string_view> names) {
  constexpr std::size_t batch = 32;
  reserve(names.size());
  std::vector<std::uint32_t> numbers(names.size());  // First the hashes, then the ids.
  const auto slot = [&](std::size_t i) -> const Slot& { return slots_[numbers[i] & (slots_.size() - 1)]; };
  const auto known = [&](std::size_t i) {
    return slot(i).id_plus_one != 0 && slot(i).hash == numbers[i] ? &names_[slot(i).id_plus_one - 1]
                                                                  : &names[i];
  };
  for (std::size_t first = 0; first < names.size(); first += batch) {
    const std::size_t end = std::min(first + batch, names.size());
    for (std::size_t i = first; i < end; ++i) {
      numbers[i] = static_cast<std::uint32_t>(quick_hash(names[i]));
      __builtin_prefetch(&slot(i));
    }
    for (std::size_t i = first; i < end; ++i) __builtin_prefetch(known(i));
    for (std::size_t i = first; i < end; ++i) __builtin_prefetch(known(i)->data());
    for (std::size_t i = first; i < end; ++i) numbers[i] = insert(names[i], numbers[i]);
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
