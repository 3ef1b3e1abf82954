#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {

Resolver::Resolver(const InputReader& reader, bool is_exact)
    : reader_(reader), inputs_(reader.inputs()), is_exact_(is_exact) {
  for (const std::string& name : inputs_.request().link.wrapped_symbols) {
    wrapped_[inputs_.symbol(name)] = inputs_.symbol("__wrap_" + name);
    wrapped_[inputs_.symbol("__real_" + name)] = inputs_.symbol(name);
  }
}

Resolution Resolver::run(const Demands& demands) && {
  result_.states.reserve(inputs_.symbols().size() * std::size_t{5} / 4);  // Members bring more.
  demands_ = &demands;
  start(demands);
  std::vector<std::size_t> groups;
  for (position_ = 0; position_ < inputs_.sequence.size(); ++position_) {
    const Input& input = inputs_.sequence[position_];
    if (input.kind == Input::Kind::begin_group) groups.push_back(position_);
    if (input.kind == Input::Kind::end_group && !groups.empty()) {
      after_group(groups.back());
      groups.pop_back();
    }
    visit(input);
  }
  if (!groups.empty()) after_group(groups.front());  // ld closes a group that is left open.
  after_line();
  return std::move(result_);
}

void Resolver::start(const Demands& demands) {
  const Request& request = inputs_.request();
  const LinkLine& link = request.link;
  Strings needed = link.needed_symbols;
  append(needed, inputs_.script_symbols);
  if (!link.entry.empty()) needed.push_back(link.entry);
  const bool has_start_files =
      request.last_of({Effect::no_start_files, Effect::no_standard_library}) == nullptr;
  if (link.output_kind == OutputKind::program && (has_start_files || link.entry.empty())) {
    needed.emplace_back(has_start_files ? "main" : "_start");
  }
  for (const SymbolDefinition& definition : link.definitions) {
    state(inputs_.symbol(definition.name)).is_defined = true;
    append(needed, definition.uses);
  }
  for (const std::string& name : needed) {
    need(name == "main" ? unwrapped(inputs_.symbol(name)) : inputs_.symbol(name), nullptr);
  }
  for (const SymbolId symbol : demands.needed) need(symbol, nullptr);
  for (const Binding& binding : demands.bindings) state(binding.name).is_defined = true;
  for (const Object* copy : demands.copies) take(*copy, 0, std::nullopt);
}

void Resolver::visit(const Input& input) {
  if (input.object != nullptr) read_object(input);
  if (input.archive != nullptr && input.state.whole_archive) {
    for (const Object* member : input.archive->members()) {
      take(*member, position_, std::nullopt);
      after_file();
    }
  } else if (input.archive != nullptr) {
    read_archive(*input.archive);
  }
  after_file();
}

void Resolver::take(const Object& named, std::size_t position, std::optional<SymbolId> for_symbol) {
  if (!result_.index_of_taken.try_emplace(&named.as_named(), result_.taken.size()).second) return;
  const Object& object = reader_.readable(named);
  result_.taken.push_back({&object, position, for_symbol});
  const std::size_t first_new = pending_.size();
  const auto hidden = demands_->hidden.find(&object);
  for (const Symbol& symbol : object.symbols) {
    if (hidden == demands_->hidden.end() || !is_one_of(symbol.id, hidden->second))
      read_symbol(symbol, object);
  }
  has_unread_input_ |= object.is_unread();
  std::ranges::reverse(std::span(pending_).subspan(std::min(first_new, pending_.size())));
}

void Resolver::read_symbol(const Symbol& symbol, const Object& object) {
  if (symbol.kind == Kind::undefined) need(unwrapped(symbol.id), &object);
  if (symbol.kind == Kind::weak_undefined) state(symbol.id).is_weakly_needed = true;
  if (!is_definition(symbol.kind)) return;
  Resolution::State& entry = state(symbol.id);
  if (entry.is_defined && !replaces(symbol.kind, object, entry)) return;
  entry.is_defined = true;
  entry.kind = symbol.kind;
  entry.definer = &object;
}

void Resolver::need(SymbolId symbol, const Object* user) {
  Resolution::State& entry = state(symbol);
  if (user != nullptr && !entry.has_static_user()) entry.user = user;
  if (!std::exchange(entry.is_needed, true)) pending_.push_back(symbol);
}

// Whether a new definition takes the place of an old one. One from the command line always stays.
bool Resolver::replaces(Kind kind, const Object& object, const Resolution::State& old) const {
  if (old.definer == nullptr) return false;
  const bool is_shared = object.is_shared();
  if (is_shared == old.definer->is_shared()) return !is_shared && strength(kind) > strength(old.kind);
  const auto [of_object, of_library] = is_shared ? std::pair(old.kind, kind) : std::pair(kind, old.kind);
  const bool library_wins =
      of_object == Kind::common && of_library == Kind::defined && prefers_library_to_common();
  return library_wins == is_shared;
}

Resolution::State& Resolver::state(SymbolId symbol) {
  if (symbol >= result_.states.size()) result_.states.resize(inputs_.symbols().size());
  return result_.states[symbol];
}

SymbolId Resolver::unwrapped(SymbolId symbol) const {
  const auto wrapped = wrapped_.find(symbol);
  return wrapped != wrapped_.end() ? wrapped->second : symbol;
}

bool Resolver::is_as_needed(const Input& input) const {
  // An input that we have not read may need anything.
  if (!input.object->is_shared() || has_unread_input_) return false;
  return input.state.as_needed ? *input.state.as_needed
                               : is_exact_ && reader_.context().probes.links_as_needed();
}

bool Resolver::has_value_for_common(const Archive& archive, const Archive::Entry& entry) const {
  return reader_.readable(archive.member(entry.member)).has({entry.symbol, Kind::defined});
}

}  // namespace gpu_ld
