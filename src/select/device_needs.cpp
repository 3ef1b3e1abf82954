#include "gpu_ld/select/device_needs.hpp"

#include <unordered_set>

#include "gpu_ld/select/host_meaning.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

std::uint64_t count_constructors(const elf::File& file) {
  std::uint64_t count = 0;
  for (const elf::Section& array : file.sections_starting_with(".init_array")) {
    count += array.data.size() / sizeof(Elf64_Addr);
  }
  return count;
}

bool serves_lto_targets_of(const fatbin::Fatbin& code, const fatbin::Fatbin& callers_code) {
  return std::ranges::all_of(callers_code.architectures(fatbin::Kind::lto),
                             [&](Architecture target) { return code.serves(target); });
}

bool may_call_device_runtime(const Object& object) {
  return std::ranges::any_of(object.cuda.modules, [&](const cuda::Module& module) {
    if (device_code::has_only_lto(module.code)) return true;
    return std::ranges::any_of(object.device_symbols(module.code).undefined,
                               device_code::is_device_runtime_symbol);
  });
}

class DeviceNeedFinder {
 public:
  explicit DeviceNeedFinder(const ResolvedInputs& resolved)
      : resolved_(resolved), inputs_(resolved.inputs), resolution_(resolved.resolution) {}

  std::vector<DeviceNeed> run(const Demands& so_far) && {
    untaken_members_ = find_untaken_members();
    // With no member left to choose, we are spared decompressing any device code.
    if (untaken_members_.empty()) return {};

    for (const Taken& taken : resolution_.taken) add_to_link(*taken.object, taken.position);
    for (const auto& [symbol, library] : so_far.for_libraries) satisfy(symbol, start_of_line, library);
    // NOLINTNEXTLINE(modernize-loop-convert): each member that is chosen adds its modules to the list.
    for (std::size_t i = 0; i < linked_modules_.size(); ++i) {
      const LinkedModule user = linked_modules_[i];
      const std::string user_name = user.object->origin.name();
      for (const std::string& symbol : user.object->device_symbols(user.module->code).undefined) {
        satisfy(symbol, user.position, user_name);
      }
    }
    for (const std::string& symbol : inputs_.missed_by_nvlink) satisfy(symbol, start_of_line, "LTO code");
    if (needs_.empty()) guess_members_for_lto_code();
    return std::move(needs_);
  }

 private:
  // In this class, a position is an index into `Inputs::sequence`.
  static constexpr std::size_t start_of_line = 0;

  struct LinkedModule {
    const Object* object;
    const cuda::Module* module;
    std::size_t position;
  };

  // A member that might be chosen. It is not read until it is tried.
  struct Candidate {
    const Archive* archive;
    std::uint64_t member;
    std::size_t position;
  };

  // LTO code does not show what it defines, so a member with only such code cannot be checked for a symbol.
  enum class LtoMembers { accept, skip };

  // ---- The candidates, which are always in the order of the line ----

  // Returns the members with a module that the host linker does not take.
  std::vector<Candidate> find_untaken_members() const {
    std::vector<Candidate> found;
    for (std::size_t position = 0; position < inputs_.sequence.size(); ++position) {
      const Archive* archive = inputs_.sequence[position].archive;
      if (archive == nullptr) continue;
      for (const auto& [wrapper, member] : archive->modules()) {
        const Object* definer = resolution_[wrapper].definer;
        if (definer == nullptr || definer->is_shared()) {
          found.push_back({.archive = archive, .member = member, .position = position});
        }
      }
    }
    return found;
  }

  // Returns the members that define a host symbol, from those archives that have any module.
  std::vector<Candidate> find_host_definers(SymbolId symbol) const {
    std::vector<Candidate> found;
    for (std::size_t position = 0; position < inputs_.sequence.size(); ++position) {
      const Archive* archive = inputs_.sequence[position].archive;
      if (archive == nullptr || archive->modules().empty()) continue;
      for (const std::uint64_t member : archive->members_defining(symbol)) {
        found.push_back({.archive = archive, .member = member, .position = position});
      }
    }
    return found;
  }

  // ---- Following the needs that device code shows ----

  void add_to_link(const Object& object, std::size_t position) {
    linked_objects_.insert(&object);
    for (const cuda::Module& module : object.cuda.modules) {
      if (module.is_merge || module.is_device_runtime()) continue;
      linked_modules_.push_back({.object = &object, .module = &module, .position = position});
      for (const std::string_view name : inputs_.device_definitions(object, module)) defined_.insert(name);
    }
  }

  // Chooses a member for a device symbol, unless a linked module defines it. `user` names what needs the
  // symbol, and `position` is where that stands.
  void satisfy(const std::string& symbol, std::size_t position, const std::string& user) {
    if (defined_.contains(symbol)) return;
    // nvcc gives an ordinary device function or variable a host symbol of the same name, so an archive's
    // index finds their members without opening them.
    if (const auto id = inputs_.symbols().find(symbol)) {
      if (choose_first(find_host_definers(*id), symbol, position, user, LtoMembers::accept)) return;
    }
    if (device_code::is_device_runtime_symbol(symbol)) return;
    // clang's device functions, and instances of templates, have no host symbol.
    choose_first(untaken_members_, symbol, position, user, LtoMembers::skip);
  }

