#include "gpu_ld/sharing/reach.hpp"

#include "gpu_ld/formats/shadows.hpp"

namespace gpu_ld {

using device_code::Definition;

namespace {

// Returns null if the graph has no definition of `name`.
const Definition* definition_in(const device_code::Graph& graph, std::string_view name) {
  const auto found = graph.find(name);
  return found != graph.end() ? &found->second : nullptr;
}

// Whether the datum `name` in a library's module is known to be constant.
bool is_table_in(const LocatedModule& where, std::string_view name) {
  if (where.is_borrowed_copy()) return where.library->is_borrowed_table(name);
  return where.library->is_table(name);
}

}  // namespace

std::string ReachedCode::need_in_words() const {
  const std::string symbol = device_code::readable_name(first_need.symbol);
  if (!is_variable()) return "needs " + symbol;
  if (is_assumed) return fmt::format("needs {}, whose LTO code may use a variable", symbol);
  if (variable == first_need.symbol) return "uses the variable " + symbol;
  return fmt::format("needs {}, which uses the variable {}", symbol, device_code::readable_name(variable));
}

// ---- The modules and their scopes ----

CodeWalker::CodeWalker(const std::vector<LocatedModule>& own_modules,
                       std::set<std::string_view> own_lto_definitions,
                       const std::vector<const LibraryCode*>& libraries)
    : own_lto_definitions_(std::move(own_lto_definitions)), libraries_(libraries) {
  for (const LocatedModule& own : own_modules) add_to_scope(output_scope_, own);
  for (const LibraryCode* library : libraries) {
    Scope& modules = module_scopes_[library];
    for (const ImageModules& image : library->images) {
      for (const cuda::Module* module : image.modules) {
        add_to_scope(modules,
                     {.object = &library->object, .module = module, .library = library, .image = &image});
      }
    }
    Scope& copies = copy_scopes_[library];
    for (const cuda::Module& copy : library->copies) {
      add_to_scope(copies, {.object = &library->object, .module = &copy, .library = library});
    }
  }
}

void CodeWalker::add_to_scope(Scope& scope, const LocatedModule& where) {
  // The module that `nvcc -r` adds only repeats the code of the others.
  if (where.module->is_merge) return;
  Node& node = nodes_.emplace(where.module, Node{.where = where}).first->second;
  scope.nodes.push_back(&node);
}

const device_code::Graph& CodeWalker::Node::graph() {
  if (!known_graph) {
    known_graph =
        reading(where.object->origin.name(), [&] { return device_code::graph_of(where.module->code); });
  }
  return *known_graph;
}

CodeWalker::Node* CodeWalker::Scope::find(std::string_view name) {
  if (!index) make_index();
  const auto found = index->find(name);
  return found != index->end() ? found->second : nullptr;
}

// The first entry for a name stays. So a global definition wins over a weak one, and both over a guess.
void CodeWalker::Scope::make_index() {
  index.emplace();
  for (const Definition::Binding binding : {Definition::Binding::global, Definition::Binding::weak}) {
    for (Node* node : nodes) {
      for (const auto& [name, definition] : node->graph()) {
        if (definition.binding == binding) index->try_emplace(name, node);
      }
    }
  }

  // LTO code has an empty graph, so we cannot tell which of a library's LTO modules defines a name. The first
  // of them stands for all.
  for (Node* node : nodes) {
    const LocatedModule& where = node->where;
    if (where.image == nullptr || !device_code::has_only_lto(where.module->code)) continue;
    for (const std::string& name : where.library->possible_lto_definitions()) index->try_emplace(name, node);
    break;
  }
}

// ---- Looking up a name ----

// Returns the module that defines `name` for code in `user`. Returns null if nothing defines it, or if the
// output's LTO code does.
//
// Several files may define one name. To a library's code it means what it meant when that library was linked.
// So if both main.o and libk.so define `helper`, the walk goes from main.o to that of main.o, and from
// libk.so to that of libk.so.
CodeWalker::Node* CodeWalker::find_definer(Node& user, const std::string& name) {
  // A definition in the same module comes first, unless it is weak and so may be overridden.
  const Definition* in_same_module = definition_in(user.graph(), name);
  if (in_same_module != nullptr && in_same_module->binding != Definition::Binding::weak) return &user;

  const LocatedModule& where = user.where;
  if (!where.is_in_library()) return find_in_output_first(name);

  // The library's other modules come next. A borrowed copy is from another library, so it skips this step.
  if (!where.is_borrowed_copy()) {
    if (Node* definer = module_scopes_.at(where.library).find(name)) return definer;
  }

  // A library that has never had a device link has no earlier meaning of the name to keep.
  if (where.is_in_library_without_device_link()) return find_in_output_first(name);

  if (Node* definer = find_in_libraries(name)) return definer;
  return output_scope_.find(name);
}

CodeWalker::Node* CodeWalker::find_in_output_first(const std::string& name) {
  if (Node* definer = output_scope_.find(name)) return definer;
  if (own_lto_definitions_.contains(name)) return nullptr;
  return find_in_libraries(name);
}

// An original comes before any borrowed copy, since only the original can be joined. A copy serves when its
// lender is not at hand.
CodeWalker::Node* CodeWalker::find_in_libraries(const std::string& name) {
  for (const LibraryCode* library : libraries_) {
    if (Node* definer = module_scopes_.at(library).find(name)) return definer;
  }
  for (const LibraryCode* library : libraries_) {
    if (Node* definer = copy_scopes_.at(library).find(name)) return definer;
  }
  return nullptr;
}

// ---- Walking ----

void CodeWalker::start_in(const cuda::Module& module, const DefinitionFilter& is_start) {
  const auto found = nodes_.find(&module);
  if (found == nodes_.end()) return;
  Node& node = found->second;
  for (const auto& [name, definition] : node.graph()) {
    if (is_start(name, definition)) enqueue(node, name, NeededSymbol{});
  }
}

void CodeWalker::start_at(const NeededSymbol& need) {
  if (Node* definer = find_in_output_first(need.symbol)) enqueue(*definer, need.symbol, need);
}

void CodeWalker::enqueue(Node& node, const std::string& name, const NeededSymbol& first_need) {
  const bool is_new = ever_enqueued_.emplace(&node, name).second;
  if (is_new) queue_.push_back({.node = &node, .name = name, .first_need = first_need});
}

std::vector<ReachedCode> CodeWalker::walk() {
  std::vector<ReachedCode> results;
  while (!queue_.empty()) {
    const Visit visit = std::move(queue_.front());
    queue_.pop_front();

    // The definition is null if the name was guessed to be in LTO code. The walk cannot go on from there.
    const Definition* definition = definition_in(visit.node->graph(), visit.name);
    if (visit.node->where.is_in_library()) report(visit, definition, results);
    if (definition == nullptr) continue;
    for (const std::string& name : definition->uses) follow_reference(*visit.node, name, visit.first_need);
  }
  return results;
}

// Adds the results for a visit to a library's module: the module if it is new, and the variable if it is one.
void CodeWalker::report(const Visit& visit, const Definition* definition, std::vector<ReachedCode>& results) {
  Node& node = *visit.node;
  if (!node.is_reported) {
    node.is_reported = true;
    results.push_back({.where = node.where, .first_need = visit.first_need});
  }

  if (definition == nullptr) {
    results.push_back(
        {.where = node.where, .first_need = visit.first_need, .variable = visit.name, .is_assumed = true});
    return;
  }
  if (definition->kind != Definition::Kind::datum) return;
  if (is_table_in(node.where, visit.name)) {
    tables.insert(cuda::table_name(visit.name));
  } else {
    results.push_back({.where = node.where, .first_need = visit.first_need, .variable = visit.name});
  }
}

// Enqueues the definition of `name`, to which code in `user` refers. The walk came to `user` for
// `first_need`.
void CodeWalker::follow_reference(Node& user, const std::string& name, const NeededSymbol& first_need) {
  const LocatedModule& from = user.where;
  Node* definer = find_definer(user, name);
  if (definer == nullptr) {
    if (from.is_in_library() && !own_lto_definitions_.contains(name)) {
      unresolved.push_back({.user = from.object->origin.name(), .symbol = name});
    }
    return;
  }

  // A message should name a reference that the user can find in the code. So the first need is the reference
  // by which the walk left the output, or left the library in which it started. If main.o calls f of liba.so,
  // which calls g of libb.so, then g too is reached because "main.o needs f".
  const bool leaves_file = definer->where.library != from.library;
  const bool has_first_need = from.is_in_library() && !first_need.symbol.empty();
  if (leaves_file && !has_first_need) {
    enqueue(*definer, name, {.user = from.object->origin.name(), .symbol = name});
  } else {
    enqueue(*definer, name, first_need);
  }
}

std::vector<ReachedCode> CodeWalker::modules_with_data_used_by(const cuda::Module& module) {
  const auto found = nodes_.find(&module);
  if (found == nodes_.end()) return {};
  Node& user = found->second;

  std::vector<ReachedCode> results;
  for (const auto& [user_name, definition] : user.graph()) {
    for (const std::string& name : definition.uses) {
      Node* definer = find_definer(user, name);
      if (definer == nullptr || definer == &user || !definer->where.is_in_library()) continue;
      const Definition* used = definition_in(definer->graph(), name);
      if (used == nullptr || used->kind != Definition::Kind::datum) continue;
      results.push_back({.where = definer->where,
                         .first_need = {.user = user.where.object->origin.name(), .symbol = name}});
    }
  }
  return results;
}

}  // namespace gpu_ld
