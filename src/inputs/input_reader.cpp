#include "gpu_ld/inputs/input_reader.hpp"

#include "gpu_ld/formats/linker_script.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Scripts that each name the next one twice would otherwise keep us busy for ever.
constexpr std::size_t most_scripts = 100'000;

}  // namespace

InputReader InputReader::named_by(const Context& context, const CompiledSources& compiled) {
  InputReader reader(context, compiled);
  reader.add_items();
  return reader;
}

InputReader InputReader::with_missed_by_nvlink(Strings symbols) && {
  inputs_.missed_by_nvlink = std::move(symbols);
  return std::move(*this);
}

InputReader InputReader::with_default_folders() && {
  search_.reach_everywhere();
  // Only where no object tells the target system is the compiler asked.
  if (inputs_.machine == 0) inputs_.system = probes().host_is_for_windows() ? &windows_system : &linux_system;
  // The first pass may have sought libraries under the names that they have on Linux.
  if (inputs_.system != &linux_system || !is_all_read()) add_items();
  return std::move(*this);
}

void InputReader::add_items() {
  inputs_.sequence.clear();
  inputs_.script_symbols.clear();
  inputs_.opaque_scripts.clear();
  lazy_group_ = nullptr;
  scripts_read_ = 0;
  for (const LinkItem& item : request().link.items) add_item(item);
}

bool InputReader::is_all_read() const {
  return inputs_.opaque_scripts.empty() && std::ranges::none_of(inputs_.sequence, [&](const Input& input) {
           if (input.is_missing()) return !search_.is_surely_of_libc(input.name);
           return input.object != nullptr &&
                  (input.object->is_unread() || input.object->kind == Object::Kind::foreign);
         });
}

void InputReader::add(Input input) {
  if (const Object* object = input.object) {
    if (inputs_.machine == 0 && !object->is_shared()) inputs_.machine = object->machine;
    if (object->kind == Object::Kind::coff) inputs_.system = &windows_system;
    if (input.state.is_lazy && object->kind == Object::Kind::elf) {
      if (lazy_group_ == nullptr || inputs_.sequence.back().archive != lazy_group_) {
        lazy_group_ = &files().add_lazy_group();
        inputs_.sequence.push_back({.kind = Input::Kind::archive, .archive = lazy_group_});
      }
      return lazy_group_->add(*object);
    }
  }
  inputs_.sequence.push_back(std::move(input));
}

void InputReader::add_item(const LinkItem& item) {
  using enum LinkItem::Kind;
  switch (item.kind) {
    case library: return add_library(item.name, item.state, item.words);
    case script:
      return add_file(is_file(item.name) ? item.name : search_.find_file(item.name).value_or(""), {}, {});
    case begin_group: return add({Input::Kind::begin_group});
    case end_group: return add({Input::Kind::end_group});
    case file:
    case source: break;
  }
  if (item.kind == file && item.state.is_raw_data) return;
  const auto [known, is_new] = named_.try_emplace(item.words.first);
  if (is_new) known->second = open_named(item);
  add_opened(known->second, item.kind == file ? item.state : InputState{}, item.words);
}

Input InputReader::open_named(const LinkItem& item) {
  if (item.kind == LinkItem::Kind::file) return inputs_.open(item.name);
  const Object* object = &files().add_source(item.name);
  if (const auto made = compiled_.find(item.words.first); made != compiled_.end()) {
    Object& replacement = files().add_compiled(*object, made->second);
    replacement.is_replaced = true;
    object = &replacement;
  }
  return {.name = item.name, .object = object};
}

void InputReader::add_library(const std::string& name, const InputState& state,
                              std::optional<WordRange> words) {
  const auto path =
      search_.find(name, state.prefer_static, *inputs_.system,
                   [&](const std::string& candidate) { return inputs_.is_compatible(candidate); });
  const auto toolkit_library = toolkit_library_name(name.substr(name.starts_with(':') ? 1 : 0));
  if (!path) {
    return add({Input::Kind::missing_library, name, state, words, nullptr, nullptr,
                toolkit_library.value_or(""), name});
  }
  add_file(*path, state, words);
  if (inputs_.sequence.empty() || inputs_.sequence.back().name != *path) return;

  const bool may_be_in_toolkit =
      !inputs_.sequence.back().toolkit_library.empty() || request().rules.seeks_any_library_in_toolkit;
  if (may_be_in_toolkit && !search_.is_in_users_folder(*path)) inputs_.sequence.back().unplaced = name;
}

