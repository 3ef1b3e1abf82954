#include "gpu_ld/sharing/sharing.hpp"

#include "gpu_ld/select/listed_members.hpp"
#include "gpu_ld/sharing/obstacles.hpp"
#include "gpu_ld/sharing/own_code.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

using device_code::Definition;

// nvlink keeps every kernel and variable, and whatever those refer to.
bool is_kept_by_nvlink(const std::string& /*name*/, const Definition& definition) {
  return definition.kind == Definition::Kind::kernel || definition.kind == Definition::Kind::datum;
}

// "needs scale(int), which uses the variable factor"
std::string need_in_words(const Find& find) {
  const std::string symbol = device_code::readable_name(find.trail.symbol);
  if (find.variable.empty()) return "needs " + symbol;
  if (find.is_unseen) return fmt::format("needs {}, whose LTO code may use a variable", symbol);
  if (find.variable == find.trail.symbol) return "uses the variable " + symbol;
  return fmt::format("needs {}, which uses the variable {}", symbol,
                     device_code::readable_name(find.variable));
}

// The modules that a device link on the line lists, and that are not in the output.
std::set<std::string_view> foreign_ids_on_line(const ResolvedInputs& resolved) {
  std::set<std::string_view> ids;
  for (const DeviceLinkOnLine& link : find_device_links(resolved))
    ids.insert(link.object->cuda.registered_ids.begin(), link.object->cuda.registered_ids.end());
  for (const Taken& taken : resolved.resolution.taken) {
    for (const cuda::Module& module : taken.object->cuda.modules) ids.erase(module.id);
  }
  std::erase_if(ids, cuda::is_device_runtime_id);
  return ids;
}

class Planner {
 public:
  Planner(const ResolvedInputs& resolved, const OwnCode& own, std::vector<Member> members, Sharing& result)
      : resolved_(resolved),
        inputs_(resolved.inputs),

        resolution_(resolved.resolution),
        own_(own),
        members_(std::move(members)),
        result_(result),
        reach_(own.parts, libraries_of(result)) {
    reach_.add_own_names(own.unseen_definitions);
  }

  void plan(const std::function<bool(const std::string&)>& may_be_dropped) && {
    join_what_is_listed();
    walk_from_output([&](const std::string& name, const Definition& definition) {
      return definition.kind == Definition::Kind::kernel ? !may_be_dropped(name)
                                                         : is_kept_by_nvlink(name, definition);
    });
    settle();
    for (const Part& part : own_.has_needs ? own_.parts : std::vector<Part>{})
      borrow_named_variables(*part.module);
    // Nothing is dropped from a device link that shares.
    if (!entered_.empty() || !joined_.empty()) {
      walk_from_output(is_kept_by_nvlink);
      settle();
    }
    if (inputs_.request().makes_shared_library()) provide_for_later_links();
    complete_what_is_borrowed();
    record();
  }

 private:
  static std::vector<const LibraryCode*> libraries_of(const Sharing& sharing) {
    std::vector<const LibraryCode*> libraries;
    for (const auto& code : sharing.code) libraries.push_back(code.get());
    return libraries;
  }

  const Member& member_of(const Part& part) const {
    return part.image != nullptr ? *std::ranges::find(members_, part.image, &Member::image)
                                 : *std::ranges::find(members_, part.library, &Member::code);
  }

  void keep(const SharedLibrary& library) {
    result_.kept.insert(*library.position);
    // The first with that position is the one on the line.
    result_.libraries.load(
        std::ranges::find(result_.libraries.found, library.position, &SharedLibrary::position)->name);
  }

  void walk_from_output(const std::function<bool(const std::string&, const Definition&)>& is_root) {
    for (const Trail& trail : own_.lto_needs) reach_.need(trail);
    if (!own_.has_needs) return;
    for (const Part& part : own_.parts) reach_.start_at(*part.module, is_root);
  }

  // Each join brings code that may reach further, and libraries that may be in need.
  void settle() {
    for (std::size_t joins = SIZE_MAX; std::exchange(joins, joined_.size()) != joined_.size();) {
      for (const Find& find : reach_.walk()) take(find);
      std::vector<Member> loaded;
      std::ranges::copy_if(members_, std::back_inserter(loaded),
                           [](const Member& member) { return member.library->is_loaded; });
      const Request& request = inputs_.request();
      for (const Member& member : loaded) {
        if (!request.is_final() || joined_.contains(member.image)) continue;
        const auto is_tied = [&](const Member& other) {
          return joined_.contains(other.image) && are_tied(member, other);
        };
        const auto tie = std::ranges::find_if(members_, is_tied);
        const std::string reason =
            tie != members_.end() ? fmt::format("it shares an image with {}", tie->library->name)
                                  : why_in_need_of_joining(member, loaded, !request.makes_shared_library());
        if (!reason.empty())
          join_or_refuse(member, reason,
                         fmt::format("the device code of {} must be linked with {}, since {}",
                                     member.library->path, inputs_.output(), reason));
      }
    }
  }

