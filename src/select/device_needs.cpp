#include "gpu_ld/select/device_needs.hpp"

#include <unordered_set>
#include "gpu_ld/select/host_meaning.hpp"

#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

class Finder {
 public:
  Finder(const ResolvedInputs& resolved)
      : resolved_(resolved), inputs_(resolved.inputs), resolution_(resolved.resolution) {}

  std::vector<DeviceNeed> run(const Demands& so_far) && {
    spare_ = spares([&](const Archive& archive) { return untaken_modules(archive); });
    if (spare_.empty()) return {};  // Then nothing is decompressed.
    for (const Taken& taken : resolution_.taken) admit(*taken.object, taken.position);
    for (const auto& [symbol, library] : so_far.for_libraries) satisfy(symbol, 0, library);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as we go.
    for (std::size_t i = 0; i < linked_.size(); ++i) {
      const Linked user = linked_[i];
      for (const std::string& symbol : user.object->device_symbols(user.module->code).undefined) {
        satisfy(symbol, user.position, user.object->origin.name());
      }
    }
    for (const std::string& symbol : inputs_.missed_by_nvlink) satisfy(symbol, 0, "LTO code");
    if (needs_.empty()) take_what_lto_code_may_call();
    return std::move(needs_);
  }

 private:
  struct Linked {
    const Object* object;
    const cuda::Module* module;
    std::size_t position;
  };

  struct Spare {
    const Archive* archive;
    std::uint64_t member;
    std::size_t position;
  };

  // The members with modules that `members_of` picks from each archive, in the order of the line.
  template <typename Function>
  std::vector<Spare> spares(Function members_of) const {
    std::vector<Spare> found;
    for (std::size_t position = 0; position < inputs_.sequence.size(); ++position) {
      const Archive* archive = inputs_.sequence[position].archive;
      if (archive == nullptr || archive->modules().empty()) continue;
      for (const std::uint64_t member : members_of(*archive)) found.push_back({archive, member, position});
    }
    return found;
  }

  std::vector<std::uint64_t> untaken_modules(const Archive& archive) const {
    std::vector<std::uint64_t> members;
    for (const auto& [wrapper, member] : archive.modules()) {
      const Object* definer = resolution_[wrapper].definer;
      if (definer == nullptr || definer->is_shared()) members.push_back(member);
    }
    return members;
  }

  void admit(const Object& object, std::size_t position) {
    admitted_.insert(&object);
    for (const cuda::Module& module : object.cuda.modules) {
      if (module.is_merge || module.is_device_runtime()) continue;
      linked_.push_back({&object, &module, position});
      for (const std::string_view name : inputs_.device_definitions(object, module)) defined_.insert(name);
    }
  }

  // Like the host linker, it prefers the archives after the user to those before.
  bool take_first(std::vector<Spare> candidates, const std::string& symbol, std::size_t position,
                  const std::string& user, bool trusts_opaque) {
    const auto is_earlier = [&](const Spare& spare) { return spare.position < position; };
    std::rotate(candidates.begin(), std::ranges::partition_point(candidates, is_earlier), candidates.end());
    for (const Spare& spare : candidates) {
      const Object& member = resolved_.reader.readable(spare.archive->member(spare.member));
      if (member.kind == Object::Kind::foreign) {
        throw Error(
            fmt::format(
                "cannot read {}: the archive's index says that it holds CUDA code, but it is not an object",
                member.origin.name()),
            {"the archive may be damaged; build it again"});
      }
      if (admitted_.contains(&member) || member.cuda.modules.empty()) continue;
      const bool has_only_lto = device_code::has_only_lto(member.cuda.modules.front().code);
      if (has_only_lto ? !trusts_opaque : !member.defines_on_device(symbol)) continue;
      needs_.push_back(
          {&member, spare.position, fmt::format("{} needs {} on the device", user, demangle(symbol))});
      admit(member, spare.position);
      return true;
    }
    return false;
  }

