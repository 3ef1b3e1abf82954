// mold reads the whole line before it takes any member, and ranks the definitions of each symbol: objects,
// then libraries in their order, strong before weak, and common symbols last. So `main.o libweak.a
// libstrong.a` takes the member of libstrong.a, where the other linkers stop at libweak.a.
//
// The needs of a shared library under --as-needed take no member until something needs that library. If
// libk.so defines f and needs g, then `--as-needed libk.so libg.a` takes g.o only if something needs f.
#include <unordered_set>

#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

class Mold : public Resolver {
 public:
  using Resolver::Resolver;

 private:
  void read_object(const Input& input) override {
    const bool is_new = result_.find(input.object) == nullptr;
    if (is_new && is_as_needed(input)) unneeded_libraries_.insert(input.object);
    Resolver::read_object(input);
  }

  void read_archive(const Archive& archive) override {
    for (const auto& [symbol, member] : archive.index()) {
      providers_[symbol].push_back({.archive = &archive, .member = member, .position = position_});
    }
  }

  void read_symbol(const Symbol& symbol, const Object& object) override {
    if (object.is_shared() && is_definition(symbol.kind)) {
      providers_[symbol.id].push_back({.position = position_});
    }
    // A library may have a better definition of a common symbol, so that is looked up like a need.
    if (symbol.kind == Kind::common) pending_.push_back(symbol.id);
    const bool is_deferred_need = !is_definition(symbol.kind) && unneeded_libraries_.contains(&object);
    if (!is_deferred_need) Resolver::read_symbol(symbol, object);
  }

  void after_line() override {
    while (!pending_.empty()) {
      const SymbolId symbol = pending_.back();
      pending_.pop_back();
      const std::optional<Provider> best = best_provider(symbol);
      if (!best) continue;
      if (best->archive != nullptr) {
        take(object_of(*best), best->position, symbol);
      } else {
        mark_as_needed(object_of(*best));
      }
    }
  }

  bool prefers_common_to_weak() const override { return false; }

  const Object& object_of(const Provider& provider) const {
    if (provider.archive != nullptr) return provider.archive->member(provider.member);
    return *inputs_.sequence[provider.position].object;
  }

  // Reads the needs of a shared library that `read_symbol` has deferred.
  void mark_as_needed(const Object& library) {
    const bool was_unneeded = unneeded_libraries_.erase(&library) != 0;
    if (!was_unneeded) return;
    for (const Symbol& symbol : library.symbols) Resolver::read_symbol(symbol, library);
  }

  // Whether the definition comes from the command line, or from an object that is linked in any case.
  bool is_defined_outside_libraries(const Resolution::State& known) const {
    if (!known.is_defined) return false;
    if (known.definer == nullptr) return true;
    return !known.definer->is_shared() && !result_.find(known.definer)->for_symbol;
  }

  // Returns the member or shared library whose definition ranks highest, unless an object's outranks it.
  std::optional<Provider> best_provider(SymbolId symbol) {
    const Resolution::State known = state(symbol);
    const bool is_in_object = is_defined_outside_libraries(known);
    if (is_in_object && !known.is_common()) return std::nullopt;

    const std::vector<Provider>& providers = providers_[symbol];
    if (providers.size() == 1 && !known.is_common()) return providers.front();
    // An archive's index does not tell the kind of a definition, so the members have to be read.
    for (const Kind kind : {Kind::defined, Kind::weak_defined, Kind::common}) {
      if (kind == Kind::common && is_in_object) break;
      for (const Provider& provider : providers) {
        if (reader_.readable(object_of(provider)).has({symbol, kind})) return provider;
      }
    }
    return std::nullopt;
  }

  // These are the members and shared libraries that define each symbol, in the order of the line.
  std::unordered_map<SymbolId, std::vector<Provider>> providers_;
  // These shared libraries are under --as-needed, and nothing has needed them so far.
  std::unordered_set<const Object*> unneeded_libraries_;
};

}  // namespace

std::unique_ptr<Resolver> make_mold(const InputReader& reader, Precision precision) {
  return std::make_unique<Mold>(reader, precision);
}

}  // namespace gpu_ld