  void take(const Find& find) {
    if (find.variable.empty()) entered_.push_back(find);
    const bool is_open = find.part.image != nullptr && find.part.image->access == Image::Access::open;
    if ((find.variable.empty() && !is_open) || joined_.contains(find.part.image)) return;
    const std::string need = fmt::format("device code in {} {}", find.trail.user, need_in_words(find));
    if (find.part.image != nullptr) {
      const Member& member = member_of(find.part);
      // What has no device link and cannot be joined may still lend its code to an object.
      if (find.variable.empty() && obstacle_to_joining(inputs_, member)) return;
      return join_or_refuse(member, "device code " + need_in_words(find),
                            fmt::format("{} of {}", need, member.library->path));
    }
    const std::string lender = find.part.library->lender_of(*find.part.module);
    result_.refusals.push_back(refusal(fmt::format("{} of {}, which is not on the line", need, lender),
                                       {fmt::format("add {}", lender)}));
  }

  void join_or_refuse(const Member& member, const std::string& reason, const std::string& need) {
    const std::optional<Obstacle> obstacle = obstacle_to_joining(inputs_, member);
    if (!obstacle) return join(member, reason);
    if (refused_.insert(member.image).second)
      result_.refusals.push_back(refusal(fmt::format("{}, but {}", need, obstacle->text), obstacle->cures));
  }

  void join(const Member& member, const std::string& reason) {
    if (!joined_.try_emplace(member.image, reason).second) return;
    keep(*member.library);
    for (const cuda::Module* module : member.image->modules) {
      reach_.start_at(*module, is_kept_by_nvlink);
      if (!device_code::has_only_lto(module->code)) continue;
      // We cannot see which of its copies it needs.
      for (const cuda::Module& copy : member.code->copies)
        entered_.push_back(
            {{&member.code->object, &copy, member.code}, {member.library->path, "what LTO code calls"}});
    }
    if (member.image->access == Image::Access::open) add_unseen_needs_of(member);
  }

  // A library with no device link holds no copies of what its LTO code calls, and only nvlink can tell us.
  void add_unseen_needs_of(const Member& member) {
    const auto has_only_lto = [](const cuda::Module* module) {
      return device_code::has_only_lto(module->code);
    };
    if (std::ranges::none_of(member.image->modules, has_only_lto)) return;
    for (const std::string& symbol : inputs_.missed_by_nvlink) reach_.need({member.library->path, symbol});
  }

  // A build that makes its own device link across libraries means them to share one image.
  void join_what_is_listed() {
    const std::set<std::string_view> listed = foreign_ids_on_line(resolved_);

    for (const Member& member : members_) {
      const auto is_listed = [&](const cuda::Module* module) { return listed.contains(module->id); };
      if (std::ranges::any_of(member.image->modules, is_listed) && !obstacle_to_joining(inputs_, member))
        join(member, "a device link on the line lists its modules");
    }
  }

  // A later link may use a library's functions that none of its kernels does. It will find copies of what
  // they call, and the library itself where that has a variable.
  void provide_for_later_links() {
    walk_from_output([](const std::string&, const Definition& definition) {
      return definition.binding != Definition::Binding::local;
    });
    for (const Find& find : reach_.walk()) {
      const SharedLibrary& library = *member_of(find.part).library;
      if (find.variable.empty() && !device_code::has_only_lto(find.part.module->code))
        entered_.push_back(find);
      if (!find.variable.empty() && library.position) keep(library);
    }
  }

  // nvlink wants a definition of every variable, even for a function that it drops.
  void borrow_named_variables(const cuda::Module& module) {
    for (const Find& find : reach_.variables_named_in(module)) {
      if (named_.insert(find.part.module).second) entered_.push_back(find);
    }
  }

