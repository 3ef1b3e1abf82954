#include "gpu_ld/formats/device_graph.hpp"

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::device_code {
namespace {

using Binding = Definition::Binding;

// Only its name shows that data was made by the compiler. The names that start with _ZT are C++'s vtables and
// type information.
Definition::Kind kind_of_data(std::string_view name) {
  const bool is_literal = starts_with_any(
      name, {"$str", "_$_str", "__unnamed_", "__const_$_", "switch_$_table", "__cudart_", "__ocg_const",
             "__PRETTY_FUNCTION__", "__FUNCTION__", "__func__", "_ZTV", "_ZTT", "_ZTC", "_ZTI", "_ZTS"});
  return is_literal ? Definition::Kind::literal : Definition::Kind::datum;
}

Definition::Kind kind_in_cubin(const elf::Symbol& symbol) {
  if (is_kernel(symbol)) return Definition::Kind::kernel;
  if (symbol.type == STT_FUNC) return Definition::Kind::function;
  return kind_of_data(symbol.name);
}

Binding binding_in_cubin(const elf::Symbol& symbol) {
  if (symbol.binding == STB_LOCAL) return Binding::local;
  return symbol.binding == STB_WEAK ? Binding::weak : Binding::global;
}

bool is_left_out_of_graph(const elf::Symbol& symbol) {
  return is_in_shared_memory(symbol) || is_provided_by_driver(symbol.name);
}

// Adds a cubin to a graph. Each symbol that it defines becomes a node. Each relocation becomes an edge from
// its *owner*, the definition in whose bytes it lies, to the symbol that it names.
class CubinReader {
 public:
  CubinReader(Bytes cubin, Graph& graph) : file_(cubin), symbols_(file_.symbols()), graph_(graph) {}

  void read() {
    for (const elf::Symbol& symbol : symbols_.all()) define(symbol);
    for (const elf::Section& table : file_.sections_starting_with(".rel")) {
      if (table.header.sh_type == SHT_REL || table.header.sh_type == SHT_RELA) read_relocations(table);
    }
  }

 private:
  void define(const elf::Symbol& symbol) {
    if (!symbol.is_defined() || symbol.type == STT_SECTION || symbol.name.empty()) return;
    const bool is_kernel_parameters = symbol.name == "_param";
    if (is_kernel_parameters || is_left_out_of_graph(symbol)) return;
    Definition& definition = graph_[std::string(symbol.name)];
    definition.kind = kind_in_cubin(symbol);
    definition.binding = binding_in_cubin(symbol);
    in_section_[symbol.section].emplace(symbol.value, symbol);
  }

  void read_relocations(const elf::Section& table) {
    const elf::Section target = file_.section(table.header.sh_info);
    const bool is_code_or_data = starts_with_any(target.name, {".text", ".nv.global", ".nv.constant"});
    if (!is_code_or_data) return;
    // Both forms of relocation start with the fields of an Elf64_Rel, and the addend does not matter here.
    const std::size_t size = table.header.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
    for (std::size_t at = 0; at < table.data.size(); at += size) {
      const auto relocation = load<Elf64_Rel>(table.data, at, "a relocation table");
      for (Definition* owner : owners_of(target, relocation.r_offset))
        add_use(*owner, symbols_[ELF64_R_SYM(relocation.r_info)]);
    }
  }

  // Returns the definitions that hold the byte at `offset` of `section`.
  std::vector<Definition*> owners_of(const elf::Section& section, std::uint64_t offset) {
    std::vector<Definition*> owners;
    const auto add = [&](std::string_view name) {
      if (const auto found = graph_.find(name); found != graph_.end()) owners.push_back(&found->second);
    };
    const auto& symbols = in_section_[section.index];
    if (section.name.starts_with(".text")) {
      // A function has a section of its own, so the offset does not matter.
      for (const auto& [start, symbol] : symbols) add(symbol.name);
    } else if (const auto next = symbols.upper_bound(offset); next != symbols.begin()) {
      // Data shares its section. Several symbols may start at the nearest place that is not after `offset`.
      const std::uint64_t start = std::prev(next)->first;
      for (auto each = symbols.lower_bound(start); each != next; ++each) {
        const elf::Symbol& symbol = each->second;
        if (offset - start < symbol.size) add(symbol.name);
      }
    }
    // A function may have a bank of constants of its own, in the section `.nv.constant<bank>.<function>`.
    constexpr std::string_view constants_prefix = ".nv.constant";
    if (section.name.starts_with(constants_prefix))
      add(section.name.substr(section.name.find('.', constants_prefix.size()) + 1));

    // A byte that belongs to nothing that we know counts for every definition of the module.
    if (owners.empty()) {
      for (auto& [name, definition] : graph_) owners.push_back(&definition);
    }
    return owners;
  }

  void add_use(Definition& owner, const elf::Symbol& symbol) {
    if (symbol.type == STT_SECTION) {
      // A relocation that names a section may mean anything in it.
      for (const auto& [start, inside] : in_section_[symbol.section]) owner.uses.emplace(inside.name);
    } else if (!is_left_out_of_graph(symbol)) {
      owner.uses.emplace(symbol.name);
    }
  }

  const elf::File file_;
  const elf::SymbolTable symbols_;
  Graph& graph_;
  // This holds the symbols that have become nodes, by their section and then by their offset in it.
  std::map<std::uint32_t, std::multimap<std::uint64_t, elf::Symbol>> in_section_;
};

// Returns the declarations and definitions outside any braces, each with its body or its initial value. Each
// starts on a line with one of the directives below, and runs to the start of the next.
std::vector<std::string_view> statements_of(std::string_view ptx) {
  std::vector<std::size_t> starts;
  std::ptrdiff_t depth = 0;
  std::size_t at = 0;
  while (at < ptx.size()) {
    const std::size_t end = std::min(ptx.find('\n', at), ptx.size());
    std::string_view line = trim(ptx.substr(at, end - at));
    // A brace in a comment or a string must not be counted.
    line = line.substr(0, std::min(line.find("//"), line.find('"')));
    if (depth == 0 &&
        starts_with_any(line, {".visible", ".weak", ".common", ".extern", ".entry", ".func", ".global",
                               ".const", ".shared", ".alias", ".section", ".file"})) {
      starts.push_back(at);
    }
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    at = end + 1;
  }
  starts.push_back(ptx.size());
  std::vector<std::string_view> statements;
  for (std::size_t i = 1; i < starts.size(); ++i)
    statements.push_back(trim(ptx.substr(starts[i - 1], starts[i] - starts[i - 1])));
  return statements;
}

// `head` is what stands before the name in a PTX definition, such as ".visible .entry ".
Definition::Kind kind_in_ptx(std::string_view head, std::string_view name) {
  if (contains(head, ".entry")) return Definition::Kind::kernel;
  if (contains(head, ".func")) return Definition::Kind::function;
  return kind_of_data(name);
}

Binding binding_in_ptx(std::string_view head) {
  if (head.starts_with(".visible")) return Binding::global;
  return starts_with_any(head, {".weak", ".common"}) ? Binding::weak : Binding::local;
}

// Takes every word of `body` that is one of the module's `names` for a use of that name.
void add_uses_in_ptx(std::string_view body, const std::set<std::string_view>& names, Definition& definition) {
  std::size_t at = 0;
  while (at < body.size()) {
    std::size_t end = at;
    while (end < body.size() && (is_identifier_char(body[end]) || body[end] == '$')) ++end;
    const std::string_view word = body.substr(at, end - at);
    if (names.contains(word)) definition.uses.emplace(word);
    at = end + 1;
  }
}

// Adds PTX to a graph, in two passes. The first collects the names that the module declares or defines, and
// the second looks for those names in each body.
void read_ptx(std::string_view ptx, Graph& graph) {
  std::vector<std::pair<std::string_view, std::string_view>> bodies;
  std::set<std::string_view> names;
  for (const std::string_view statement : statements_of(ptx)) {
    const std::string_view name = declared_name(statement);
    if (name.empty() || starts_with_any(statement, {".section", ".file"})) continue;
    const std::string_view head =
        statement.substr(0, static_cast<std::size_t>(name.data() - statement.data()));
    if (contains(head, ".shared") || is_provided_by_driver(name)) continue;
    names.insert(name);
    if (head.starts_with(".extern")) continue;
    bodies.emplace_back(name, statement.substr(head.size() + name.size()));
    // `.alias f, g;` makes f use g, but says nothing about the kind or the binding of f.
    if (head.starts_with(".alias")) continue;
    Definition& definition = graph[std::string(name)];
    definition.kind = kind_in_ptx(head, name);
    definition.binding = binding_in_ptx(head);
  }

  for (const auto& [name, body] : bodies) {
    Definition& definition = graph[std::string(name)];
    // PTX written by hand can declare a variable inside a function. That variable has no node, so the
    // function counts as a datum in its place.
    if (contains_any(body, {".global .", ".const ."}) && definition.kind == Definition::Kind::function)
      definition.kind = Definition::Kind::datum;
    add_uses_in_ptx(body, names, definition);
  }
}

}  // namespace

Graph graph_of(const fatbin::Fatbin& fatbin) {
  Graph graph;
  for (const fatbin::Entry* entry : entries_with_symbols(fatbin)) {
    std::string storage;
    const Bytes code = unpack(*entry, storage);
    if (entry->kind == fatbin::Kind::cubin) {
      CubinReader(code, graph).read();
    } else {
      read_ptx(code, graph);
    }
  }
  return graph;
}

}  // namespace gpu_ld::device_code