  // Chooses the first candidate that defines the symbol on the device, and returns whether there was one.
  bool choose_first(std::vector<Candidate> candidates, const std::string& symbol, std::size_t position,
                    const std::string& user, LtoMembers lto_members) {
    // Like GNU ld, we prefer the user's own archive and those after it, so the earlier ones move to the end.
    const auto first_after_user = std::ranges::partition_point(
        candidates, [&](const Candidate& candidate) { return candidate.position < position; });
    std::rotate(candidates.begin(), first_after_user, candidates.end());

    for (const Candidate& candidate : candidates) {
      const Object& member = read_member(candidate);
      if (linked_objects_.contains(&member) || member.cuda.modules.empty()) continue;
      if (!counts_as_definer(member, symbol, lto_members)) continue;
      needs_.push_back({.member = &member,
                        .position = candidate.position,
                        .reason = fmt::format("{} needs {} on the device", user, demangle(symbol))});
      add_to_link(member, candidate.position);
      return true;
    }
    return false;
  }

  const Object& read_member(const Candidate& candidate) const {
    const Object& member = resolved_.reader.readable(candidate.archive->member(candidate.member));
    if (member.kind == Object::Kind::foreign) {
      throw Error(
          fmt::format(
              "cannot read {}: the archive's index says that it holds CUDA code, but it is not an object",
              member.origin.name()),
          {"the archive may be damaged; build it again"});
    }
    return member;
  }

  static bool counts_as_definer(const Object& member, const std::string& symbol, LtoMembers lto_members) {
    if (device_code::has_only_lto(member.cuda.modules.front().code)) return lto_members == LtoMembers::accept;
    return member.defines_on_device(symbol);
  }

  // ---- Guessing the needs of LTO code ----

  // To learn from nvlink what LTO code needs costs a whole LTO link. A member that has nothing but device
  // functions and variables is what such code usually calls, and costs next to nothing if it does not. So
  // every such member is chosen.
  void guess_members_for_lto_code() {
    const auto caller = std::ranges::find_if(linked_modules_, [](const LinkedModule& linked) {
      return device_code::has_only_lto(linked.module->code);
    });
    if (caller == linked_modules_.end()) return;
    // If a device link on the line registers the caller, it has already found what that needs.
    const SymbolId register_function = inputs_.symbol(caller->module->register_symbol());
    if (resolved_.reader.first_definer(register_function) != nullptr) return;

    for (const Candidate& candidate : untaken_members_) {
      const Object& member = candidate.archive->member(candidate.member);
      if (member.kind != Object::Kind::elf || member.cuda.modules.size() != 1) continue;
      if (linked_objects_.contains(&member)) continue;
      if (!serves_lto_targets_of(member.cuda.modules.front().code, caller->module->code)) continue;
      if (!changes_nothing_on_host(member, candidate.position)) continue;
      needs_.push_back({.member = &member,
                        .position = candidate.position,
                        .reason = "LTO code may need it on the device"});
      linked_objects_.insert(&member);
    }
  }

  bool changes_nothing_on_host(const Object& member, std::size_t position) const {
    const elf::File file(member.bytes);
    // Every module has one constructor, which registers it.
    if (count_constructors(file) > 1) return false;
    const bool has_kernel = contains(file.symbols().names(), "__device_stub_");
    if (has_kernel) return false;

    for (const SymbolId symbol : strong_definitions_of(inputs_, member)) {
      if (find_host_definers(symbol).size() > 1) return false;
    }
    for (const Symbol& symbol : member.symbols) {
      if (is_new_host_need(symbol)) return false;
    }
    return rebinding_definitions_of(resolved_.reader, resolution_, member, position).empty();
  }

  // Whether the link would have to find a definition that it does without so far. The CUDA runtime and the
  // host compiler's own libraries are there in any case.
  bool is_new_host_need(const Symbol& symbol) const {
    if (symbol.kind != LinkSymbol::Kind::undefined) return false;
    const Resolution::State state = resolution_[symbol.id];
    if (state.is_needed || state.is_defined) return false;
    const Family* family = family_of_symbol(inputs_.name_of(symbol.id));
    if (family != nullptr && family->is_runtime()) return false;
    return !resolved_.reader.default_libraries_define(symbol.id);
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const Resolution& resolution_;
  std::vector<Candidate> untaken_members_;

  // These three describe the link with the members that have been chosen so far.
  std::vector<LinkedModule> linked_modules_;
  std::unordered_set<const Object*> linked_objects_;
  std::unordered_set<std::string_view> defined_;  // These names are defined on the device.

  std::vector<DeviceNeed> needs_;
};

}  // namespace

const Object* user_of_device_runtime(const Resolution& resolution) {
  const auto is_runtime = [](const Object& object) {
    return std::ranges::any_of(object.cuda.modules, &cuda::Module::is_device_runtime);
  };
  if (resolution.first_taken(is_runtime) != nullptr) return nullptr;
  return resolution.first_taken(may_call_device_runtime);
}

std::vector<DeviceNeed> find_device_needs(const ResolvedInputs& resolved, const Demands& so_far) {
  return DeviceNeedFinder(resolved).run(so_far);
}

}  // namespace gpu_ld
