#include "gpu_ld/select/device_needs.hpp"

#include <unordered_set>

namespace gpu_ld {
namespace {

class Finder {
 public:
  Finder(const Inputs& inputs, const Resolution& resolution) : inputs_(inputs), resolution_(resolution) {}

  std::vector<DeviceNeed> run(const Demands& so_far, const std::function<Toolkit()>& toolkit) && {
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
    const auto is_opaque = [](const Linked& linked) { return device_code::is_opaque(linked.module->code); };
    if (needs_.empty() && std::ranges::any_of(linked_, is_opaque)) {
      for (const std::string& symbol : ask_nvlink(toolkit())) satisfy(symbol, 0, "LTO code");
    }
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
      const Object& member = inputs_.readable(spare.archive->member(spare.member));
      if (member.kind == Object::Kind::foreign) {
        throw Error(
            fmt::format(
                "cannot read {}: the archive's index says that it holds CUDA code, but it is not an object",
                member.origin.name()),
            {"the archive may be damaged; build it again"});
      }
      if (admitted_.contains(&member) || member.cuda.modules.empty()) continue;
      const bool is_opaque = device_code::is_opaque(member.cuda.modules.front().code);
      if (is_opaque ? !trusts_opaque : !member.defines_on_device(symbol)) continue;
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

  Strings ask_nvlink(const Toolkit& toolkit) const {
    NvlinkRequest link{.machine = linked_.front().object->machine};
    for (const Linked& linked : linked_)
      link.modules.push_back({linked.object->origin.name(), linked.module});
    return inputs_.probes().undefined_on_device(toolkit, std::move(link));
  }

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
      return device_code::is_opaque(module.code) ||
             std::ranges::any_of(object.device_symbols(module.code).undefined,
                                 device_code::is_device_runtime_symbol);
    });
  });
}

std::vector<DeviceNeed> find_device_needs(const Inputs& inputs, const Resolution& resolution,
                                          const Demands& so_far, const std::function<Toolkit()>& toolkit) {
  return Finder(inputs, resolution).run(so_far, toolkit);
}

}  // namespace gpu_ld
