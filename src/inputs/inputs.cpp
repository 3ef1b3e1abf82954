#include "gpu_ld/inputs/inputs.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/linker_script.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Scripts that each name the next one twice would otherwise keep us busy for ever.
constexpr std::size_t most_scripts = 100'000;

}  // namespace

Inputs Inputs::named_by(const Probes& probes, const CompiledSources& compiled) {
  Inputs inputs(probes, compiled);
  inputs.add_items();
  return inputs;
}

Inputs Inputs::with_default_folders() && {
  search.reach_everywhere();
  // Only where no object tells the target system is the compiler asked.
  if (machine == 0) is_for_windows = probes().host_is_for_windows();
  if (is_for_windows || !is_all_read()) add_items();
  return std::move(*this);
}

void Inputs::add_items() {
  sequence.clear();
  script_symbols.clear();
  opaque_scripts.clear();
  lazy_group_ = nullptr;
  scripts_read_ = 0;
  for (const LinkItem& item : request().link.items) add_item(item);
}

bool Inputs::is_all_read() const {
  return opaque_scripts.empty() && std::ranges::none_of(sequence, [&](const Input& input) {
           if (input.is_missing()) return !search.is_surely_of_libc(input.name);
           return input.object != nullptr &&
                  (input.object->is_unread() || input.object->kind == Object::Kind::foreign);
         });
}

std::string Inputs::output() const {
  const std::string& named = request().link.output.empty() ? script_output_ : request().link.output;
  if (named.empty())
    return request().links_device_code_only() ? "a_dlink.o" : is_for_windows ? "a.exe" : "a.out";
  return is_for_windows && !contains(file_name_of(named), ".") ? named + ".exe" : named;
}

bool Inputs::is_compatible(const std::string& path) const {
  const Input input = open(path);
  const Object* sample = input.archive != nullptr ? input.archive->first_member() : input.object;
  if (machine == 0 || sample == nullptr) return true;
  if (sample->kind == Object::Kind::foreign) {
    return !elf::has_magic(sample->bytes) || elf::is_supported(sample->bytes);
  }
  return sample->machine == 0 || sample->machine == machine;
}

void Inputs::add(Input input) {
  if (const Object* object = input.object) {
    if (machine == 0 && !object->is_shared()) machine = object->machine;
    if (object->kind == Object::Kind::coff) is_for_windows = true;
    if (input.state.is_lazy && object->kind == Object::Kind::elf) {
      if (lazy_group_ == nullptr || sequence.back().archive != lazy_group_) {
        lazy_group_ = &files_->add_lazy_group();
        sequence.push_back({.kind = Input::Kind::archive, .archive = lazy_group_});
      }
      return lazy_group_->add(*object);
    }
  }
  sequence.push_back(std::move(input));
}

