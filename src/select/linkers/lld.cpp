// lld remembers which symbols each archive has, so `libk.a main.o` links: the first archive that has a symbol
// also serves a need that comes later.
//
// It follows each reference to its end before it turns to the next. If main.o needs f and then h, and f.o
// needs g, the members are taken in the order f.o, g.o, h.o.
#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

class Lld : public Resolver {
 public:
  using Resolver::Resolver;

 private:
  void read_archive(const Archive& archive) override {
    for (const Archive::Entry& entry : archive.index()) {
      const SymbolId symbol = entry.symbol;
      if (state(symbol).is_common() && looks_up_commons() && has_value_for_common(archive, entry)) {
        take(archive.member(entry.member), position_, symbol);
      }
      const bool has_earlier_provider = provider_of(symbol).archive != nullptr;
      if (has_earlier_provider || state(symbol).is_defined) continue;

      provider_of(symbol) = {.archive = &archive, .member = entry.member, .position = position_};
      if (state(symbol).is_undefined()) {
        pending_.push_back(symbol);
        take_members_for_pending();
      }
    }
  }

  // lld follows each reference of a shared library at once, before it has seen the library's later symbols.
  void read_symbol(const Symbol& symbol, const Object& object) override {
    Resolver::read_symbol(symbol, object);
    if (object.is_shared()) take_members_for_pending();
  }

  void after_file() override { take_members_for_pending(); }

  // A symbol that no archive has had so far is dropped here. `read_archive` brings it back if one has it.
  void take_members_for_pending() {
    while (!pending_.empty()) {
      const SymbolId symbol = pending_.back();
      pending_.pop_back();
      const Provider provider = provider_of(symbol);
      if (provider.archive != nullptr && state(symbol).is_undefined()) {
        take(provider.archive->member(provider.member), provider.position, symbol);
      }
    }
  }

  // Whether a common symbol takes a member that gives it a value. That is --fortran-common, which is the
  // default in lld 12 to 14.
  bool looks_up_commons() const {
    const std::optional<bool> option = inputs_.request().link.looks_up_commons;
    if (option.has_value()) return *option;
    const unsigned version = reader_.context().probes.lld_version();
    return version >= 12 && version <= 14;
  }

  Provider& provider_of(SymbolId symbol) {
    if (symbol >= providers_.size()) providers_.resize(inputs_.symbols().size());
    return providers_[symbol];
  }

  std::vector<Provider> providers_;  // This has the first member that defines each SymbolId.
};

}  // namespace

std::unique_ptr<Resolver> make_lld(const InputReader& reader, Precision precision) {
  return std::make_unique<Lld>(reader, precision);
}

}  // namespace gpu_ld
