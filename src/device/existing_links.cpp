#include "gpu_ld/device/existing_links.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/device/plain_stub.hpp"
#include "gpu_ld/select/listed_members.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

using Fate = ExistingLink::Fate;

// What speaks against a device link. One that is not `is_wrong` gave a working program under gcc.
struct Objection {
  std::string text;
  bool is_wrong = true;
};

class Judge {
 public:
  Judge(const InputReader& reader, const Selection& selection, const ToolkitChoice& choice,
        const Architectures& requested, bool yields)
      : reader_(reader),
        inputs_(reader.inputs()),
        selection_(selection),
        choice_(choice),
        requested_(requested),
        yields_(yields) {}

  ExistingLink judge(const DeviceLinkOnLine& found) {
    const Object& link = *found.object;
    inside_.clear();
    outside_.clear();
    const std::set<std::string_view> listed(link.cuda.registered_ids.begin(), link.cuda.registered_ids.end());
    for (const SelectedModule& module : selection_.modules) {
      if (listed.contains(module.module->id)) {
        inside_.push_back(&module);
      } else {
        outside_.push_back(&module);
      }
    }

    ExistingLink verdict{.object = &link, .position = found.position};
    const auto make_again = [&](const Objection& objection) {
      verdict.fate = Fate::made_again;
      verdict.reason = objection.text;
      verdict.was_wrong = objection.is_wrong;
      return verdict;
    };
    // After one of these its modules cannot stay apart, and are linked with all the others.
    for (const auto check : {&Judge::check_sharing, &Judge::check_callers, &Judge::check_targets}) {
      if (const auto objection = (this->*check)(link)) return make_again(*objection);
    }

    for (const std::string_view id : listed) owners_[id] = &link;
    if (needs_runtime(link)) runtime_owner_ = &link;
    verdict.modules = inside_;
    for (const fatbin::Entry* cubin : cubins_of(link)) verdict.targets.push_back(cubin->architecture);
    verdict.targets = sorted_unique(verdict.targets);

    if (const auto objection = check_list(link)) return make_again(*objection);
    if (const auto objection = check_age(link, verdict.targets)) return make_again(*objection);
    if (yields_ && can_take_its_image(link)) {
      verdict.fate = Fate::given_our_stub;
      verdict.reason = "its image gets a stub of ours, by which other files can join the library";
    }
    return verdict;
  }

 private:
  std::optional<Objection> check_age(const Object& link, const Architectures& targets) const {
    if (const auto digest = elf::File(link.bytes).find_section(cuda::digest_section)) {
      if (digest->data == digest_of(inside_)) return std::nullopt;
      return Objection{.text = "its modules have changed since", .is_wrong = false};
    }
    if (!needs_compiling(targets) && can_link_again(link, targets))
      return Objection{.text = "nothing proves that it is up to date, and linking again is quick",
                       .is_wrong = false};
    if (auto objection = check_times(link)) return objection;
    return check_kernels(link);
  }

  // With no `targets` the image is empty, and it is the driver that compiles the modules' PTX.
  bool needs_compiling(const Architectures& targets) const {
    return std::ranges::any_of(inside_, [&](const SelectedModule* module) {
      if (module->module->is_merge || module->module->is_device_runtime()) return false;
      const fatbin::Fatbin& code = module->module->code;
      const auto is_from_ptx = [&](Architecture target) { return !code.has_machine_code_for(target); };
      return code.has(fatbin::Kind::lto) || !code.has(fatbin::Kind::cubin) ||
             std::ranges::any_of(targets, is_from_ptx);
    });
  }

