// Finds the refusals in nvlink's messages, and the modules behind the names in them.
#include "gpu_ld/report/device_refusals.hpp"

#include <set>

namespace gpu_ld {
namespace {

// What `line` has in place of each `{}`, if it holds the sentence.
std::optional<Strings> fill_blanks(std::string_view sentence, std::string_view line) {
  Strings blanks;
  for (bool is_first = true;; is_first = false) {
    const std::string_view words = sentence.substr(0, sentence.find("{}"));
    const std::size_t at = line.find(words);
    if (at == std::string_view::npos) return std::nullopt;
    if (!is_first) blanks.emplace_back(line.substr(0, at));
    if (words.size() == sentence.size()) return blanks;
    line.remove_prefix(at + words.size());
    sentence.remove_prefix(words.size() + 2);
  }
}

bool defines(const Link& link, const SelectedModule& module, std::string_view symbol) {
  if (!module.has_only_lto()) {
    return module.device_symbols().defined.contains(symbol) ||
           module.device_symbols().kernels.contains(symbol);
  }
  // The name of what is static holds the id of its module.
  return contains(symbol, module.module->id) ||
         link.inputs().device_definitions(*module.object, *module.module).contains(symbol);
}

}  // namespace

std::vector<Message> explain_refusals(const Link& link, std::string_view messages) {
  std::vector<Message> causes;
  std::set<std::string> told;
  for (const std::string& line : split(messages, "\n")) {
    if (starts_with_any(line, {"nvlink warning", "ptxas warning"})) continue;
    for (const std::span<const Refusal> refusals : {refusals_for_limits(), refusals_for_mismatches()}) {
      for (const Refusal& refusal : refusals) {
        const auto blanks = fill_blanks(refusal.sentence, line + " ");  // A space ends a last blank.
        // The toolkit's own helpers disagree only in the wake of another refusal.
        if (!blanks || (!blanks->empty() && blanks->front().starts_with("__cuda_"))) continue;
        Message cause = refusal.explain(link, *blanks);
        if (told.insert(cause.text).second) causes.push_back(std::move(cause));
      }
    }
  }
  return causes;
}

Modules modules_defining(const Link& link, std::string_view symbol) {
  Modules found;
  for (const SelectedModule& module : link.selection.modules) {
    if (defines(link, module, symbol)) found.push_back(&module);
  }
  return found;
}

Strings names_of(const Modules& modules) {
  Strings names;
  for (const SelectedModule* module : modules) append_unique(names, module->name());
  return names;
}

std::string with_definers(const Link& link, std::string_view symbol) {
  const Strings names = names_of(modules_defining(link, symbol));
  return device_code::readable_name(symbol) + (names.empty() ? "" : " in " + listing(names, 3));
}

Modules modules_behind(const Link& link, std::string_view kernel) {
  Modules reached = modules_defining(link, kernel);
  std::set<std::string_view> followed;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::string& symbol : reached[i]->device_symbols().undefined) {
      if (!followed.insert(symbol).second) continue;
      for (const SelectedModule* module : modules_defining(link, symbol)) append_unique(reached, module);
    }
  }
  return reached;
}

std::vector<device_code::Variable> variables_of(const SelectedModule& module) {
  return reading(module.name(), [&] { return device_code::variables_of(module.module->code); });
}

}  // namespace gpu_ld
