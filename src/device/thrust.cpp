#include "gpu_ld/device/thrust.hpp"

namespace gpu_ld {
namespace {

// Thrust is built on CUB, and an object that uses CUB has its kernel `EmptyKernel`. This is the mangled name.
bool uses_cub(const Object& object) {
  return contains(elf::File(object.bytes).symbols().names(), "11EmptyKernel");
}

// Returns 75 if the module's code for `target` was compiled from compute_75, and nothing if it has no code.
std::optional<unsigned> virtual_architecture_of(const SelectedModule& module, Architecture target) {
  const fatbin::Entry* entry = module.module->code.best_for(target);
  if (entry == nullptr) return std::nullopt;
  return reading(module.name(), [&] { return device_code::virtual_architecture(*entry); });
}

struct LowestVirtual {
  const SelectedModule* module = nullptr;  // This is the first module that has it.
  unsigned number = 0;
};

LowestVirtual lowest_virtual_architecture(const Modules& modules, Architecture target) {
  LowestVirtual lowest;
  for (const SelectedModule* module : modules) {
    const std::optional<unsigned> number = virtual_architecture_of(*module, target);
    if (!number) continue;
    if (lowest.module == nullptr || *number < lowest.number) lowest = {.module = module, .number = *number};
  }
  return lowest;
}

}  // namespace

std::optional<Message> check_thrust(const Modules& modules, const Architectures& targets) {
  Modules users_of_cub;
  for (const SelectedModule* module : modules) {
    if (uses_cub(*module->object)) users_of_cub.push_back(module);
  }
  if (users_of_cub.empty() || modules.size() < 2) return std::nullopt;

  for (const Architecture target : targets) {
    const LowestVirtual lowest = lowest_virtual_architecture(modules, target);
    for (const SelectedModule* user : users_of_cub) {
      const std::optional<unsigned> own = virtual_architecture_of(*user, target);
      if (!own || *own == lowest.number) continue;
      return Message{
          fmt::format(
              "{} uses Thrust or CUB and was compiled from compute_{}, but {} from compute_{}; on {} its "
              "algorithms may fail with \"invalid device function\"",
              user->name(), *own, lowest.module->name(), lowest.number, target.name()),
          {"compile all modules with the same -arch or -gencode options"}};
    }
  }
  return std::nullopt;
}

}  // namespace gpu_ld
