#include "gpu_ld/plan/host_link.hpp"

#include "gpu_ld/libraries/flags.hpp"
#include "gpu_ld/plan/own_kernels.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

// How the user's line is changed, in no tool's spelling.
struct Edits {
  Strings first_files;
  Strings needed_symbols;
  Strings exported_symbols;
  Strings scripts;
  std::vector<Replacement> replacements;
  Strings last_files;
  Strings last_options;  // The linker's.
  Job job;               // It has the files that these name, and no step yet.
};

class Editor {
 public:
  Editor(const Link& link, const HostNeeds& needs)
      : link_(link),
        inputs_(link.inputs()),
        selection_(link.selection),
        sharing_(link.sharing),

        needs_(needs),
        workspace_(link.context().workspace) {}

  Edits edit() && {
    for (const DeviceLink& link : needs_.device.links) {
      for (const std::string& object : {link.stub.object, link.image_object})
        add_own(edits_.first_files, object);
    }
    if (const auto& object = needs_.sanitizer_options) {
      edits_.first_files.push_back(
          edits_.job.files.objects.emplace_back(workspace_.path("asan-options.o"), *object).first);
    }
    if (!needs_.msvc_parts.empty())
      edits_.first_files.push_back(
          edits_.job.files.texts.emplace_back(workspace_.path("msvc.o"), needs_.msvc_parts).first);
    add_references();
    if (needs_.kind == LinkKind::device_only) {
      // No later link would know of the modules that we have made of .fatbin files and the like.
      for (const SelectedModule& module : selection_.modules) {
        if (module.object->as_named().kind == Object::Kind::device_file)
          add_file_for(*module.object, edits_.last_files);
      }
      return std::move(edits_);
    }
    replace_inputs();
    if (needs_.kind == LinkKind::recompiled) return std::move(edits_);
    extract_members();
    add_symbols();
    keep_libraries();
    append(edits_.replacements, needs_.run_paths.replacements);
    for (const Addition& addition : needs_.additions) {
      for (const WordRange& words : addition.replaces)
        edits_.replacements.push_back({words, addition.arguments});
    }
    for (const Library& library : needs_.libraries) {
      if (!library.replaces) continue;
      edits_.replacements.push_back(
          {*library.replaces, library.is_added ? Strings{} : Strings{library.path}});
    }
    return std::move(edits_);
  }

 private:
  void add_own(Strings& files, const std::string& object) {
    files.push_back(object);
    edits_.job.stand_ins.push_back({object, "(the device link)"});
  }

  bool is_replaced_link(const Object* object) const {
    return std::ranges::any_of(needs_.device.existing_links, [&](const ExistingLink& link) {
      return link.object == object && !link.is_kept();
    });
  }

  bool must_change(const Object* object) const { return object->is_replaced || is_replaced_link(object); }

  // An object of nothing but references that narrow visibility, which follows the user's arguments.
  void add_references() {
    const bool is_device_only = needs_.kind == LinkKind::device_only;
    elf::NewObject references{selection_.modules.empty() ? inputs_.machine
                                                         : selection_.modules.front().object->machine};
    // Like nvcc's, our own device-link object pulls its modules out of their archives.
    for (const SelectedModule& module : selection_.modules) {
      if (is_device_only) references.symbols.push_back({module.module->wrapper_symbol()});
    }
    if (is_device_only) {
      references.sections.push_back({std::string(cuda::digest_section), {needs_.device.record->digest}, 0});
      references.sections.push_back({std::string(cuda::options_section), {needs_.device.record->options}, 0});
    }
    // These hide a device link of the user's, so that no other library interposes on its functions.
    for (const ExistingLink& link : needs_.device.existing_links) {
      for (const std::string_view id : link.object->cuda.registered_ids) {
        if (link.is_kept() && !inputs_.request().skips_device_link())
          references.symbols.push_back({fmt::format("{}{}", cuda::register_prefix, id)});
      }
    }
    if (needs_.kind == LinkKind::final) append(references.symbols, bind_own_kernels(link_));
    if (needs_.seal) {
      references.sections = needs_.seal->marks.sections;
      append(references.symbols, needs_.seal->marks.symbols);
    }
    if (references.symbols.empty() && !needs_.seal && !is_device_only) return;
    add_own(
        edits_.last_files,
        edits_.job.files.objects.emplace_back(workspace_.path("references.o"), std::move(references)).first);
  }