  // An archive is written again whenever any member is, and may well be packed after the device link. So a
  // module's time counts only if it has a file of its own. The device link is at least as old as any file
  // that holds it.
  std::optional<Objection> check_times(const Object& link) const {
    const auto time_of = [](const std::string& file) {
      return status_of(file).value_or(FileStatus{}).modified;
    };
    const std::int64_t linked = time_of(own_file_of(link).value_or(link.origin.file));
    for (const SelectedModule* module : inside_) {
      const bool is_just_compiled = module->object->as_named().kind == Object::Kind::source;
      const auto file = own_file_of(module->object->as_named());
      if (is_just_compiled || (file && linked < time_of(*file)))
        return Objection{fmt::format("it is older than {}", module->name())};
    }
    return std::nullopt;
  }

  // The object that a member was made from often still lies beside its archive, as a thin archive's must.
  static std::optional<std::string> own_file_of(const Object& object) {
    if (!object.origin.member) return object.origin.file;
    for (const std::string& path :
         {path_join(parent_of(object.origin.file), *object.origin.member), *object.origin.member}) {
      const auto file = MappedFile::open(path);
      if (file && file->bytes() == object.contents) return path;
    }
    return std::nullopt;
  }

  // We cannot take off the line what a linker script names.
  bool can_be_taken_out(const Object& link) const {
    const Taken* taken = selection_.resolution.find(&link);
    return taken == nullptr || taken->for_symbol || link.origin.member ||
           inputs_.sequence[taken->position].words;
  }

  bool can_take_its_image(const Object& link) const {
    return can_be_taken_out(link) && link.is_pure_device_link(inputs_.symbols()) &&
           link.cuda.images.size() == 1 && choice_.toolkit &&
           why_stub_does_not_fit(*choice_.toolkit, link.machine).empty();
  }

