// gold, like every classic Unix linker, searches the archive at hand until it gives no more, and then forgets
// it. So in `liba.a libb.a`, a member of libb.a gets nothing from liba.a, unless the two are in a group,
// which is walked again until a walk takes nothing.
#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {

// A quick first test, since nothing has mentioned most of a large archive's symbols.
Gold::Entries Gold::from_first_open(Entries entries) const {
  const auto is_open = [states = std::span(result_.states)](const Archive::Entry& entry) {
    return entry.symbol < states.size() &&
           (states[entry.symbol].is_needed || states[entry.symbol].is_common());
  };
  return {std::find_if(entries.begin(), entries.end(), is_open), entries.end()};
}

void Gold::read_archive(const Archive& archive) {
  for (std::size_t before = SIZE_MAX; std::exchange(before, result_.taken.size()) != result_.taken.size();) {
    for (Entries rest = archive.index(); !(rest = from_first_open(rest)).empty(); rest = rest.subspan(1)) {
      const Archive::Entry& entry = rest.front();
      if (is_wanted(archive, entry)) take(archive.member(entry.member), position_, entry.symbol);
    }
  }
}

bool Gold::is_wanted(const Archive& /*archive*/, const Archive::Entry& entry) {
  return state(entry.symbol).is_undefined();
}

void Gold::after_group(std::size_t first) {
  const std::size_t end = position_;
  for (std::size_t before = SIZE_MAX; std::exchange(before, result_.taken.size()) != result_.taken.size();) {
    for (position_ = first; position_ < end; ++position_) visit(inputs_.sequence[position_]);
  }
  position_ = end;
}

}  // namespace gpu_ld