  void satisfy(const std::string& symbol, std::size_t position, const std::string& user) {
    if (defined_.contains(symbol)) return;
    const auto id = inputs_.symbols().find(symbol);
    // nvcc gives every device function and variable a host symbol of the same name, so an archive's index
    // finds their members unopened.
    const auto namesakes = [&](const Archive& archive) { return archive.members_defining(*id); };
    if (id && take_first(spares(namesakes), symbol, position, user, true)) return;
    // clang's device functions, and instances of templates, have no host symbol.
    if (!device_code::is_device_runtime_symbol(symbol)) take_first(spare_, symbol, position, user, false);
  }

  // To learn from nvlink what LTO code needs costs a whole LTO link. A member that has nothing but device
  // functions and variables is what such code usually calls, and costs next to nothing if it does not.
  void take_what_lto_code_may_call() {
    const auto caller = std::ranges::find_if(
        linked_, [](const Linked& linked) { return device_code::has_only_lto(linked.module->code); });
    if (caller == linked_.end()) return;
    const fatbin::Fatbin& callers_code = caller->module->code;
    // A device link on the line has found what its modules need.
    if (resolved_.reader.first_definer(inputs_.symbol(caller->module->register_symbol())) != nullptr) return;

    for (const Spare& spare : spare_) {
      const Object& member = spare.archive->member(spare.member);
      if (member.kind != Object::Kind::elf || member.cuda.modules.size() != 1 || admitted_.contains(&member))
        continue;
      const auto is_served = [&](Architecture target) {
        return member.cuda.modules.front().code.serves(target);
      };
      if (!std::ranges::all_of(callers_code.architectures(fatbin::Kind::lto), is_served)) continue;
      if (!changes_nothing_on_host(member, spare.position)) continue;
      needs_.push_back({&member, spare.position, "LTO code may need it on the device"});
      admitted_.insert(&member);
    }
  }

  // Such a member has no constructor but its registration, no kernel, no name that another input defines too,
  // and no need that the link would have to meet.
  bool changes_nothing_on_host(const Object& member, std::size_t position) const {
    const elf::File file(member.bytes);
    std::uint64_t constructors = 0;
    for (const elf::Section& array : file.sections_starting_with(".init_array"))
      constructors += array.data.size() / sizeof(Elf64_Addr);
    if (constructors > 1 || contains(file.symbols().names(), "__device_stub_")) return false;

    for (const SymbolId symbol : strong_definitions_of(inputs_, member)) {
      const auto definers = [&](const Archive& archive) { return archive.members_defining(symbol); };
      if (spares(definers).size() > 1) return false;
    }
    const auto is_unmet_need = [&](const Symbol& symbol) {
      const Resolution::State state = resolution_[symbol.id];
      if (symbol.kind != LinkSymbol::Kind::undefined || state.is_needed || state.is_defined) return false;
      const Family* family = family_of_symbol(inputs_.name_of(symbol.id));
      return (family == nullptr || !family->is_runtime()) &&
             !resolved_.reader.default_libraries_define(symbol.id);
    };
    return std::ranges::none_of(member.symbols, is_unmet_need) &&
           rebound_by(resolved_.reader, resolution_, member, position).empty();
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const Resolution& resolution_;
  std::vector<Spare> spare_;

  std::vector<Linked> linked_;
  std::unordered_set<const Object*> admitted_;
  std::unordered_set<std::string_view> defined_;
  std::vector<DeviceNeed> needs_;
};

}  // namespace

const Object* user_of_device_runtime(const Resolution& resolution) {
  const auto is_runtime = [](const Object& object) {
    return std::ranges::any_of(object.cuda.modules, &cuda::Module::is_device_runtime);
  };
  if (resolution.first_taken(is_runtime) != nullptr) return nullptr;
  return resolution.first_taken([](const Object& object) {
    return std::ranges::any_of(object.cuda.modules, [&](const cuda::Module& module) {
      return device_code::has_only_lto(module.code) ||
             std::ranges::any_of(object.device_symbols(module.code).undefined,
                                 device_code::is_device_runtime_symbol);
    });
  });
}

std::vector<DeviceNeed> find_device_needs(const ResolvedInputs& resolved, const Demands& so_far) {
  return Finder(resolved).run(so_far);
}

}  // namespace gpu_ld
