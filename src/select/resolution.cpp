#include "gpu_ld/select/resolution.hpp"

#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

// The differences between linkers can change a CUDA link only through these, so only they are worth a
// question to the host compiler.
bool needs_exact_linker(const Inputs& inputs) {
  return std::ranges::any_of(inputs.sequence, [](const Input& input) {
    if (input.archive != nullptr) return !input.archive->modules().empty();
    return input.object != nullptr && !input.toolkit_library.empty();
  });
}

std::unique_ptr<Resolver> make_resolver(const InputReader& reader) {
  const Inputs& inputs = reader.inputs();
  const bool is_exact = needs_exact_linker(inputs);
  const bool may_ask = reader.may_ask_host() && (is_exact || inputs.request().has(Effect::use_linker));
  switch (may_ask ? reader.context().probes.linker() : Linker::bfd) {
    case Linker::gold: return std::make_unique<Gold>(reader, is_exact);
    case Linker::lld: return make_lld(reader, is_exact);
    case Linker::mold: return make_mold(reader, is_exact);
    default: return make_bfd(reader, is_exact);
  }
}

}  // namespace

void Demands::add(Demands more) {
  append(needed, more.needed);
  append(bindings, more.bindings);
  append(copies, more.copies);
  append(warnings, more.warnings);
  pulled_by_device_link.merge(more.pulled_by_device_link);
  places.merge(more.places);
  hidden.merge(more.hidden);
}

const Object* Resolution::first_taken(const std::function<bool(const Object&)>& is_wanted) const {
  for (const Taken& each : taken) {
    if (!each.object->is_shared() && is_wanted(*each.object)) return each.object;
  }
  return nullptr;
}

const Taken* Resolution::find(const Object* object) const {
  const auto found = index_of_taken.find(&object->as_named());
  return found != index_of_taken.end() ? &taken[found->second] : nullptr;
}

std::vector<SymbolId> Resolution::undefined() const {
  std::vector<SymbolId> symbols;
  for (SymbolId symbol = 0; symbol < states.size(); ++symbol) {
    if (states[symbol].is_undefined()) symbols.push_back(symbol);
  }
  return symbols;
}

std::string Resolution::why_needed(SymbolId symbol, const SymbolTable& table) const {
  const Object* user = (*this)[symbol].user;
  return fmt::format("{} needs {}", user != nullptr ? user->origin.name() : "the link",
                     demangle(table.name(symbol)));
}

Resolution resolve_symbols(const InputReader& reader, const Demands& demands) {
  return std::move(*make_resolver(reader)).run(demands);
}

}  // namespace gpu_ld
