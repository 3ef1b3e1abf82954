#include "gpu_ld/select/linkers/resolver.hpp"

namespace gpu_ld {

Resolver::Resolver(const InputReader& reader, Precision precision)
    : reader_(reader), inputs_(reader.inputs()), precision_(precision) {
  for (const std::string& name : inputs_.request().link.wrapped_symbols) {
    wrapped_[inputs_.symbol(name)] = inputs_.symbol("__wrap_" + name);
    wrapped_[inputs_.symbol("__real_" + name)] = inputs_.symbol(name);
  }
}

Resolution Resolver::run(const Demands& demands) && {
  // The members that are read on the way bring more symbols, so there is room for a quarter more.
  const std::size_t symbol_count = inputs_.symbols().size();
  result_.states.reserve(symbol_count + symbol_count / 4);
  demands_ = &demands;
  read_command_line();
  read_demands(demands);

  std::vector<std::size_t> group_starts;
  for (position_ = 0; position_ < inputs_.sequence.size(); ++position_) {
    const Input& input = inputs_.sequence[position_];
    if (input.kind == Input::Kind::begin_group) group_starts.push_back(position_);
    if (input.kind == Input::Kind::end_group && !group_starts.empty()) {
      after_group(group_starts.back());
      group_starts.pop_back();
    }
    visit(input);
  }
  if (!group_starts.empty()) after_group(group_starts.front());  // ld closes a group that is left open.
  after_line();
  return std::move(result_);
}

// Records the symbols that are needed or defined before any file is read: those of -u, -e, --defsym and
// scripts, and the one at which a program starts.
void Resolver::read_command_line() {
  const Request& request = inputs_.request();
  const LinkLine& link = request.link;
  Strings needed = link.needed_symbols;
  append(needed, inputs_.script_symbols);
  if (!link.entry.empty()) needed.push_back(link.entry);
  if (link.output_kind == OutputKind::program) {
    // The host compiler's start files are not among our inputs, so their call of main is added here.
    const bool has_start_files =
        request.last_of({Effect::no_start_files, Effect::no_standard_library}) == nullptr;
    if (has_start_files) {
      needed.emplace_back("main");
    } else if (link.entry.empty()) {
      needed.emplace_back("_start");
    }
  }
  for (const SymbolDefinition& definition : link.definitions) {
    state(inputs_.symbol(definition.name)).is_defined = true;
    append(needed, definition.uses);
  }
  for (const std::string& name : needed) {
    SymbolId symbol = inputs_.symbol(name);
    // The call of main is a reference in an object, so --wrap redirects it.
    if (name == "main") symbol = after_wrapping(symbol);
    need(symbol, nullptr);
  }
}

void Resolver::read_demands(const Demands& demands) {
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
  const bool is_new = result_.index_of_taken.try_emplace(&named.as_named(), result_.taken.size()).second;
  if (!is_new) return;
  const Object& object = reader_.readable(named);
  result_.taken.push_back({.object = &object, .position = position, .for_symbol = for_symbol});

  const std::size_t pending_before = pending_.size();
  const auto private_symbols = demands_->private_symbols.find(&object);
  for (const Symbol& symbol : object.symbols) {
    const bool is_private =
        private_symbols != demands_->private_symbols.end() && is_one_of(symbol.id, private_symbols->second);
    if (!is_private) read_symbol(symbol, object);
  }
  if (object.is_unread()) has_unread_input_ = true;

  // The object's first need must be on top of the stack. A hook may have popped the stack in the meantime.
  const std::size_t first_new = std::min(pending_before, pending_.size());
  std::ranges::reverse(std::span(pending_).subspan(first_new));
}

void Resolver::read_symbol(const Symbol& symbol, const Object& object) {
  if (symbol.kind == Kind::undefined) need(after_wrapping(symbol.id), &object);
  if (symbol.kind == Kind::weak_undefined) state(symbol.id).is_weakly_needed = true;
  if (!is_definition(symbol.kind)) return;

  Resolution::State& known = state(symbol.id);
  if (known.is_defined && !replaces(symbol.kind, object, known)) return;
  known.is_defined = true;
  known.kind = symbol.kind;
  known.definer = &object;
}

// `user` is null if the link itself needs the symbol.
void Resolver::need(SymbolId symbol, const Object* user) {
  Resolution::State& known = state(symbol);
  if (user != nullptr && !known.has_static_user()) known.user = user;
  if (known.is_needed) return;
  known.is_needed = true;
  pending_.push_back(symbol);
}

// Whether the definition of `kind` in `object` takes the place of the `old` one.
bool Resolver::replaces(Kind kind, const Object& object, const Resolution::State& old) const {
  if (old.definer == nullptr) return false;  // A definition from the command line always stays.
  const bool old_is_shared = old.definer->is_shared();
  if (object.is_shared()) {
    // Of two shared libraries, the first wins.
    return !old_is_shared && library_beats_object(kind, old.kind);
  }
  if (old_is_shared) return !library_beats_object(old.kind, kind);
  return is_stronger(kind, old.kind);
}

// Compares two definitions in objects. Of two equal ones, the old one stays.
bool Resolver::is_stronger(Kind kind, Kind old_kind) const {
  if (kind == old_kind || old_kind == Kind::defined) return false;
  if (kind == Kind::defined) return true;
  // One of the two is common, and the other is weak.
  const Kind preferred = prefers_common_to_weak() ? Kind::common : Kind::weak_defined;
  return kind == preferred;
}

bool Resolver::library_beats_object(Kind in_library, Kind in_object) const {
  return in_object == Kind::common && in_library == Kind::defined && prefers_library_to_common();
}

// The table of symbols grows as members are read, so a later call may invalidate the reference.
Resolution::State& Resolver::state(SymbolId symbol) {
  if (symbol >= result_.states.size()) result_.states.resize(inputs_.symbols().size());
  return result_.states[symbol];
}

// Returns the symbol that a reference to `symbol` means under --wrap.
SymbolId Resolver::after_wrapping(SymbolId symbol) const {
  const auto wrapped = wrapped_.find(symbol);
  return wrapped != wrapped_.end() ? wrapped->second : symbol;
}

bool Resolver::is_as_needed(const Input& input) const {
  if (!input.object->is_shared()) return false;
  // An input whose symbols we do not know may need any library.
  if (has_unread_input_) return false;
  if (input.state.as_needed.has_value()) return *input.state.as_needed;
  return precision_ == Precision::exact && reader_.context().probes.links_as_needed();
}

bool Resolver::has_value_for_common(const Archive& archive, const Archive::Entry& entry) const {
  return reader_.readable(archive.member(entry.member)).has({entry.symbol, Kind::defined});
}

}  // namespace gpu_ld
