// Finds the known errors in nvlink's messages, and the modules behind the names in them.
#include "gpu_ld/report/nvlink_errors.hpp"

#include <set>

namespace gpu_ld {
namespace {

// Returns what `line` has in place of each `{}`, if it holds the sentence. The sentence "Function '{}' uses"
// and the line "nvlink error : Function 'f' uses single CTA" give the one blank "f".
std::optional<Strings> fill_blanks(std::string_view sentence, std::string_view line) {
  constexpr std::string_view placeholder = "{}";
  Strings blanks;
  bool follows_placeholder = false;
  for (;;) {
    // Each round finds the fixed words up to the next placeholder. What precedes them fills the previous one.
    const std::string_view words = sentence.substr(0, sentence.find(placeholder));
    const std::size_t at = line.find(words);
    if (at == std::string_view::npos) return std::nullopt;
    if (follows_placeholder) blanks.emplace_back(line.substr(0, at));
    if (words.size() == sentence.size()) return blanks;
    line.remove_prefix(at + words.size());
    sentence.remove_prefix(words.size() + placeholder.size());
    follows_placeholder = true;
  }
}

std::optional<Message> explain_line(const Link& link, const NvlinkError& error, const std::string& line) {
  // The added space ends a blank that stands at the end of the line.
  const std::optional<Strings> blanks = fill_blanks(error.sentence, line + " ");
  if (!blanks) return std::nullopt;
  // The toolkit's own helper functions disagree only as a result of another error.
  if (!blanks->empty() && blanks->front().starts_with("__cuda_")) return std::nullopt;
  return error.explain(link, *blanks);
}

bool defines(const Link& link, const SelectedModule& module, std::string_view symbol) {
  if (!module.has_only_lto()) {
    return module.device_symbols().defined.contains(symbol) ||
           module.device_symbols().kernels.contains(symbol);
  }
  // LTO code hides its symbols. But the name of a static function holds the id of its module.
  return contains(symbol, module.module->id) ||
         link.inputs().device_definitions(*module.object, *module.module).contains(symbol);
}

}  // namespace

std::vector<Message> explain_nvlink_errors(const Link& link, std::string_view messages) {
  std::vector<Message> causes;
  std::set<std::string> told;
  for (const std::string& line : split(messages, "\n")) {
    if (starts_with_any(line, {"nvlink warning", "ptxas warning"})) continue;
    for (const std::span<const NvlinkError> errors :
         {nvlink_errors_for_limits(), nvlink_errors_for_mismatches()}) {
      for (const NvlinkError& error : errors) {
        std::optional<Message> cause = explain_line(link, error, line);
        if (!cause || told.contains(cause->text)) continue;
        told.insert(cause->text);
        causes.push_back(std::move(*cause));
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

std::string name_and_files(const Link& link, std::string_view symbol) {
  const Strings names = names_of(modules_defining(link, symbol));
  return device_code::readable_name(symbol) + (names.empty() ? "" : " in " + listing(names, 3));
}

Modules modules_reached_from(const Link& link, std::string_view kernel) {
  Modules reached = modules_defining(link, kernel);
  std::set<std::string_view> followed;
  // `reached` grows as the loop goes through it.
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
