#include "gpu_ld/device/existing_links.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/select/host_meaning.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

// What speaks against a device link. One that is not `is_wrong` gave a working program under gcc.
struct Objection {
  std::string text = {};
  bool is_wrong = true;
};

constexpr const char* for_joining = "with ours, other files can join the library";

class Judge {
 public:
  Judge(const Inputs& inputs, const Selection& selection, const ToolkitChoice& choice,
        const Architectures& requested, bool yields)
      : inputs_(inputs), selection_(selection), choice_(choice), requested_(requested), yields_(yields) {}

  ExistingLink judge(const Object& link) {
    inside_.clear();
    outside_.clear();
    const std::set<std::string_view> listed(link.cuda.registered_ids.begin(), link.cuda.registered_ids.end());
    for (const SelectedModule& module : selection_.modules) {
      (listed.contains(module.module->id) ? inside_ : outside_).push_back(&module);
    }
    const Objection list = check_list(link);
    for (const auto check : {&Judge::check_sharing, &Judge::check_callers, &Judge::check_targets}) {
      if (const Objection objection = (this->*check)(link); !objection.text.empty()) {
        const Objection& worst = !list.text.empty() && list.is_wrong ? list : objection;
        return {&link, worst.text, worst.is_wrong};
      }
    }
    for (const std::string_view id : listed) owners_[id] = &link;
    if (needs_runtime(link)) runtime_owner_ = &link;

    ExistingLink verdict{&link, {}, false, inside_};
    for (const fatbin::Entry* cubin : cubins_of(link)) verdict.targets.push_back(cubin->architecture);
    verdict.targets = sorted_unique(verdict.targets);
    const auto digest = elf::File(link.bytes).find_section(cuda::digest_section);
    if (list.text.empty() && digest && digest->data == digest_of(inside_)) {
      if (yields_ && can_link_again(link, verdict.targets)) verdict.why_replaced = for_joining;
      return verdict;
    }

    Objection objection = list;
    for (const auto check : {&Judge::check_kernels, &Judge::check_code}) {
      if (!objection.text.empty() && objection.is_wrong) break;
      if (Objection found = (this->*check)(link); !found.text.empty()) objection = std::move(found);
    }
    if (objection.text.empty()) objection = {why_not_kept(link, verdict.targets), false};
    verdict.why_replaced = objection.text;
    verdict.was_wrong = objection.is_wrong;
    return verdict;
  }

 private:
  std::string why_not_kept(const Object& link, const Architectures& targets) const {
    const bool is_possible = can_link_again(link, targets);
    const auto must_compile = [&](const SelectedModule* module) {
      const fatbin::Fatbin& code = module->module->code;
      const auto is_ptx = [&](Architecture target) { return !code.has_machine_code_for(target); };
      return !module->module->is_merge && !module->module->is_device_runtime() &&
             (code.has(fatbin::Kind::lto) || std::ranges::any_of(targets, is_ptx));
    };
    if (is_possible && std::ranges::none_of(inside_, must_compile))
      return "nothing proves that it is up to date, and linking again is quick";

    if (is_possible && yields_) return for_joining;

    // An archive or a merged object is rewritten whenever any part of it is, so its time says nothing of this
    // one.
    const bool has_own_time =
        link.is_pure_device_link(inputs_.symbols()) && file_of(link) == file_with_time(link);
    if (is_possible && !has_own_time) return "nothing tells whether it is older than its modules";
    const auto time_of = [&](const Object& object) {
      return status_of(file_with_time(object)).value_or(FileStatus{}).modified;
    };
    for (const SelectedModule* module : inside_) {
      const bool is_just_compiled = module->object->as_named().kind == Object::Kind::source;
      if (is_just_compiled || time_of(link) < time_of(*module->object))
        return fmt::format("it is older than {}", module->name());
    }
    return {};
  }

  // The path of an object that is a file of its own, as a thin archive's members are; else empty.
  std::string file_of(const Object& object) const {
    if (!object.origin.member) return object.origin.file;
    return inputs_.open(object.origin.file).archive->is_thin()
               ? path_join(parent_of(object.origin.file), *object.origin.member)
               : "";
  }

  std::string file_with_time(const Object& object) const {
    return file_of(object).empty() ? object.origin.file : file_of(object);
  }

  bool can_link_again(const Object& link, const Architectures& targets) const {
    const auto& toolkit = choice_.toolkit;
    if (!toolkit || toolkit->version.major < 12) return false;
    // We cannot take out what a linker script names.
    const Taken* taken = selection_.resolution.find(&link);
    if (taken != nullptr && !taken->for_symbol && !link.origin.member &&
        !inputs_.sequence[taken->position].words)
      return false;
    const std::vector<unsigned> supported = supported_architectures(*toolkit, inputs_.probes().answers);
    if (!std::ranges::all_of(targets,
                             [&](Architecture target) { return is_one_of(target.number, supported); }))
      return false;
    const std::set<std::string_view> defined = definitions();
    return std::ranges::none_of(inside_, [&](const SelectedModule* module) {
      const auto build = std::ranges::find(choice_.builds, module->object, &Build::object);
      // The user's link may have dropped a kernel that nothing launches, with its calls to what nothing
      // defines.
      const auto is_missing = [&](const std::string& symbol) {
        return !defined.contains(symbol) && !device_code::is_device_runtime_symbol(symbol);
      };
      return (build != choice_.builds.end() && build->version > toolkit->version) ||
             std::ranges::any_of(module->device_symbols().undefined, is_missing);
    });
  }

