// Matches the symbols that we read with the names in the linker's messages.
#include "gpu_ld/report/host_failure.hpp"

#include "gpu_ld/report/cxx_names.hpp"

namespace gpu_ld {
namespace {

// Each symbol costs a search of the inputs. If a link lacks more than this, some cause shows among the first.
constexpr std::size_t most_symbols = 200;

// GNU's demangler writes `> >`, and LLVM's `>>`.
std::string normalize_brackets(std::string text) {
  while (contains(text, "> >")) text = replace_all(text, "> >", ">>");
  return text;
}

// Translations of the linker have quotes of their own, so any byte beyond ASCII counts as one.
bool is_quote(char c) {
  constexpr unsigned char last_ascii = 0x7f;
  return c == '`' || c == '\'' || c == '"' || static_cast<unsigned char>(c) > last_ascii;
}

// Whether `text` has `name` as a whole. Linkers put a name in quotes or at the end of a line, and a version
// may follow it, as in `memcpy@GLIBC_2.14'.
bool has_name(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name, 1); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::string_view rest = text.substr(at + name.size());
    const bool starts_here = text[at - 1] == ' ' || is_quote(text[at - 1]);
    const bool ends_here = rest.empty() || is_quote(rest[0]) || starts_with_any(rest, {"\n", "@", " ["});
    if (starts_here && ends_here) return true;
  }
  return false;
}

}  // namespace

HostFailure::HostFailure(const Link& failed, std::string_view linker_messages)
    : link(failed),
      messages(linker_messages),
      normalized_messages_(normalize_brackets(std::string(linker_messages))) {
  for (const SymbolId symbol : link.resolution().undefined()) {
    const std::string_view name = link.inputs().name_of(symbol);
    const Object* user = link.resolution()[symbol].user;
    if (user == nullptr || !mentions(name) || link.reader.first_definer(symbol) != nullptr) continue;
    unexplained_.push_back({.symbol = symbol,
                            .name = name,
                            .user = user,
                            .need = link.resolution().why_needed(symbol, link.inputs().symbols())});
    if (unexplained_.size() == most_symbols) break;
  }
}

bool HostFailure::mentions(std::string_view symbol) const {
  if (has_name(normalized_messages_, symbol)) return true;
  if (!symbol.starts_with("_Z")) return false;
  const std::string name = normalize_brackets(demangle(symbol));
  // The demanglers also differ in how they write a lambda, so only what precedes one can be compared.
  const std::size_t lambda = name.find("{lambda");
  if (lambda != std::string::npos) return contains(normalized_messages_, name.substr(0, lambda));
  return has_name(normalized_messages_, name);
}

void HostFailure::mark_explained(SymbolId symbol) {
  explained_.push_back(symbol);
  std::erase_if(unexplained_, [&](const MissedSymbol& missing) { return missing.symbol == symbol; });
}

std::vector<Message> HostFailure::explain_each(
    const std::function<std::optional<Message>(const MissedSymbol&)>& explain) {
  std::vector<Message> causes;
  // For the index of a cause, this has the further symbols that the cause explains.
  std::map<std::size_t, Strings> others;
  // The loop is over a copy, because `mark_explained` changes the list.
  for (const MissedSymbol& missing : std::vector(unexplained_)) {
    auto cause = explain(missing);
    if (!cause) continue;
    mark_explained(missing.symbol);
    const auto same = std::ranges::find(causes, cause->notes, &Message::notes);
    if (same == causes.end()) {
      causes.push_back(std::move(*cause));
    } else {
      append_unique(others[static_cast<std::size_t>(same - causes.begin())], source_name(missing.name));
    }
  }
  for (const auto& [cause, symbols] : others) {
    causes[cause].notes.push_back("the same goes for " + listing(symbols, 3));
  }
  return causes;
}

}  // namespace gpu_ld
