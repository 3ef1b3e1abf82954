// GNU ld searches archives as gold does, and has two habits of its own.
//
// It forgets a shared library under --as-needed that nothing needs yet, so `--as-needed libk.so main.o
// libk.a` takes the member of libk.a.
//
// It looks in libraries for the value of a common symbol. If main.o has the common symbol `v`, then
// `main.o libk.a` takes the member that defines `v`, although `v` is not undefined.
#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

class Bfd : public Gold {
 public:
  using Gold::Gold;

 private:
  void read_object(const Input& input) override {
    const Object& object = *input.object;
    const bool is_dropped = object.is_shared() && !defines_undefined_symbol(object) && is_as_needed(input);
    if (!is_dropped) Gold::read_object(input);
  }

  bool defines_undefined_symbol(const Object& library) {
    return std::ranges::any_of(library.symbols, [&](const Symbol& symbol) {
      return is_definition(symbol.kind) && state(symbol.id).is_undefined();
    });
  }

  bool is_wanted(const Archive& archive, const Archive::Entry& entry) override {
    const Resolution::State& known = state(entry.symbol);
    return known.is_undefined() || (known.is_common() && has_value_for_common(archive, entry));
  }

  bool prefers_library_to_common() const override { return true; }
};

}  // namespace

std::unique_ptr<Resolver> make_bfd(const InputReader& reader, Precision precision) {
  return std::make_unique<Bfd>(reader, precision);
}

}  // namespace gpu_ld
