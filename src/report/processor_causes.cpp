// Files for another processor than the host compiler's. In a cross build this is usually the CUDA objects,
// since nvcc compiles host code with the machine's own gcc unless -ccbin names another.
#include "gpu_ld/report/causes.hpp"
#include "gpu_ld/report/host_failure.hpp"

namespace gpu_ld {
namespace {

struct Processor {
  std::uint16_t machine;
  std::string_view triple_start;
  std::string_view name;
};

constexpr Processor processors[] = {
    {EM_X86_64, "x86_64", "x86-64"},         {EM_AARCH64, "aarch64", "AArch64"},
    {EM_PPC64, "powerpc64", "64-bit POWER"}, {EM_RISCV, "riscv", "RISC-V"},
    {EM_ARM, "arm", "32-bit Arm"},           {EM_386, "i686", "32-bit x86"},
};

// The field is at the same place in 32-bit files, which we do not otherwise read.
const Processor* processor_of(const Object* object) {
  constexpr std::size_t field = offsetof(Elf64_Ehdr, e_machine);
  if (object == nullptr || !elf::has_magic(object->bytes) || object->bytes.size() < field + 2) return nullptr;
  const auto* found = std::ranges::find(
      processors, load<std::uint16_t>(object->bytes, field, "the ELF header"), &Processor::machine);
  return found == std::end(processors) ? nullptr : found;
}

// The files that the linker would refuse, and those that it passed over in its search for a library.
std::vector<const Object*> candidates(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<const Object*> objects;
  for (const Taken& taken : resolved.resolution.taken) {
    if (!inputs.sequence[taken.position].is_added) objects.push_back(taken.object);
  }
  for (const Input& input : inputs.sequence) {
    if (input.object != nullptr && input.object->kind == Object::Kind::foreign)
      objects.push_back(input.object);
    // We do not search everywhere for C's own libraries, so the linker may well have found a better one.
    if (!input.is_missing() || is_c_runtime_library(input.name)) continue;
    const auto path = resolved.reader.search().find(input.name, input.state.prefer_static, linux_system,
                                                    [](const std::string&) { return true; });
    if (!path) continue;
    const Input skipped = inputs.open(*path);
    objects.push_back(skipped.archive != nullptr ? skipped.archive->first_member() : skipped.object);
  }
  return objects;
}

}  // namespace

std::vector<Message> causes_in_processors(const ResolvedInputs& resolved) {
  // With -m32 the compiler still tells its usual target.
  if (resolved.inputs.system->format != TargetSystem::Format::elf ||
      is_one_of("-m32", resolved.inputs.request().target_flags()))
    return {};
  const std::string triple(trim(resolved.context.probes.machine()));
  const auto* ours = std::ranges::find_if(
      processors, [&](const Processor& processor) { return triple.starts_with(processor.triple_start); });
  if (ours == std::end(processors)) return {};

  std::map<const Processor*, std::vector<const Object*>> strangers;
  for (const Object* object : candidates(resolved)) {
    const Processor* processor = processor_of(object);
    if (processor != nullptr && processor != ours) append_unique(strangers[processor], object);
  }
  std::vector<Message> causes;
  for (const auto& [processor, objects] : strangers) {
    Strings names;
    for (const Object* object : objects) names.push_back(object->origin.name());
    const auto is_cuda = [](const Object* object) {
      return object->holds_cuda() || object->is_cuda_library();
    };
    causes.push_back(
        {fmt::format("{} {} built for {}, but {} links for {}", listing(names),
                     names.size() == 1 ? "was" : "were", processor->name, resolved.context.host.name,
                     ours->name),
         {std::ranges::any_of(objects, is_cuda)
              ? fmt::format("compile again for {}; nvcc takes the host compiler as -ccbin {}-g++ (in CMake, "
                            "CMAKE_CUDA_HOST_COMPILER)",
                            ours->name, triple)
              : fmt::format("compile again for {}", ours->name),
          fmt::format("or link with a compiler for {}: --gpu-host=DRIVER", processor->name)}});
  }
  return causes;
}

}  // namespace gpu_ld