  std::set<std::string_view> definitions() const {
    std::set<std::string_view> defined;
    for (const SelectedModule* module : inside_)
      defined.merge(inputs_.device_definitions(*module->object, *module->module));
    return defined;
  }

  bool needs_runtime(const Object& link) const {
    return std::ranges::any_of(link.cuda.registered_ids, cuda::is_device_runtime_id) ||
           (!outside_.empty() && std::ranges::any_of(inside_, [](const SelectedModule* module) {
             return std::ranges::any_of(module->device_symbols().undefined,
                                        device_code::is_device_runtime_symbol);
           }));
  }

  static std::vector<const fatbin::Entry*> cubins_of(const Object& link) {
    std::vector<const fatbin::Entry*> cubins;
    for (const fatbin::Fatbin& image : link.cuda.images) {
      for (const fatbin::Entry& entry : image.entries) {
        if (entry.kind == fatbin::Kind::cubin) cubins.push_back(&entry);
      }
    }
    return cubins;
  }

  bool toolkit_has(SymbolId wrapper) const {
    const auto path = choice_.toolkit ? choice_.toolkit->find_library("libcudadevrt.a") : std::nullopt;
    return path && inputs_.open(*path).defines(wrapper);
  }

  // nvcc lists every CUDA member of a library, as CMake's builds do, and we take only those that are needed.
  Objection check_list(const Object& link) const {
    std::set<std::string_view> present;
    for (const SelectedModule* module : inside_) present.insert(module->module->id);
    Objection objection;
    for (const std::string_view id : link.cuda.registered_ids) {
      const SymbolId wrapper = inputs_.symbol(fmt::format("{}{}", cuda::wrapper_prefix, id));
      if (present.contains(id)) continue;
      if (cuda::is_device_runtime_id(id)) {
        if (!toolkit_has(wrapper)) return {"it was made with another toolkit's cudadevrt"};
      } else if (const Object* member = inputs_.first_definer(wrapper);
                 member != nullptr && !member->is_shared()) {
        objection = {fmt::format("it lists {}, which nothing needs", member->origin.name()), false};
      } else {
        return {fmt::format("it lists a module that is not in this link ({})", id)};
      }
    }
    return objection;
  }

  Objection check_sharing(const Object& link) const {
    for (const std::string_view id : link.cuda.registered_ids) {
      if (const auto owner = owners_.find(id); owner != owners_.end())
        return {fmt::format("it shares a module with {}", owner->second->origin.name())};
    }
    if (runtime_owner_ != nullptr && needs_runtime(link))
      return {fmt::format("it shares cudadevrt with {}", runtime_owner_->origin.name())};
    return inside_.empty() ? Objection{"none of its modules is in this link", false} : Objection{};
  }

  Objection check_callers(const Object& link) const {
    if (outside_.empty()) return {};
    const bool has_runtime = needs_runtime(link);
    const std::set<std::string_view> defined = definitions();
    for (const SelectedModule* module : outside_) {
      if (module->is_opaque()) {
        return {fmt::format("it leaves out {}, whose LTO code may call into it", module->name())};
      }
      for (const std::string& symbol : module->device_symbols().undefined) {
        if (defined.contains(symbol) || (has_runtime && device_code::is_device_runtime_symbol(symbol))) {
          return {fmt::format("it leaves out {}, which needs its {} on the device", module->name(),
                              demangle(symbol))};
        }
      }
    }
    // What its own modules need must be inside too, which it is not if they have changed since.
    for (const SelectedModule* module : inside_) {
      for (const std::string& symbol : module->device_symbols().undefined) {
        if (defined.contains(symbol) || device_code::is_device_runtime_symbol(symbol)) continue;
        const auto defines = [&](const SelectedModule* other) {
          return other->device_symbols().defined.contains(symbol);
        };
        if (std::ranges::any_of(outside_, defines)) {
          return {fmt::format("it lacks {}, which {} needs", demangle(symbol), module->name())};
        }
      }
    }
    return {};
  }

