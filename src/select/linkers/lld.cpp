// lld remembers what each archive offers, so `libk.a main.o` links: the first archive that has a symbol
// serves a need that comes later. It follows each reference to its end before it turns to the next.
#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

class Lld : public Resolver {
 public:
  using Resolver::Resolver;

 private:
  void read_archive(const Archive& archive) override {
    for (const Archive::Entry& entry : archive.index()) {
      if (state(entry.symbol).is_common() && looks_up_commons() && has_value_for_common(archive, entry)) {
        take(archive.member(entry.member), position_, entry.symbol);
      }
      if (offer(entry.symbol).archive != nullptr || state(entry.symbol).is_defined) continue;
      offer(entry.symbol) = {&archive, entry.member, position_};
      if (!state(entry.symbol).is_undefined()) continue;
      pending_.push_back(entry.symbol);
      fetch_pending();
    }
  }

  // It follows a shared library's references before it has seen the library's definitions.
  void read_symbol(const Symbol& symbol, const Object& object) override {
    Resolver::read_symbol(symbol, object);
    if (object.is_shared()) fetch_pending();
  }

  void after_file() override { fetch_pending(); }

  void fetch_pending() {
    while (!pending_.empty()) {
      const SymbolId symbol = pending_.back();
      pending_.pop_back();
      const auto [archive, member, position] = offer(symbol);
      if (archive != nullptr && state(symbol).is_undefined()) take(archive->member(member), position, symbol);
    }
  }

  bool looks_up_commons() const {
    if (const auto asked = inputs_.request().link.looks_up_commons) return *asked;
    const unsigned version = reader_.context().probes.lld_version();
    return version >= 12 && version < 15;
  }

  Offer& offer(SymbolId symbol) {
    if (symbol >= offers_.size()) offers_.resize(inputs_.symbols().size());
    return offers_[symbol];
  }

  std::vector<Offer> offers_;  // By SymbolId.
};

}  // namespace

std::unique_ptr<Resolver> make_lld(const InputReader& reader, bool is_exact) {
  return std::make_unique<Lld>(reader, is_exact);
}

}  // namespace gpu_ld
