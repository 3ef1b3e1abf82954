// GNU ld searches archives as gold does, and has two habits of its own. It forgets a shared library under
// --as-needed that nothing needs yet, so `--as-needed libk.so main.o libk.a` takes the member of libk.a. And
// it looks for the value of a common symbol in libraries.
#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

class Bfd : public Gold {
 public:
  using Gold::Gold;

 private:
  void read_object(const Input& input) override {
    const auto is_needed = [&](const Symbol& symbol) {
      return is_definition(symbol.kind) && state(symbol.id).is_undefined();
    };
    const Object& object = *input.object;
    const bool is_dropped =
        object.is_shared() && std::ranges::none_of(object.symbols, is_needed) && is_as_needed(input);
    if (!is_dropped) Gold::read_object(input);
  }

  bool is_wanted(const Archive& archive, const Archive::Entry& entry) override {
    const Resolution::State& known = state(entry.symbol);
    return known.is_undefined() || (known.is_common() && has_value_for_common(archive, entry));
  }

  bool prefers_library_to_common() const override { return true; }
};

}  // namespace

std::unique_ptr<Resolver> make_bfd(const InputReader& reader, bool is_exact) {
  return std::make_unique<Bfd>(reader, is_exact);
}

}  // namespace gpu_ld
