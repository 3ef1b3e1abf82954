// mold reads the whole line before it takes any member, and ranks the definitions of each symbol: objects,
// then libraries in their order, strong before weak, and common symbols last. So `main.o libweak.a
// libstrong.a` takes the member of libstrong.a, where the other linkers stop at libweak.a.
//
// A shared library under --as-needed sleeps until something needs it, and till then its own needs take
// nothing.
#include <unordered_set>

#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

class Mold : public Resolver {
 public:
  using Resolver::Resolver;

 private:
  void read_object(const Input& input) override {
    if (result_.find(input.object) == nullptr && is_as_needed(input)) asleep_.insert(input.object);
    Resolver::read_object(input);
  }

  void read_archive(const Archive& archive) override {
    for (const auto& [symbol, member] : archive.index())
      rivals_[symbol].push_back({&archive, member, position_});
  }

  void read_symbol(const Symbol& symbol, const Object& object) override {
    if (object.is_shared() && is_definition(symbol.kind))
      rivals_[symbol.id].push_back({nullptr, 0, position_});
    if (symbol.kind == Kind::common) pending_.push_back(symbol.id);
    if (is_definition(symbol.kind) || !asleep_.contains(&object)) Resolver::read_symbol(symbol, object);
  }

  void after_line() override {
    while (!pending_.empty()) {
      const SymbolId symbol = pending_.back();
      pending_.pop_back();
      const std::optional<Offer> best = best_rival(symbol);
      if (!best) continue;
      best->archive != nullptr ? take(object_of(*best), best->position, symbol) : wake(object_of(*best));
    }
  }

  int strength(Kind kind) const override { return kind == Kind::common ? 0 : Resolver::strength(kind); }

  const Object& object_of(const Offer& offer) const {
    return offer.archive != nullptr ? offer.archive->member(offer.member)
                                    : *inputs_.sequence[offer.position].object;
  }

  void wake(const Object& library) {
    if (asleep_.erase(&library) == 0) return;
    for (const Symbol& symbol : library.symbols) Resolver::read_symbol(symbol, library);
  }

  std::optional<Offer> best_rival(SymbolId symbol) {
    const Resolution::State entry = state(symbol);
    const Object* definer = entry.definer;
    const bool is_in_object =
        entry.is_defined &&
        (definer == nullptr || (!definer->is_shared() && !result_.find(definer)->for_symbol));
    if (is_in_object && !entry.is_common()) return {};
    const std::vector<Offer>& rivals = rivals_[symbol];
    if (rivals.size() == 1 && !entry.is_common()) return rivals.front();
    for (const Kind kind : {Kind::defined, Kind::weak_defined, Kind::common}) {
      if (kind == Kind::common && is_in_object) break;
      for (const Offer& rival : rivals) {
        if (reader_.readable(object_of(rival)).has({symbol, kind})) return rival;
      }
    }
    return {};
  }

  std::unordered_map<SymbolId, std::vector<Offer>> rivals_;
  std::unordered_set<const Object*> asleep_;
};

}  // namespace

std::unique_ptr<Resolver> make_mold(const InputReader& reader, bool is_exact) {
  return std::make_unique<Mold>(reader, is_exact);
}

}  // namespace gpu_ld