  Objection check_targets(const Object& link) const {
    const auto cubins = cubins_of(link);
    if (cubins.empty()) return {"it has no machine code", false};
    for (const fatbin::Entry* cubin : cubins) {
      for (const SelectedModule* module : inside_) {
        if (module->module->is_merge || module->module->code.serves(cubin->architecture)) continue;
        return {fmt::format("it was made for {}, which {} has no code for", cubin->name(), module->name())};
      }
    }
    for (const Architecture target : requested_) {
      const auto is_for_it = [&](const fatbin::Entry* cubin) {
        return cubin->architecture.number == target.number;
      };
      if (std::ranges::none_of(cubins, is_for_it)) {
        return {fmt::format("it lacks {}, which was asked for", target.name())};
      }
    }
    return {};
  }

  // nvlink drops the kernels that no module launches, though C or Haskell may.
  Objection check_kernels(const Object& link) const {
    Strings used;
    for (const SelectedModule& module : selection_.modules) append(used, module.object->cuda.used_by_host());
    const Request& request = inputs_.request();
    device_code::Names kernels;
    for (const SelectedModule* module : inside_) {
      if (!module->module->is_device_runtime()) kernels.merge(kernels_of(*module));
    }
    Objection objection;
    for (const Gap& gap : reading(link.origin.name(), [&] { return find_gaps(link.cuda.images, kernels); })) {
      const auto has_it = [&](const SelectedModule* module) {
        return kernels_of(*module).contains(gap.kernel);
      };
      const auto symbol = inputs_.symbols().find(gap.kernel);
      const bool is_launched =
          is_used_by_host(gap.kernel, used) || (symbol && selection_.resolution[*symbol].is_needed);
      const bool may_be_exported =
          symbol && (request.link.exports_symbols || request.link.output_kind != OutputKind::program);
      if (!kernels.contains(gap.kernel) || (!is_launched && (!may_be_exported || !objection.text.empty())))
        continue;
      objection = {fmt::format("it lacks the kernel {} of {}", device_code::readable_name(gap.kernel),
                               (*std::ranges::find_if(inside_, has_it))->name()),
                   is_launched};
      if (is_launched) break;
    }
    return objection;
  }

  // LTO code hides its kernels, but nvcc gives each a host function with a `__device_stub_` beside it.
  device_code::Names kernels_of(const SelectedModule& module) const {
    if (!module.is_opaque()) return module.device_symbols().kernels;
    device_code::Names kernels;
    const Bytes names = elf::File(module.object->bytes).symbols().names();
    for (const Symbol& symbol : module.object->symbols) {
      const std::string_view name = inputs_.name_of(symbol.id);
      if (is_definition(symbol.kind) && !contains(name, "_GLOBAL__N_") &&
          cuda::has_launch_stub(names, name)) {
        kernels.emplace(name);
      }
    }
    return kernels;
  }

  // This can prove that an image is stale, which is worth a warning, but never that it is not.
  Objection check_code(const Object& link) const {
    const auto has_lto = [](const SelectedModule* module) {
      return module->module->code.has(fatbin::Kind::lto);
    };
    if (link.cuda.images.size() != 1 || std::ranges::any_of(inside_, has_lto)) return {};
    const fatbin::Entry& cubin = *cubins_of(link).front();
    const device_code::LinkedCode linked =
        reading(link.origin.name(), [&] { return device_code::LinkedCode(cubin); });
    for (const SelectedModule* module : inside_) {
      const fatbin::Entry* own = module->module->code.best_for(cubin.architecture);
      if (module->module->is_merge || own->kind != fatbin::Kind::cubin ||
          own->architecture != cubin.architecture) {
        continue;
      }
      if (const auto changed = reading(module->name(), [&] { return linked.first_changed_function(*own); })) {
        return {fmt::format("it is out of date: {} has changed in {}", device_code::readable_name(*changed),
                            module->name())};
      }
    }
    return {};
  }

  const Inputs& inputs_;
  const Selection& selection_;
  const ToolkitChoice& choice_;
  const Architectures& requested_;
  bool yields_;
  std::map<std::string_view, const Object*> owners_;
  const Object* runtime_owner_ = nullptr;
  Modules inside_;
  Modules outside_;
};

}  // namespace

std::vector<ExistingLink> judge_existing_links(const Inputs& inputs, const Selection& selection,
                                               const ToolkitChoice& choice, const Architectures& requested,
                                               bool yields) {
  std::vector<ExistingLink> links;
  Judge judge(inputs, selection, choice, requested, yields);
  for (const Object* link : find_device_links(inputs, selection.resolution))
    links.push_back(judge.judge(*link));
  return links;
}

std::vector<ExistingLink> replace_existing_links(const Inputs& inputs, const Selection& selection) {
  std::vector<ExistingLink> links;
  for (const Object* link : find_device_links(inputs, selection.resolution))
    links.push_back({link, "the link takes device code from shared libraries"});
  return links;
}

std::string digest_of(Modules modules) {
  std::ranges::sort(modules, {}, [](const SelectedModule* selected) { return selected->module->id; });
  Hasher hasher;
  for (const SelectedModule* selected : modules)
    hasher.field(selected->module->id).field(selected->module->code.bytes);
  return hasher.digest();
}

}  // namespace gpu_ld
