#include "gpu_ld/cli/link_line.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

using Kind = LinkItem::Kind;

// "name=expression"
SymbolDefinition parse_definition(std::string_view text) {
  SymbolDefinition definition{std::string(trim(text.substr(0, text.find('=')))), {}};
  for (std::string& word : split(text_after(text, "=", ""), " \t+-*/()&|~<>?:,\"")) {
    if (!is_digit(word.front())) definition.uses.push_back(std::move(word));
  }
  return definition;
}

}  // namespace

void read_linker_words(LinkLine& link, bool is_static) {
  Strings texts;
  for (const LinkerWord& word : link.words) texts.push_back(word.text);
  InputState state;
  state.prefer_static = is_static;
  std::vector<InputState> saved;
  for (WordRange words{0, 1}; words.first < texts.size(); words = {words.first + words.count, 1}) {
    const auto add = [&](Kind kind, const std::string& name) {
      link.items.push_back({kind, name, state, words});
    };
    const bool is_source = link.words[words.first].language != Language::none;
    const std::string& text = texts[words.first];
    if (is_source || (!text.empty() && !text.starts_with('-')))
      add(is_source ? Kind::source : Kind::file, text);
    const auto match =
        is_source ? std::nullopt : match_option(Tool::ld, std::span(texts).subspan(words.first));
    if (!match) continue;
    words.count = match->length;
    const std::string& value = match->value;
    switch (match->spec->effect) {
      case Effect::library: add(Kind::library, value); break;
      case Effect::script: add(Kind::script, value); break;
      case Effect::begin_group: add(Kind::begin_group, ""); break;
      case Effect::end_group: add(Kind::end_group, ""); break;
      case Effect::prefer_static: state.prefer_static = true; break;
      case Effect::prefer_shared: state.prefer_static = false; break;
      case Effect::whole_archive: state.whole_archive = true; break;
      case Effect::no_whole_archive: state.whole_archive = false; break;
      case Effect::as_needed: state.as_needed = true; break;
      case Effect::no_as_needed: state.as_needed = false; break;
      case Effect::begin_lazy: state.is_lazy = true; break;
      case Effect::end_lazy: state.is_lazy = false; break;
      case Effect::input_format: state.is_raw_data = value == "binary"; break;
      case Effect::push_state: saved.push_back(state); break;
      case Effect::pop_state:
        if (saved.empty()) break;
        state = saved.back();
        saved.pop_back();
        break;
      case Effect::library_folder: link.linker_folders.push_back(value); break;
      case Effect::needed_folders: append(link.needed_folders, folders_in_list(value)); break;
      case Effect::soname: link.soname = value; break;
      case Effect::wrap: link.wrapped_symbols.push_back(value); break;
      case Effect::define_symbol: link.definitions.push_back(parse_definition(value)); break;
      case Effect::fortran_common: link.looks_up_commons = true; break;
      case Effect::no_fortran_common: link.looks_up_commons = false; break;
      case Effect::fold_code:
        if (value == "all") link.unsafe_folding.push_back(words);
        break;
      case Effect::probe: link.is_probe = true; break;
      case Effect::dependency_file: link.dependency_file = value; [[fallthrough]];
      case Effect::report_file:
      case Effect::output: link.written_files.push_back(words); [[fallthrough]];
      default: apply_global_option(link, match->spec->effect, value, words);
    }
  }
}

void apply_global_option(LinkLine& link, Effect effect, const std::string& value,
                         std::optional<WordRange> words) {
  switch (effect) {
    case Effect::output: link.output = value; break;
    case Effect::shared: link.output_kind = OutputKind::shared_library; break;
    case Effect::relocatable: link.output_kind = OutputKind::relocatable; break;
    case Effect::needed_symbol: link.needed_symbols.push_back(value); break;
    case Effect::entry: link.entry = value; break;
    case Effect::sysroot: link.sysroot = value; break;
    case Effect::run_path: link.run_paths.push_back({value, words}); break;
    case Effect::export_symbols: link.exports_symbols = true; break;
    default: break;
  }
}

}  // namespace gpu_ld