void Inputs::add_item(const LinkItem& item) {
  using enum LinkItem::Kind;
  switch (item.kind) {
    case library: return add_library(item.name, item.state, item.words);
    case script:
      return add_file(is_file(item.name) ? item.name : search.find_file(item.name).value_or(""), {}, {});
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

Input Inputs::open_named(const LinkItem& item) {
  if (item.kind == LinkItem::Kind::file) return open(item.name);
  const Object* object = &files_->add_source(item.name);
  if (const auto made = compiled_.find(item.words.first); made != compiled_.end()) {
    Object& replacement = files_->add_compiled(*object, made->second);
    replacement.is_replaced = true;
    object = &replacement;
  }
  return {.name = item.name, .object = object};
}

void Inputs::add_library(const std::string& name, const InputState& state, std::optional<WordRange> words) {
  const auto path = search.find(name, state.prefer_static, is_for_windows,
                                [&](const std::string& candidate) { return is_compatible(candidate); });
  const auto toolkit_library = toolkit_library_name(name.substr(name.starts_with(':') ? 1 : 0));
  if (!path) {
    return add({Input::Kind::missing_library, name, state, words, nullptr, nullptr,
                toolkit_library.value_or(""), name});
  }
  add_file(*path, state, words);
  if (sequence.empty() || sequence.back().name != *path) return;
  // nvcc looks in its own folders before the system's, whatever the library.
  const bool may_be_in_toolkit = !sequence.back().toolkit_library.empty() || request().as_nvcc;
  if (may_be_in_toolkit && !search.is_in_users_folder(*path)) sequence.back().unplaced = name;
}

void Inputs::add_file(const std::string& path, const InputState& state, std::optional<WordRange> words) {
  if (!state.is_raw_data) add_opened(open(path), state, words);
}

void Inputs::add_opened(Input input, const InputState& state, std::optional<WordRange> words) {
  // What could not be opened has no bytes at all, unlike an empty file.
  if (input.object != nullptr && input.object->kind == Object::Kind::foreign &&
      input.object->bytes.data() != nullptr && linker_script::looks_like_text(input.object->bytes)) {
    return add_script(input.name, input.object->bytes, state);
  }
  input.state = state;
  input.words = words;
  // `-dlink` does not see the host code that will use an archive, so like nvcc it takes every member.
  input.state.whole_archive |= request().links_device_code_only() && input.toolkit_library.empty();
  add(std::move(input));
}

void Inputs::add_script(const std::string& path, Bytes text, const InputState& state) {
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
  if (!script.is_understood) opaque_scripts.push_back(path);
  for (const linker_script::Directive& directive : script.directives) {
    using enum linker_script::Directive::Kind;
    InputState inner = state;
    if (directive.as_needed) inner.as_needed = true;
    switch (directive.kind) {
      case file:
      case include: {
        // An input is sought beside the script first; both kinds then in the working folder, then like a
        // library.
        const std::string name = search.seen_from(path, directive.name);
        const auto found = find_file(Strings{directive.kind == file ? parent_of(path) : ".", "."}, {name});
        add_file(found ? *found : search.find_file(name).value_or(name), inner, {});
        break;
      }
      case library: add_library(directive.name, inner, {}); break;
      case search_folder: search.add_folder(directive.name); break;
      case needed_symbol: script_symbols.push_back(directive.name); break;
      case output: script_output_ = directive.name; break;
      case begin_group: add({Input::Kind::begin_group}); break;
      case end_group: add({Input::Kind::end_group}); break;
    }
  }
  open_scripts_.pop_back();
}

Inputs Inputs::with_library(const std::string& path, std::optional<std::size_t> position) && {
  if (position) {
    Input input = open(path);
    input.state = sequence[*position].state;
    input.words = sequence[*position].words;
    sequence[*position] = std::move(input);
  } else {
    const std::size_t first = sequence.size();
    add_file(path, {.as_needed = false}, {});
    for (Input& input : std::span(sequence).subspan(first)) input.is_added = true;
  }
  return std::move(*this);
}

std::vector<const Archive*> Inputs::archives() const {
  std::vector<const Archive*> found;
  std::set<const Archive*> seen;
  for (const Input& input : sequence) {
    if (input.archive != nullptr && seen.insert(input.archive).second) found.push_back(input.archive);
  }
  return found;
}

std::string Inputs::machine_name() const {
  if (machine == EM_X86_64 || machine == coff::machine_x64) return "x86_64";
  return machine == EM_AARCH64 ? "aarch64" : this_machine();
}

const Object* Inputs::first_definer(SymbolId symbol) const {
  for (const Input& input : sequence) {
    if (!input.defines(symbol)) continue;
    if (input.object != nullptr) return input.object;
    return &readable(input.archive->member(input.archive->members_defining(symbol).front()));
  }
  return nullptr;
}

std::set<std::string_view> Inputs::device_definitions(const Object& object,
                                                      const cuda::Module& module) const {
  const device_code::Names& defined = object.device_symbols(module.code).defined;
  std::set<std::string_view> names(defined.begin(), defined.end());
  for (const Symbol& symbol : device_code::is_opaque(module.code) ? object.symbols : std::vector<Symbol>{}) {
    if (is_definition(symbol.kind)) names.insert(name_of(symbol.id));
  }
  return names;
}

bool Inputs::default_libraries_define(SymbolId symbol) const {
  Strings names = {"libc.so.6", "libm.so.6", "libc_nonshared.a"};
  if (is_for_windows) names = {"libmingw32.a", "libmingwex.a", "libmsvcrt.a", "libkernel32.a"};
  if (probes().host_adds_library("stdc++")) names.emplace_back("libstdc++.so");
  if (probes().host_adds_library("gfortran")) names.emplace_back("libgfortran.so");
  return std::ranges::any_of(names, [&](const std::string& name) {
    const auto path = search.find_file(name);
    return path && open(*path).defines(symbol);
  });
}

}  // namespace gpu_ld
