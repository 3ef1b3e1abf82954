#include "gpu_ld/sharing/reach.hpp"

#include "gpu_ld/formats/shadows.hpp"

namespace gpu_ld {

using device_code::Definition;

const device_code::Graph& Reach::Unit::graph() {
  if (!known_graph)
    known_graph = reading(object->origin.name(), [&] { return device_code::graph_of(module->code); });
  return *known_graph;
}

Reach::Unit* Reach::Scope::find(std::string_view name) {
  if (!index) {
    index.emplace();
    for (const Definition::Binding binding : {Definition::Binding::global, Definition::Binding::weak}) {
      for (Unit* unit : units) {
        for (const auto& [defined, definition] : unit->graph()) {
          if (definition.binding == binding) index->try_emplace(defined, unit);
        }
      }
    }
    const auto opaque = std::ranges::find_if(units, [](const Unit* unit) {
      return unit->image != nullptr && device_code::has_only_lto(unit->module->code);
    });
    if (opaque != units.end()) {
      for (const std::string& guess : (*opaque)->library->names_of_opaque_code())
        index->try_emplace(guess, *opaque);
    }
  }
  const auto found = index->find(name);
  return found != index->end() ? found->second : nullptr;
}

Reach::Reach(const std::vector<Part>& own, const std::vector<const LibraryCode*>& libraries) {
  for (const Part& part : own) add(own_, part);
  for (const LibraryCode* library : libraries) {
    Scope& scope = libraries_.emplace_back(library, Scope{}).second;
    for (const Image& image : library->images) {
      for (const cuda::Module* module : image.modules)
        add(scope, {&library->object, module, library, &image});
    }
  }
  for (const LibraryCode* library : libraries) {
    Scope& scope = libraries_.emplace_back(library, Scope{}).second;
    for (const cuda::Module& copy : library->copies) add(scope, {&library->object, &copy, library});
  }
}

void Reach::add(Scope& scope, const Part& part) {
  if (!part.module->is_merge) scope.units.push_back(&units_.emplace(part.module, Unit{part}).first->second);
}

void Reach::add_own_names(const std::set<std::string_view>& names) {
  own_names_.insert(names.begin(), names.end());
}

// Null if the output defines it, but in no module that we can follow.
std::optional<Reach::Unit*> Reach::resolve(Unit* user, const std::string& name) {
  if (user != nullptr) {
    const auto own = user->graph().find(name);
    if (own != user->graph().end() && own->second.binding != Definition::Binding::weak) return user;
  }
  const LibraryCode* home = user != nullptr ? user->library : nullptr;
  if (user != nullptr && user->image != nullptr) {
    const auto scope = std::ranges::find(libraries_, home, &decltype(libraries_)::value_type::first);
    if (Unit* unit = scope->second.find(name)) return unit;
  }
  const auto in_output = [&]() -> std::optional<Unit*> {
    Unit* unit = own_.find(name);
    return unit != nullptr || own_names_.contains(name) ? std::optional(unit) : std::nullopt;
  };
  // Code that has never had a device link has no earlier meaning to keep.
  const bool is_fresh =
      home == nullptr || (user->image != nullptr && user->image->access == Image::Access::open);
  if (const auto unit = is_fresh ? in_output() : std::nullopt) return unit;
  for (auto& [library, scope] : libraries_) {
    if (Unit* unit = scope.find(name)) return unit;
  }
  return in_output();
}

void Reach::push(Unit* unit, const std::string& name, const Trail& trail) {
  if (seen_.emplace(unit, name).second) pending_.push_back({unit, name, trail});
}

void Reach::follow(Unit* user, const std::string& name, const Trail& trail) {
  const std::optional<Unit*> definer = resolve(user, name);
  const bool is_from_library = user != nullptr && user->library != nullptr;
  if (!definer && is_from_library) unresolved.push_back({user->object->origin.name(), name});
  if (!definer || *definer == nullptr) return;
  const bool is_new_trail =
      user != nullptr && (!is_from_library || trail.symbol.empty()) && (*definer)->library != user->library;
  push(*definer, name, is_new_trail ? Trail{user->object->origin.name(), name} : trail);
}

void Reach::need(const Trail& trail) { follow(nullptr, trail.symbol, trail); }

void Reach::start_at(const cuda::Module& module,
                     const std::function<bool(const std::string&, const Definition&)>& is_root) {
  const auto unit = units_.find(&module);
  if (unit == units_.end()) return;
  for (const auto& [name, definition] : unit->second.graph()) {
    if (is_root(name, definition)) push(&unit->second, name, {});
  }
}

std::vector<Find> Reach::variables_named_in(const cuda::Module& module) {
  std::vector<Find> finds;
  const auto user = units_.find(&module);
  if (user == units_.end()) return finds;
  for (const auto& [name, definition] : user->second.graph()) {
    for (const std::string& use : definition.uses) {
      Unit* definer = resolve(&user->second, use).value_or(nullptr);
      if (definer == nullptr || definer == &user->second || definer->library == nullptr) continue;
      const auto used = definer->graph().find(use);
      if (used != definer->graph().end() && used->second.kind == Definition::Kind::datum)
        finds.push_back({*definer, {user->second.object->origin.name(), use}});
    }
  }
  return finds;
}

std::vector<Find> Reach::walk() {
  std::vector<Find> finds;
  for (; !pending_.empty(); pending_.pop_front()) {
    const auto& [unit, name, trail] = pending_.front();
    const auto definition = unit->graph().find(name);
    const bool is_unseen = definition == unit->graph().end();
    if (unit->library != nullptr) {
      if (!std::exchange(unit->is_entered, true)) finds.push_back({*unit, trail});
      const bool is_datum = !is_unseen && definition->second.kind == Definition::Kind::datum;
      if (is_datum &&
          (unit->image != nullptr ? unit->library->is_table(name) : unit->library->is_borrowed_table(name))) {
        tables.insert(cuda::table_name(name));
      } else if (is_datum || is_unseen) {
        finds.push_back({*unit, trail, name, is_unseen});
      }
    }
    if (is_unseen) continue;
    for (const std::string& use : definition->second.uses) follow(unit, use, trail);
  }
  return finds;
}

}  // namespace gpu_ld