  // Adds the file that stands for an object on the host's line; none for a device link that is replaced.
  void add_file_for(const Object& object, Strings& to) {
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
    } else if (const auto& hidden = selection_.demands.hidden;
               hidden.contains(&object) && !hidden.at(&object).empty()) {
      path = files.texts.emplace_back(temporary_for(object), with_private_names(object, hidden.at(&object)))
                 .first;
    } else if (!object.is_replaced) {
      path = files.copies.emplace_back(temporary_for(object), object.contents).first;
    }
    edits_.job.stand_ins.push_back({path, object.origin.name(), object.origin.file});
    to.push_back(path);
  }

  std::string with_private_names(const Object& object, const std::vector<SymbolId>& symbols) const {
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
  std::string temporary_for(const Object& object) {
    const std::string name =
        with_suffix(file_name_of(object.origin.member.value_or(object.origin.file)), ".o");
    return workspace_.path(
        fmt::format("copy{}-{}", ++copies_, is_plain_word(name) && name.size() < 100 ? name : "member.o"));
  }

  void replace_inputs() {
    for (const Input& input : inputs_.sequence) {
      std::vector<const Object*> objects;
      if (input.object != nullptr && !input.object->origin.member) objects = {input.object};
      if (input.archive != nullptr && input.state.whole_archive) {
        for (const Object* member : input.archive->members())
          objects.push_back(&link_.reader.readable(*member));
      }
      if (std::ranges::none_of(objects, [&](const Object* object) { return must_change(object); })) continue;
      if (!input.words) {
        throw Error(
            fmt::format("{} must be replaced for this link, but a linker script names it", input.name),
            {"it holds a device link that does not fit, or CUDA code compiled with -flto; name it on "
             "the command line instead"});
      }
      Strings& files = edits_.replacements.emplace_back(Replacement{*input.words, {}}).files;
      for (const Object* object : objects) add_file_for(*object, files);
    }
  }

  // These members go in front as files of their own, since the linker would not take them, or not as they
  // must be.
  void extract_members() {
    std::vector<const Object*> members;
    for (const ExistingLink& link : needs_.device.existing_links) {
      // The linker finds it by itself if one of its modules comes no later than its archive.
      const auto leads_to_it = [&](const SelectedModule& module) {
        return module.position <= link.position && link.lists(module);
      };
      if (link.is_kept() && selection_.resolution.find(link.object) == nullptr &&
          std::ranges::none_of(selection_.modules, leads_to_it))
        members.push_back(link.object);
    }
    for (const Input& input : inputs_.sequence) {
      // A member that stands in the sequence is one that a trial link took.
      if (input.object != nullptr && input.object->origin.member && must_change(input.object))
        members.push_back(input.object);
    }
    for (const Object* member : selection_.demands.copies) append_unique(members, member);
    for (const Taken& taken : selection_.resolution.taken) {
      if (taken.for_symbol && is_replaced_link(taken.object)) append_unique(members, taken.object);
    }
    for (const Object* member : members) add_file_for(*member, edits_.first_files);
  }

  // The option goes round the user's own words, since those decide the name by which the loader seeks it.
  void keep_libraries() {
    for (const std::size_t position :
         needs_.kind == LinkKind::final ? sharing_.kept : std::set<std::size_t>{}) {
      const Input& input = inputs_.sequence[position];
      Strings words = {"--push-state", "--no-as-needed"};
      for (std::size_t i = 0; input.words && i < input.words->count; ++i)
        words.push_back(inputs_.request().link.words[input.words->first + i].text);
      if (!input.words) words.push_back(input.name);
      words.emplace_back("--pop-state");
      input.words ? edits_.replacements.push_back({*input.words, words}) : append(edits_.last_options, words);
    }
    for (const sharing::Use& use : sharing_.record.joined) append(edits_.exported_symbols, use.entries());
  }

  void add_symbols() {
    const auto& pulled = selection_.demands.pulled_by_device_link;
    for (const SymbolId symbol : selection_.demands.needed) {
      // A -u would have the member taken sooner than under gcc, and its constructors run in another order.
      if (pulled.contains(symbol) && !is_replaced_link(pulled.at(symbol))) continue;
      edits_.needed_symbols.emplace_back(inputs_.name_of(symbol));
    }
    // Bindings go in a script, because GNU ld's --defsym would read a name such as `add` as a hexadecimal
    // number.
    std::string script;
    for (const Binding& binding : selection_.demands.bindings) {
      script += fmt::format("\"{}\" = {};\n", inputs_.name_of(binding.name), inputs_.name_of(binding.target));
    }
    if (script.empty()) return;
    edits_.scripts = {edits_.job.files.texts.emplace_back(workspace_.path("bindings.ld"), script).first};
  }

  const Link& link_;
  const Inputs& inputs_;
  const Selection& selection_;
  const Sharing& sharing_;
  const HostNeeds& needs_;
  Workspace& workspace_;
  Edits edits_;
  int copies_ = 0;
};