  // The kernels of a borrowed module never run, but nvlink wants all that they call.
  void complete_what_is_borrowed() {
    for (const Member& member : members_) {
      if (!joined_.contains(member.image)) continue;
      for (const cuda::Module* module : member.image->modules) borrow_named_variables(*module);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as we go.
    for (std::size_t i = 0; i < entered_.size(); ++i) {
      borrow_named_variables(*entered_[i].part.module);
      reach_.start_at(*entered_[i].part.module, is_kept_by_nvlink);
      for (const Find& find : reach_.walk()) {
        if (find.variable.empty()) entered_.push_back(find);
      }
    }
  }

  // Whether it is the first of its id.
  bool add_module(const Member& member, const cuda::Module& module, const std::string& reason) {
    if (!ids_.insert(module.id).second) return false;
    result_.modules.push_back(
        {&member.code->object, &module, member.library->position.value_or(0), false, reason});
    return true;
  }

  void record_join(const Member& member, const std::string& reason) {
    sharing::Use use{member.library->name, reason};
    for (const cuda::Module* module : member.image->modules) {
      use.modules.push_back({std::string(module->id), sharing::key_of(module->code.bytes)});
      add_module(member, *module, reason);
    }
    append_unique(result_.joined, member.code);
    if (member.image->access == Image::Access::by_hook) {
      use.hook = member.image->record->hook;
    } else {
      for (const std::string_view id : member.code->awaited_ids) {
        if (cuda::is_device_runtime_id(id)) use.modules.push_back({std::string(id)});
      }
      // The loader gives a module that is in two libraries the wrapper of the first.
      const auto has_twin = [&](const cuda::Module* module) {
        return std::ranges::any_of(members_, [&](const Member& other) {
          const auto& modules = other.code->object.cuda.closed_modules;
          return other.code != member.code &&
                 std::ranges::find(modules, module->id, &cuda::Module::id) != modules.end();
        });
      };
      if (std::ranges::none_of(member.image->modules, has_twin))
        use.fatbins = member.code->object.cuda.fatbins().size();
    }
    if (!use.modules.empty() || !use.hook.empty()) result_.record.joined.push_back(std::move(use));
  }

  void record() {
    for (const Part& part : own_.parts) ids_.insert(part.module->id);
    for (const Member& member : members_) {
      if (const auto joined = joined_.find(member.image); joined != joined_.end())
        record_join(member, joined->second);
    }
    for (const Find& find : entered_) {
      const Member& member = member_of(find.part);
      const cuda::Module& module = *find.part.module;
      const std::string reason = "device code " + need_in_words(find);
      if (!add_module(member, module, reason)) continue;
      const std::string lender =
          find.part.image != nullptr ? member.library->name : member.code->lender_of(module);
      result_.record.borrowed.push_back(
          {lender, reason, {{std::string(module.id), sharing::key_of(module.code.bytes)}}});
      result_.copies.push_back(module.code.bytes);
    }
    if (!result_.copies.empty())
      result_.record.borrowed_tables.assign(reach_.tables.begin(), reach_.tables.end());
    result_.unresolved = std::move(reach_.unresolved);
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;

  const Resolution& resolution_;
  const OwnCode& own_;
  const std::vector<Member> members_;
  Sharing& result_;
  Reach reach_;

  std::map<const Image*, std::string> joined_;  // With the reason.
  std::set<const Image*> refused_;
  std::vector<Find> entered_;
  std::set<const cuda::Module*> named_;
  std::set<std::string_view> ids_;
};

}  // namespace

LibraryNeeds Sharing::needs() const {
  LibraryNeeds needs;
  for (const SelectedModule& module : modules) append_unique(needs.with_code, module.object);
  if (!joined.empty()) needs.joined = joined.front()->object.origin.name();
  for (const SharedLibrary& user : libraries.found) {
    for (const std::string& name : user.needs) {
      const std::string library = toolkit_library_name(name).value_or("");
      if (user.is_loaded && is_one_of(name, libraries.missing) && is_one_of(library, {"cuda", "nvidia-ml"}))
        needs.drivers.emplace(library, user.path);
    }
  }
  return needs;
}

Sharing plan_sharing(const ResolvedInputs& resolved,
                     const std::function<bool(const std::string& kernel)>& may_be_dropped) {
  const Request& request = resolved.inputs.request();
  if (!resolved.inputs.system->shares_device_code || !request.has_device_link()) return {};
  Sharing result{shared_libraries_of(resolved)};
  if (request.skips_device_link()) return result;

  std::vector<const SharedLibrary*> with_modules;
  for (const SharedLibrary& library : result.libraries.found) {
    if (LibraryCode::is_in(library.bytes)) with_modules.push_back(&library);
  }
  if (with_modules.empty()) return result;
  result.has_lenders = true;

  // Reading a framework's libraries takes longer than the link, so that waits for a reason.
  const OwnCode own = read_own_code(resolved);
  const auto depends_on_its_user = [](const SharedLibrary* library) {
    return reading(library->path, [&] { return LibraryCode::depends_on_other_files(library->bytes); });
  };
  if (!own.has_needs && own.lto_needs.empty() && foreign_ids_on_line(resolved).empty() &&
      std::ranges::none_of(with_modules, depends_on_its_user))
    return result;

  std::vector<Member> members;
  for (const SharedLibrary* library : with_modules) {
    const LibraryCode& code =
        *result.code.emplace_back(std::make_unique<LibraryCode>(library->path, library->bytes));
    for (const Image& image : code.images) members.push_back({library, &code, &image});
  }
  if (!members.empty()) Planner(resolved, own, std::move(members), result).plan(may_be_dropped);
  return result;
}

std::vector<Message> check_joined_runtimes(const Sharing& sharing, unsigned major) {
  const std::string ours = fmt::format("libcudart.so.{}", major);
  std::vector<Message> findings;
  for (const LibraryCode* library : sharing.joined) {
    if (library->shared_runtime.empty() || library->shared_runtime == ours) continue;
    const auto module = std::ranges::find(sharing.modules, &library->object, &SelectedModule::object);
    findings.push_back(refusal(
        fmt::format("{} must be joined{}, but it calls {} and this link {}", library->object.origin.name(),
                    module != sharing.modules.end() ? ", since " + module->reason : "",
                    library->shared_runtime, ours),
        {"build both with the same major version of CUDA, and link them with --gpu-cudart=shared"}));
  }
  return findings;
}

}  // namespace gpu_ld
