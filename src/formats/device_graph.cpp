#include "gpu_ld/formats/device_graph.hpp"

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::device_code {
namespace {

using Binding = Definition::Binding;

Definition::Kind kind_of_data(std::string_view name) {
  const bool is_literal = starts_with_any(
      name, {"$str", "_$_str", "__unnamed_", "__const_$_", "switch_$_table", "__cudart_", "__ocg_const",
             "__PRETTY_FUNCTION__", "__FUNCTION__", "__func__", "_ZTV", "_ZTT", "_ZTC", "_ZTI", "_ZTS"});
  return is_literal ? Definition::Kind::literal : Definition::Kind::datum;
}

class CubinReader {
 public:
  CubinReader(Bytes cubin, Graph& graph) : file_(cubin), symbols_(file_.symbols()), graph_(graph) {}

  void read() {
    for (const elf::Symbol& symbol : symbols_.all()) define(symbol);
    for (const elf::Section& table : file_.sections_starting_with(".rel")) {
      if (!is_one_of(table.header.sh_type, {Elf64_Word{SHT_REL}, Elf64_Word{SHT_RELA}})) continue;
      const elf::Section target = file_.section(table.header.sh_info);
      if (!starts_with_any(target.name, {".text", ".nv.global", ".nv.constant"})) continue;
      const std::size_t size = table.header.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
      for (std::size_t at = 0; at < table.data.size(); at += size) {
        const auto entry = load<Elf64_Rel>(table.data, at, "a relocation table");
        for (Definition* owner : owners_of(target, entry.r_offset))
          use(*owner, symbols_[ELF64_R_SYM(entry.r_info)]);
      }
    }
  }

 private:
  void define(const elf::Symbol& symbol) {
    if (!symbol.is_defined() || symbol.type == STT_SECTION || symbol.name.empty() ||
        symbol.name == "_param" || is_in_shared_memory(symbol) || is_provided_by_driver(symbol.name)) {
      return;
    }
    Definition& definition = graph_[std::string(symbol.name)];
    definition.kind = is_kernel(symbol)         ? Definition::Kind::kernel
                      : symbol.type == STT_FUNC ? Definition::Kind::function
                                                : kind_of_data(symbol.name);
    definition.binding = symbol.binding == STB_LOCAL  ? Binding::local
                         : symbol.binding == STB_WEAK ? Binding::weak
                                                      : Binding::global;
    in_section_[symbol.section].emplace(symbol.value, symbol);
  }

  // A function has a section of its own, and may have a bank of constants that is named after it. What
  // belongs to nothing that we know counts for the whole module.
  std::vector<Definition*> owners_of(const elf::Section& section, std::uint64_t offset) {
    std::vector<Definition*> owners;
    const auto add = [&](std::string_view name) {
      if (const auto found = graph_.find(name); found != graph_.end()) owners.push_back(&found->second);
    };
    const auto& symbols = in_section_[section.index];
    if (section.name.starts_with(".text")) {
      for (const auto& [start, symbol] : symbols) add(symbol.name);
    } else if (auto after = symbols.upper_bound(offset); after != symbols.begin()) {
      for (auto [each, end] = symbols.equal_range(std::prev(after)->first); each != end; ++each) {
        if (offset - each->first < each->second.size) add(each->second.name);
      }
    }
    if (section.name.starts_with(".nv.constant")) add(section.name.substr(section.name.find('.', 4) + 1));
    if (!owners.empty()) return owners;
    for (auto& [name, definition] : graph_) owners.push_back(&definition);
    return owners;
  }

  void use(Definition& owner, const elf::Symbol& symbol) {
    if (symbol.type != STT_SECTION) {
      if (!is_in_shared_memory(symbol) && !is_provided_by_driver(symbol.name))
        owner.uses.emplace(symbol.name);
      return;
    }
    for (const auto& [start, inside] : in_section_[symbol.section]) owner.uses.emplace(inside.name);
  }

  const elf::File file_;
  const elf::SymbolTable symbols_;
  Graph& graph_;
  std::map<std::uint32_t, std::multimap<std::uint64_t, elf::Symbol>> in_section_;
};

// The declarations and definitions outside any braces, each with its body or its initial value.
std::vector<std::string_view> statements_of(std::string_view ptx) {
  std::vector<std::size_t> starts;
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0, end = 0; at < ptx.size(); at = end + 1) {
    end = std::min(ptx.find('\n', at), ptx.size());
    std::string_view line = trim(ptx.substr(at, end - at));
    line = line.substr(0, std::min(line.find("//"), line.find('"')));
    if (depth == 0 &&
        starts_with_any(line, {".visible", ".weak", ".common", ".extern", ".entry", ".func", ".global",
                               ".const", ".shared", ".alias", ".section", ".file"})) {
      starts.push_back(at);
    }
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
  }
  starts.push_back(ptx.size());
  std::vector<std::string_view> statements;
  for (std::size_t i = 1; i < starts.size(); ++i)
    statements.push_back(trim(ptx.substr(starts[i - 1], starts[i] - starts[i - 1])));
  return statements;
}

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
    if (head.starts_with(".alias")) continue;
    Definition& definition = graph[std::string(name)];
    definition.kind = contains(head, ".entry")  ? Definition::Kind::kernel
                      : contains(head, ".func") ? Definition::Kind::function
                                                : kind_of_data(name);
    definition.binding = head.starts_with(".visible")                  ? Binding::global
                         : starts_with_any(head, {".weak", ".common"}) ? Binding::weak
                                                                       : Binding::local;
  }
  for (const auto& [name, body] : bodies) {
    Definition& definition = graph[std::string(name)];
    // PTX written by hand can declare a variable inside a function, which then stands for it.
    if (contains_any(body, {".global .", ".const ."}) && definition.kind == Definition::Kind::function)
      definition.kind = Definition::Kind::datum;
    for (std::size_t at = 0, end = 0; at < body.size(); at = end + 1) {
      for (end = at; end < body.size() && (is_identifier_char(body[end]) || body[end] == '$');) ++end;
      if (const std::string_view word = body.substr(at, end - at); names.contains(word))
        definition.uses.emplace(word);
    }
  }
}

}  // namespace

Graph graph_of(const fatbin::Fatbin& fatbin) {
  Graph graph;
  for (const fatbin::Entry* entry : telling_entries(fatbin)) {
    std::string storage;
    const Bytes code = unpack(*entry, storage);
    entry->kind == fatbin::Kind::cubin ? CubinReader(code, graph).read() : read_ptx(code, graph);
  }
  return graph;
}

}  // namespace gpu_ld::device_code