void InputReader::add_file(const std::string& path, const InputState& state, std::optional<WordRange> words) {
  if (!state.is_raw_data) add_opened(inputs_.open(path), state, words);
}

void InputReader::add_opened(Input input, const InputState& state, std::optional<WordRange> words) {
  // What could not be opened has no bytes at all, unlike an empty file.
  if (input.object != nullptr && input.object->kind == Object::Kind::foreign &&
      input.object->bytes.data() != nullptr && linker_script::looks_like_text(input.object->bytes)) {
    return add_script(input.name, input.object->bytes, state);
  }
  input.state = state;
  input.words = words;
  // `-dlink` does not see the host code that will use an archive, so like nvcc it takes every member.
  input.state.whole_archive |=
      request().product == Product::device_link_object && input.toolkit_library.empty();
  add(std::move(input));
}

void InputReader::add_script(const std::string& path, Bytes text, const InputState& state) {
  if (is_one_of(real_path(path), open_scripts_)) {
    throw Error(fmt::format("the linker script {} includes itself", path));
  }
  if (open_scripts_.size() == deepest_script || ++scripts_read_ > most_scripts) {
    throw Error(fmt::format("too many linker scripts at {}: the limits are {} deep and {} in all", path,
                            deepest_script, most_scripts));
  }
  open_scripts_.push_back(real_path(path));
  const linker_script::Script script = linker_script::parse(text);
  has_opaque_input_ |= !script.is_understood;
  if (!script.is_understood) inputs_.opaque_scripts.push_back(path);
  for (const linker_script::Directive& directive : script.directives) {
    using enum linker_script::Directive::Kind;
    InputState inner = state;
    if (directive.as_needed) inner.as_needed = true;
    switch (directive.kind) {
      case file:
      case include: {
        // An input is sought beside the script first; both kinds then in the working folder, then like a
        // library.
        const std::string name = search_.seen_from(path, directive.name);
        const auto found = find_file(Strings{directive.kind == file ? parent_of(path) : ".", "."}, {name});
        add_file(found ? *found : search_.find_file(name).value_or(name), inner, {});
        break;
      }
      case library: add_library(directive.name, inner, {}); break;
      case search_folder: search_.add_folder(directive.name); break;
      case needed_symbol: inputs_.script_symbols.push_back(directive.name); break;
      case output: inputs_.script_output_ = directive.name; break;
      case begin_group: add({Input::Kind::begin_group}); break;
      case end_group: add({Input::Kind::end_group}); break;
    }
  }
  open_scripts_.pop_back();
}

InputReader InputReader::with_library(const std::string& path, std::optional<std::size_t> position) && {
  if (position) {
    Input input = inputs_.open(path);
    input.state = inputs_.sequence[*position].state;
    input.words = inputs_.sequence[*position].words;
    inputs_.sequence[*position] = std::move(input);
  } else {
    const std::size_t first = inputs_.sequence.size();
    add_file(path, {.as_needed = false}, {});
    for (Input& input : std::span(inputs_.sequence).subspan(first)) input.is_added = true;
  }
  return std::move(*this);
}

const Object* InputReader::first_definer(SymbolId symbol) const {
  for (const Input& input : inputs_.sequence) {
    if (!input.defines(symbol)) continue;
    if (input.object != nullptr) return input.object;
    return &readable(input.archive->member(input.archive->members_defining(symbol).front()));
  }
  return nullptr;
}

bool InputReader::default_libraries_define(SymbolId symbol) const {
  Strings names = inputs_.system->c_library_files();
  if (probes().host_adds_library("stdc++")) names.emplace_back("libstdc++.so");
  if (probes().host_adds_library("gfortran")) names.emplace_back("libgfortran.so");
  return std::ranges::any_of(names, [&](const std::string& name) {
    const auto path = search_.find_file(name);
    return path && inputs_.open(*path).defines(symbol);
  });
}

}  // namespace gpu_ld