  bool can_link_again(const Object& link, const Architectures& targets) const {
    const auto& toolkit = choice_.toolkit;
    if (!toolkit || toolkit->version.major < 12 || !can_be_taken_out(link)) return false;
    const std::vector<unsigned> supported = supported_architectures(*toolkit, reader_.context().answers);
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

  std::optional<Objection> check_list(const Object& link) const {
    std::set<std::string_view> present;
    for (const SelectedModule* module : inside_) present.insert(module->module->id);
    for (const std::string_view id : link.cuda.registered_ids) {
      if (present.contains(id)) continue;
      const SymbolId wrapper = inputs_.symbol(fmt::format("{}{}", cuda::wrapper_prefix, id));
      if (cuda::is_device_runtime_id(id)) {
        if (!toolkit_has(wrapper)) return Objection{"it was made with another toolkit's cudadevrt"};
      } else if (const Object* member = reader_.first_definer(wrapper);
                 member != nullptr && !member->is_shared()) {
        return Objection{
            .text = fmt::format("it lists {}, which clashes with another input", member->origin.name()),
            .is_wrong = false};
      } else {
        return Objection{fmt::format("it lists a module that is not in this link ({})", id)};
      }
    }
    return std::nullopt;
  }

  std::optional<Objection> check_sharing(const Object& link) const {
    for (const std::string_view id : link.cuda.registered_ids) {
      if (const auto owner = owners_.find(id); owner != owners_.end())
        return Objection{fmt::format("it shares a module with {}", owner->second->origin.name())};
    }
    if (runtime_owner_ != nullptr && needs_runtime(link))
      return Objection{fmt::format("it shares cudadevrt with {}", runtime_owner_->origin.name())};
    if (inside_.empty()) return Objection{.text = "none of its modules is in this link", .is_wrong = false};
    return std::nullopt;
  }

  std::optional<Objection> check_callers(const Object& link) const {
    if (outside_.empty()) return std::nullopt;
    const bool has_runtime = needs_runtime(link);
    const std::set<std::string_view> defined = definitions();
    for (const SelectedModule* module : outside_) {
      // What LTO code needs shows only when nvlink misses it.
      device_code::Names needs = module->device_symbols().undefined;
      if (module->has_only_lto())
        needs.insert(inputs_.missed_by_nvlink.begin(), inputs_.missed_by_nvlink.end());
      for (const std::string& symbol : needs) {
        if (defined.contains(symbol) || (has_runtime && device_code::is_device_runtime_symbol(symbol))) {
          return Objection{fmt::format("it leaves out {}, which needs its {} on the device", module->name(),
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
          return Objection{fmt::format("it lacks {}, which {} needs", demangle(symbol), module->name())};
        }
      }
    }
    return std::nullopt;
  }

  std::optional<Objection> check_targets(const Object& link) const {
    const auto cubins = cubins_of(link);
    const auto has_only_ptx = [](const SelectedModule* module) {
      const fatbin::Fatbin& code = module->module->code;
      return code.has(fatbin::Kind::ptx) && !code.has(fatbin::Kind::cubin);
    };
    const auto has_only_lto = [](const SelectedModule* module) { return module->has_only_lto(); };
    // The driver links PTX as it loads it, but not LTO code.
    if (cubins.empty() &&
        (std::ranges::none_of(inside_, has_only_ptx) || std::ranges::any_of(inside_, has_only_lto)))
      return Objection{.text = "it has no machine code", .is_wrong = false};
    for (const fatbin::Entry* cubin : cubins) {
      for (const SelectedModule* module : inside_) {
        if (module->module->is_merge || module->module->code.serves(cubin->architecture)) continue;
        return Objection{
            fmt::format("it was made for {}, which {} has no code for", cubin->name(), module->name())};
      }
    }
    for (const Architecture target : requested_) {
      const auto is_for_it = [&](const fatbin::Entry* cubin) {
        return cubin->architecture.number == target.number;
      };
      if (std::ranges::none_of(cubins, is_for_it)) {
        return Objection{fmt::format("it lacks {}, which was asked for", target.name())};
      }
    }
    return std::nullopt;
  }

  // nvlink drops the kernels that no module launches, though C or Haskell may.
  std::optional<Objection> check_kernels(const Object& link) const {
    if (cubins_of(link).empty()) return std::nullopt;
    Strings used;
    for (const SelectedModule& module : selection_.modules) append(used, module.object->cuda.used_by_host());
    device_code::Names named_by_host;
    for (const SelectedModule* module : inside_) {
      if (module->module->is_device_runtime()) continue;
      for (const std::string& kernel : kernels_of(*module)) {
        const auto symbol = inputs_.symbols().find(kernel);
        if (is_used_by_host(kernel, used) || (symbol && selection_.resolution[*symbol].is_needed))
          named_by_host.insert(kernel);
      }
    }
    for (const Gap& gap :
         reading(link.origin.name(), [&] { return find_gaps(link.cuda.images, named_by_host); })) {
      if (named_by_host.contains(gap.kernel))
        return Objection{fmt::format("it lacks the kernel {}", device_code::readable_name(gap.kernel))};
    }
    return std::nullopt;
  }

  // LTO code hides its kernels, but nvcc gives each a host function with a `__device_stub_` beside it.
  device_code::Names kernels_of(const SelectedModule& module) const {
    if (!module.has_only_lto()) return module.device_symbols().kernels;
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

  const InputReader& reader_;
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

std::vector<ExistingLink> judge_existing_links(const InputReader& reader, const Selection& selection,
                                               const ToolkitChoice& choice, const Architectures& requested,
                                               bool yields) {
  std::vector<ExistingLink> links;
  Judge judge(reader, selection, choice, requested, yields);
  for (const DeviceLinkOnLine& link : find_device_links({reader, selection.resolution}))
    links.push_back(judge.judge(link));
  return links;
}

std::vector<ExistingLink> replace_existing_links(const InputReader& reader, const Selection& selection) {
  std::vector<ExistingLink> links;
  for (const auto& [object, position] : find_device_links({reader, selection.resolution})) {
    links.push_back({.object = object,
                     .position = position,
                     .fate = Fate::made_again,
                     .reason = "the link takes device code from shared libraries"});
  }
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
