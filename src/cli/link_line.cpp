#include "gpu_ld/cli/link_line.hpp"

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// Reads the value of --defsym. For example, "a=b+4" defines `a` and uses `b`.
SymbolDefinition parse_definition(std::string_view text) {
  constexpr std::string_view spaces_and_operators = " \t+-*/()&|~<>?:,\"";
  SymbolDefinition definition{.name = std::string(trim(text.substr(0, text.find('=')))), .uses = {}};
  for (std::string& operand : split(text_after(text, "=", ""), spaces_and_operators)) {
    if (!is_digit(operand.front())) definition.uses.push_back(std::move(operand));
  }
  return definition;
}

// Goes through the linker's words from left to right, and gives each input the state in force at its place.
class LinkerWordReader {
 public:
  LinkerWordReader(LinkLine& link, const InputState& initial_state) : link_(link), state_(initial_state) {}

  void read() {
    Strings texts;
    for (const LinkerWord& word : link_.words) texts.push_back(word.text);

    std::size_t index = 0;
    while (index < texts.size()) {
      const std::string& text = texts[index];
      WordRange words{.first = index, .count = 1};
      if (link_.words[index].language != Language::none) {
        add_item(Kind::source, text, words);
      } else if (!text.empty() && !text.starts_with('-')) {
        add_item(Kind::file, text, words);
      } else if (const auto match = match_option(Tool::ld, std::span(texts).subspan(index))) {
        words.count = match->length;
        apply_option(match->effect, match->value, words);
      }
      index += words.count;
    }
  }

 private:
  using Kind = LinkItem::Kind;

  void add_item(Kind kind, const std::string& name, WordRange words) {
    link_.items.push_back({.kind = kind, .name = name, .state = state_, .words = words});
  }

  void pop_state() {
    if (pushed_states_.empty()) return;
    state_ = pushed_states_.back();
    pushed_states_.pop_back();
  }

  void apply_option(Effect effect, const std::string& value, WordRange words) {
    switch (effect) {
      // These options are items of the link.
      case Effect::library: add_item(Kind::library, value, words); break;
      case Effect::script: add_item(Kind::script, value, words); break;
      case Effect::begin_group: add_item(Kind::begin_group, "", words); break;
      case Effect::end_group: add_item(Kind::end_group, "", words); break;

      // These apply to the inputs after them.
      case Effect::prefer_static: state_.prefer_static = true; break;
      case Effect::prefer_shared: state_.prefer_static = false; break;
      case Effect::whole_archive: state_.whole_archive = true; break;
      case Effect::no_whole_archive: state_.whole_archive = false; break;
      case Effect::as_needed: state_.as_needed = true; break;
      case Effect::no_as_needed: state_.as_needed = false; break;
      case Effect::begin_lazy: state_.is_lazy = true; break;
      case Effect::end_lazy: state_.is_lazy = false; break;
      case Effect::input_format: state_.is_raw_data = value == "binary"; break;
      case Effect::push_state: pushed_states_.push_back(state_); break;
      case Effect::pop_state: pop_state(); break;

      // These name a file that the linker writes.
      case Effect::output:
        link_.output = value;
        link_.written_files.push_back(words);
        break;
      case Effect::dependency_file:
        link_.dependency_file = value;
        link_.written_files.push_back(words);
        break;
      case Effect::report_file: link_.written_files.push_back(words); break;

      // The rest apply to the whole link.
      case Effect::library_folder: link_.linker_folders.push_back(value); break;
      case Effect::rpath_link_folders: append(link_.rpath_link_folders, folders_in_list(value)); break;
      case Effect::soname: link_.soname = value; break;
      case Effect::wrap: link_.wrapped_symbols.push_back(value); break;
      case Effect::define_symbol: link_.definitions.push_back(parse_definition(value)); break;
      case Effect::fortran_common: link_.looks_up_commons = true; break;
      case Effect::no_fortran_common: link_.looks_up_commons = false; break;
      case Effect::fold_code:
        if (value == "all") link_.unsafe_folding.push_back(words);
        break;
      case Effect::probe: link_.is_probe = true; break;
      default: apply_global_option(link_, effect, value, words);
    }
  }

  LinkLine& link_;
  InputState state_;
  std::vector<InputState> pushed_states_;
};

}  // namespace

void read_linker_words(LinkLine& link, const InputState& initial_state) {
  LinkerWordReader(link, initial_state).read();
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
    case Effect::run_path: link.run_paths.push_back({.list = value, .words = words}); break;
    case Effect::export_symbols: link.exports_symbols = true; break;
    default: break;
  }
}

}  // namespace gpu_ld
