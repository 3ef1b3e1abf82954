#include "gpu_ld/plan/line_editor.hpp"

namespace gpu_ld {

void LineEditor::add_own(Strings& files, const std::string& object) {
  files.push_back(object);
  edits_.job.stand_ins.push_back({object, "(the device link)"});
}

void LineEditor::add_device_links() {
  for (const DeviceLink& link : plan_.device.links) {
    add_own(edits_.first_files, link.stub.object);
    add_own(edits_.first_files, link.image_object);
  }
}

void LineEditor::add_first_object(const std::string& name, const elf::NewObject& object) {
  const std::string path = workspace_.path(name);
  edits_.job.files.objects.emplace_back(path, object);
  edits_.first_files.push_back(path);
}

void LineEditor::add_first_object(const std::string& name, const std::string& bytes) {
  const std::string path = workspace_.path(name);
  edits_.job.files.texts.emplace_back(path, bytes);
  edits_.first_files.push_back(path);
}

elf::NewObject LineEditor::empty_references() const {
  const std::vector<SelectedModule>& modules = link_.selection.modules;
  return {modules.empty() ? inputs_.machine : modules.front().object->machine};
}

void LineEditor::add_last_object(elf::NewObject references) {
  const std::string path = workspace_.path("references.o");
  edits_.job.files.objects.emplace_back(path, std::move(references));
  add_own(edits_.last_files, path);
}

void LineEditor::add_references(const std::vector<elf::NewSymbol>& own_kernels) {
  elf::NewObject references = empty_references();
  // These hide a device link of the user's, so that no other library interposes on its functions.
  for (const ExistingLink& link : plan_.device.existing_links) {
    if (!link.is_kept() || inputs_.request().skips_device_link()) continue;
    for (const std::string_view id : link.object->cuda.registered_ids)
      references.symbols.push_back({fmt::format("{}{}", cuda::register_prefix, id)});
  }
  append(references.symbols, own_kernels);
  if (plan_.seal) {
    references.sections = plan_.seal->marks.sections;
    append(references.symbols, plan_.seal->marks.symbols);
  }
  if (!references.symbols.empty() || plan_.seal) add_last_object(std::move(references));
}

void LineEditor::add_record_of_device_link() {
  elf::NewObject references = empty_references();
  // Like nvcc's, our own device-link object pulls its modules out of their archives.
  for (const SelectedModule& module : link_.selection.modules)
    references.symbols.push_back({module.module->wrapper_symbol()});
  references.sections.push_back({std::string(cuda::digest_section), {plan_.device.record->digest}, 0});
  references.sections.push_back({std::string(cuda::options_section), {plan_.device.record->options}, 0});
  add_last_object(std::move(references));
}

void LineEditor::add_modules_of_device_files() {
  for (const SelectedModule& module : link_.selection.modules) {
    if (module.object->as_named().kind == Object::Kind::device_file)
      add_file_for(*module.object, edits_.last_files);
  }
}

bool LineEditor::is_replaced_link(const Object* object) const {
  return std::ranges::any_of(plan_.device.existing_links, [&](const ExistingLink& link) {
    return link.object == object && !link.is_kept();
  });
}

// Adds the file that stands for an object on the host's line; none for a device link that is replaced.
void LineEditor::add_file_for(const Object& object, Strings& to) {
  if (is_replaced_link(&object) && object.is_pure_device_link(inputs_.symbols())) return;
  Files& files = edits_.job.files;
  std::string path = object.compiled;
  if (is_replaced_link(&object) && object.kind == Object::Kind::coff) {
    throw Error(fmt::format("the device link in {} must be replaced, but it is merged with other code",
                            object.origin.name()),
                {"link the objects that it was made from"});
  }
  if (is_replaced_link(&object)) {
    // It was merged with other code, so it stays, and yields to our stub.
    path = files.texts.emplace_back(temporary_for(object), cuda::without_device_link(object.bytes)).first;
  } else if (const auto& hidden = link_.selection.demands.hidden;
             hidden.contains(&object) && !hidden.at(&object).empty()) {
    path =
        files.texts.emplace_back(temporary_for(object), with_private_names(object, hidden.at(&object))).first;
  } else if (!object.is_replaced) {
    path = files.copies.emplace_back(temporary_for(object), object.contents).first;
  }
  edits_.job.stand_ins.push_back({path, object.origin.name(), object.origin.file});
  to.push_back(path);
}

std::string LineEditor::with_private_names(const Object& object, const std::vector<SymbolId>& symbols) const {
  std::map<std::string_view, std::string> names;
  for (const SymbolId symbol : symbols)
    names[inputs_.name_of(symbol)] =
        fmt::format("{}.device.{}", inputs_.name_of(symbol), edits_.first_files.size());
  return elf::rebind_symbols(object.bytes, [&](elf::Symbol& symbol) {
    const auto name = names.find(symbol.name);
    if (name == names.end()) return;
    symbol.name = name->second;
    symbol.other = STV_HIDDEN;
  });
}

// The name can end up in the output's symbols, so it must not depend on what else is in the workspace.
std::string LineEditor::temporary_for(const Object& object) {
  const std::string name = with_suffix(file_name_of(object.origin.member.value_or(object.origin.file)), ".o");
  return workspace_.path(
      fmt::format("copy{}-{}", ++copies_, is_plain_word(name) && name.size() < 100 ? name : "member.o"));
}

void LineEditor::replace_inputs() {
  for (const Input& input : inputs_.sequence) {
    std::vector<const Object*> objects;
    if (input.object != nullptr && !input.object->origin.member) objects = {input.object};
    if (input.archive != nullptr && input.state.whole_archive) {
      for (const Object* member : input.archive->members())
        objects.push_back(&link_.reader.readable(*member));
    }
    if (std::ranges::none_of(objects, [&](const Object* object) { return must_change(object); })) continue;
    if (!input.words) {
      throw Error(fmt::format("{} must be replaced for this link, but a linker script names it", input.name),
                  {"it holds a device link that does not fit, or CUDA code compiled with -flto; name it on "
                   "the command line instead"});
    }
    Strings& files = edits_.replacements.emplace_back(Replacement{*input.words, {}}).files;
    for (const Object* object : objects) add_file_for(*object, files);
  }
}

// These members go in front as files of their own, since the linker would not take them, or not as they
// must be.
void LineEditor::extract_members() {
  std::vector<const Object*> members;
  for (const ExistingLink& link : plan_.device.existing_links) {
    // The linker finds it by itself if one of its modules comes no later than its archive.
    const auto leads_to_it = [&](const SelectedModule& module) {
      return module.position <= link.position && link.lists(module);
    };
    if (link.is_kept() && link_.selection.resolution.find(link.object) == nullptr &&
        std::ranges::none_of(link_.selection.modules, leads_to_it))
      members.push_back(link.object);
  }
  for (const Input& input : inputs_.sequence) {
    // A member that stands in the sequence is one that a trial link took.
    if (input.object != nullptr && input.object->origin.member && must_change(input.object))
      members.push_back(input.object);
  }
  for (const Object* member : link_.selection.demands.copies) append_unique(members, member);
  for (const Taken& taken : link_.selection.resolution.taken) {
    if (taken.for_symbol && is_replaced_link(taken.object)) append_unique(members, taken.object);
  }
  for (const Object* member : members) add_file_for(*member, edits_.first_files);
}

// The option goes round the user's own words, since those decide the name by which the loader seeks it.
void LineEditor::keep_libraries() {
  for (const std::size_t position : link_.sharing.kept) {
    const Input& input = inputs_.sequence[position];
    Strings words = {"--push-state", "--no-as-needed"};
    for (std::size_t i = 0; input.words && i < input.words->count; ++i)
      words.push_back(inputs_.request().link.words[input.words->first + i].text);
    if (!input.words) words.push_back(input.name);
    words.emplace_back("--pop-state");
    if (input.words) {
      edits_.replacements.push_back({*input.words, words});
    } else {
      append(edits_.last_options, words);
    }
  }
}

void LineEditor::export_for_joined_libraries() {
  for (const sharing::Use& use : link_.sharing.record.joined) append(edits_.exported_symbols, use.entries());
}

void LineEditor::add_symbols() {
  const auto& pulled = link_.selection.demands.pulled_by_device_link;
  for (const SymbolId symbol : link_.selection.demands.needed) {
    // A -u would have the member taken sooner than under gcc, and its constructors run in another order.
    if (pulled.contains(symbol) && !is_replaced_link(pulled.at(symbol))) continue;
    edits_.needed_symbols.emplace_back(inputs_.name_of(symbol));
  }
  // Bindings go in a script, because GNU ld's --defsym would read a name such as `add` as a hexadecimal
  // number.
  std::string script;
  for (const Binding& binding : link_.selection.demands.bindings) {
    script += fmt::format("\"{}\" = {};\n", inputs_.name_of(binding.name), inputs_.name_of(binding.target));
  }
  if (script.empty()) return;
  edits_.scripts = {edits_.job.files.texts.emplace_back(workspace_.path("bindings.ld"), script).first};
}

void LineEditor::apply_selection() {
  replace_inputs();
  extract_members();
  add_symbols();
}

void LineEditor::replace_options() {
  append(edits_.replacements, plan_.run_paths.replacements);
  for (const Addition& addition : plan_.additions) {
    for (const WordRange& words : addition.replaces)
      edits_.replacements.push_back({words, addition.arguments});
  }
  for (const Library& library : plan_.libraries) {
    if (!library.replaces) continue;
    edits_.replacements.push_back({*library.replaces, library.is_added ? Strings{} : Strings{library.path}});
  }
}

}  // namespace gpu_ld