Strings arguments_for_gcc(const Link& link, const HostNeeds& needs, const Edits& edits) {
  const Request& request = link.request();
  const bool is_handover = needs.kind == LinkKind::handover;
  // A plain file name would be caught by -x, and would change how gcc names the sources' side files.
  const bool files_to_linker = !is_handover && (request.has_sources() || request.has(Effect::language));
  Strings words;
  const auto add_files = [&](const Strings& files) {
    for (const std::string& file : files) append(words, file_argument(file, files_to_linker));
  };
  const auto add_additions = [&] {
    for (const Addition& addition : needs.additions) {
      if (addition.replaces.empty()) append(words, addition.arguments);
    }
  };

  add_files(edits.first_files);
  for (const std::string& symbol : edits.needed_symbols) append(words, linker_option("-u", symbol));
  for (const std::string& symbol : edits.exported_symbols)
    append(words, linker_option("--export-dynamic-symbol", symbol));
  add_files(edits.scripts);
  if (is_handover) add_additions();
  if (needs.kind == LinkKind::device_only) {
    append(words, {"-r", "-nostdlib", "-o", needs.output});
    append(words, request.target_flags());
  } else {
    append(words, request.host_arguments(edits.replacements));
  }
  add_files(edits.last_files);
  for (const std::string& option : edits.last_options) append(words, file_argument(option, true));
  append(words, library_flags(link.resolved(), needs.libraries, files_to_linker));
  append(words, needs.run_paths.flags);
  if (!is_handover) add_additions();
  return words;
}

}  // namespace

// From 9.4 on, GHC leaves out -no-pie when it is given -pgml, though its runtime is not position-independent.
std::vector<Addition> additions_for_ghc(const Request& request) {
  std::vector<Addition> additions;
  if (request.link.output_kind == OutputKind::program && !request.wrapped && !runs_on_windows &&
      request.last_of({Effect::pie, Effect::static_pie, Effect::no_pie}) == nullptr &&
      request.haskell == Haskell::runtime)
    additions.push_back({{"-no-pie"}, "GHC's runtime needs it, and GHC omits it under -pgml"});
  if (request.restores_no_as_needed)
    additions.push_back({{}, "the line starts with -Wl,--no-as-needed, which GHC omits under -pgml"});
  return additions;
}

Command command_as_typed(const Context& context) {
  if (context.request.wrapped) return *context.request.wrapped;
  Strings arguments = context.request.plain_arguments();
  for (const Addition& addition : additions_for_ghc(context.request)) append(arguments, addition.arguments);
  return context.host.command(arguments);
}

Job plan_host_link(const Link& link, const HostNeeds& needs) {
  if (is_as_typed(needs.kind)) return {.steps = {{"the host link", command_as_typed(link.context())}}};
  Edits edits = Editor(link, needs).edit();
  const Strings arguments = arguments_for_gcc(link, needs, edits);
  Command command = needs.kind == LinkKind::handover ? Command::of(needs.driver, arguments)
                                                     : link.context().host.final_command(arguments);
  for (const Addition& addition : needs.additions) {
    if (!addition.search_path.empty()) command.set["PATH"] = addition.search_path;
  }
  // The host's temporary files then go with ours, even if it is killed.
  command.set["TMPDIR"] = link.context().workspace.folder();
  edits.job.steps = {{"the host link", std::move(command)}};
  return std::move(edits.job);
}

}  // namespace gpu_ld
