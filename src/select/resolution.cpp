#include "gpu_ld/select/resolution.hpp"

#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {
namespace {

// The differences between linkers can change a CUDA link only through an archive with modules or a shared
// library of the toolkit. So only those are worth a question to the host compiler.
bool needs_exact_linker(const Inputs& inputs) {
  return std::ranges::any_of(inputs.sequence, [](const Input& input) {
    if (input.archive != nullptr) return !input.archive->modules().empty();
    return input.object != nullptr && !input.toolkit_library.empty();
  });
}

// Where the host compiler is not asked which linker it runs, we assume GNU ld.
std::unique_ptr<Resolver> make_resolver(const InputReader& reader) {
  const Inputs& inputs = reader.inputs();
  const Precision precision = needs_exact_linker(inputs) ? Precision::exact : Precision::approximate;
  const bool is_worth_asking = precision == Precision::exact || inputs.request().has(Effect::use_linker);
  Linker linker = Linker::bfd;
  if (reader.may_ask_host() && is_worth_asking) linker = reader.context().probes.linker();

  switch (linker) {
    case Linker::gold: return std::make_unique<Gold>(reader, precision);
    case Linker::lld: return make_lld(reader, precision);
    case Linker::mold: return make_mold(reader, precision);
    default: return make_bfd(reader, precision);
  }
}

}  // namespace

void Demands::add(Demands more) {
  append(needed, more.needed);
  append(bindings, more.bindings);
  append(copies, more.copies);
  append(findings, more.findings);
  pulled_by_device_link.merge(more.pulled_by_device_link);
  first_needs.merge(more.first_needs);
  private_symbols.merge(more.private_symbols);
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
