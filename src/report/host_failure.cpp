// Matches the symbols that we read with the names in the linker's messages.
#include "gpu_ld/report/host_failure.hpp"

#include "gpu_ld/report/cxx_names.hpp"

namespace gpu_ld {
namespace {

// Each symbol costs a search of the inputs, and a link that lacks more has some cause among these.
constexpr std::size_t most_symbols = 200;

// GNU's demangler writes `> >`, and LLVM's `>>`.
std::string squeeze(std::string text) {
  while (contains(text, "> >")) text = replace_all(text, "> >", ">>");
  return text;
}

// Linkers put a name in quotes, which translations change, or at the end of a line. A version may follow.
bool has_name(std::string_view text, std::string_view name) {
  const auto is_quote = [](char c) {
    return contains("`'\"", {&c, 1}) || static_cast<unsigned char>(c) > 0x7f;
  };
  for (std::size_t at = text.find(name, 1); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::string_view rest = text.substr(at + name.size());
    const bool is_ended = rest.empty() || is_quote(rest[0]) || starts_with_any(rest, {"\n", "@", " ["});
    if (is_ended && (text[at - 1] == ' ' || is_quote(text[at - 1]))) return true;
  }
  return false;
}

}  // namespace

HostFailure::HostFailure(const Link& failed, std::string_view linker_messages)
    : link(failed), messages(linker_messages), squeezed_(squeeze(std::string(linker_messages))) {
  for (const SymbolId symbol : link.resolution().undefined()) {
    const std::string_view name = link.inputs().name_of(symbol);
    const Object* user = link.resolution()[symbol].user;
    if (user == nullptr || !names(name) || link.reader.first_definer(symbol) != nullptr) continue;
    unexplained_.push_back(
        {symbol, name, user, link.resolution().why_needed(symbol, link.inputs().symbols())});
    if (unexplained_.size() == most_symbols) break;
  }
}

bool HostFailure::names(std::string_view symbol) const {
  if (has_name(squeezed_, symbol)) return true;
  if (!symbol.starts_with("_Z")) return false;
  const std::string name = squeeze(demangle(symbol));
  // The demanglers also differ in how they write a lambda, so only what precedes one can be compared.
  const std::size_t lambda = name.find("{lambda");
  return lambda == std::string::npos ? has_name(squeezed_, name)
                                     : contains(squeezed_, name.substr(0, lambda));
}

void HostFailure::mark_explained(SymbolId symbol) {
  explained_.push_back(symbol);
  std::erase_if(unexplained_, [&](const Missing& missing) { return missing.symbol == symbol; });
}

std::vector<Message> HostFailure::explain_each(
    const std::function<std::optional<Message>(const Missing&)>& explain) {
  std::vector<Message> causes;
  std::map<std::size_t, Strings> others;  // By the number of their cause.
  for (const Missing& missing : std::vector(unexplained_)) {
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
