// gold, like every classic Unix linker, searches the archive at hand until it gives no more, and then forgets
// it. So in `liba.a libb.a`, a member of libb.a gets nothing from liba.a, unless the two are in a group,
// which is walked again until a walk takes nothing.
#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {

// A member may need one that stands before it in the same archive. If the index lists g.o before f.o, and
// only f is needed, then the first search takes f.o, which needs g, and the second takes g.o.
void Gold::read_archive(const Archive& archive) {
  std::size_t taken_before = 0;
  do {
    taken_before = result_.taken.size();
    search_once(archive);
  } while (result_.taken.size() != taken_before);
}

void Gold::search_once(const Archive& archive) {
  Entries rest = skip_unneeded(archive.index());
  while (!rest.empty()) {
    const Archive::Entry& entry = rest.front();
    if (is_wanted(archive, entry)) take(archive.member(entry.member), position_, entry.symbol);
    rest = skip_unneeded(rest.subspan(1));
  }
}

// Returns `entries` from the first whose symbol is needed or common. Nothing has mentioned most symbols of a
// large archive, and this tight loop passes over them more quickly than `is_wanted` would.
Gold::Entries Gold::skip_unneeded(Entries entries) const {
  const auto may_be_wanted = [states = std::span(result_.states)](const Archive::Entry& entry) {
    return entry.symbol < states.size() &&
           (states[entry.symbol].is_needed || states[entry.symbol].is_common());
  };
  return {std::find_if(entries.begin(), entries.end(), may_be_wanted), entries.end()};
}

bool Gold::is_wanted(const Archive& /*archive*/, const Archive::Entry& entry) {
  return state(entry.symbol).is_undefined();
}

void Gold::after_group(std::size_t first) {
  const std::size_t end = position_;
  std::size_t taken_before = 0;
  do {
    taken_before = result_.taken.size();
    for (position_ = first; position_ < end; ++position_) visit(inputs_.sequence[position_]);
  } while (result_.taken.size() != taken_before);
  position_ = end;
}

}  // namespace gpu_ld
