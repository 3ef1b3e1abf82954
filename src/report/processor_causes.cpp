// Files for another processor than the host compiler's. In a cross build this is usually the CUDA objects,
// since nvcc compiles host code with the machine's own gcc unless -ccbin names another.
#include "gpu_ld/report/causes.hpp"

namespace gpu_ld {
namespace {

struct Processor {
  std::uint16_t machine;
  std::string_view triple_start;  // A compiler's target, such as x86_64-linux-gnu, starts with this.
  std::string_view name;
};

constexpr Processor processors[] = {
    {.machine = EM_X86_64, .triple_start = "x86_64", .name = "x86-64"},
    {.machine = EM_AARCH64, .triple_start = "aarch64", .name = "AArch64"},
    {.machine = EM_PPC64, .triple_start = "powerpc64", .name = "64-bit POWER"},
    {.machine = EM_RISCV, .triple_start = "riscv", .name = "RISC-V"},
    {.machine = EM_ARM, .triple_start = "arm", .name = "32-bit Arm"},
    {.machine = EM_386, .triple_start = "i686", .name = "32-bit x86"},
};

// Returns null for what is not an ELF file for one of those. The header's field is read by itself, because it
// is at the same place in 32-bit files, which we do not otherwise read.
const Processor* processor_of(const Object* object) {
  constexpr std::size_t field = offsetof(Elf64_Ehdr, e_machine);
  if (object == nullptr || !elf::has_magic(object->bytes) ||
      object->bytes.size() < field + sizeof(std::uint16_t))
    return nullptr;
  const auto* found = std::ranges::find(
      processors, load<std::uint16_t>(object->bytes, field, "the ELF header"), &Processor::machine);
  return found == std::end(processors) ? nullptr : found;
}

// Returns the files that the linker would read, and those that it passed over in its search for a library.
std::vector<const Object*> files_that_linker_meets(const ResolvedInputs& resolved) {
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
    const auto accept_any_file = [](const std::string&) { return true; };
    const auto path =
        resolved.reader.search().find(input.name, input.state.prefer_static, linux_system, accept_any_file);
    if (!path) continue;
    const Input skipped = inputs.open(*path);
    objects.push_back(skipped.archive != nullptr ? skipped.archive->first_member() : skipped.object);
  }
  return objects;
}

// Returns the cure by compiling. nvcc needs to be told the host compiler for the processor.
std::string how_to_compile_for(const Processor& processor, const std::string& triple,
                               const std::vector<const Object*>& objects) {
  const auto is_from_nvcc = [](const Object* object) {
    return object->holds_cuda() || object->is_cuda_library();
  };
  if (std::ranges::none_of(objects, is_from_nvcc)) return fmt::format("compile again for {}", processor.name);
  return fmt::format(
      "compile again for {}; nvcc takes the host compiler as -ccbin {}-g++ (in CMake, "
      "CMAKE_CUDA_HOST_COMPILER)",
      processor.name, triple);
}

}  // namespace

std::vector<Message> causes_in_processors(const ResolvedInputs& resolved) {
  if (resolved.inputs.system->format != TargetSystem::Format::elf) return {};
  // With -m32 the compiler still tells its usual target, and not the one that it links for.
  if (is_one_of("-m32", resolved.inputs.request().target_flags())) return {};
  const std::string triple(trim(resolved.context.probes.machine()));
  const auto* ours = std::ranges::find_if(
      processors, [&](const Processor& processor) { return triple.starts_with(processor.triple_start); });
  if (ours == std::end(processors)) return {};

  std::map<const Processor*, std::vector<const Object*>> by_other_processor;
  for (const Object* object : files_that_linker_meets(resolved)) {
    const Processor* processor = processor_of(object);
    if (processor != nullptr && processor != ours) append_unique(by_other_processor[processor], object);
  }
  std::vector<Message> causes;
  for (const auto& [processor, objects] : by_other_processor) {
    Strings names;
    for (const Object* object : objects) names.push_back(object->origin.name());
    causes.push_back({fmt::format("{} {} built for {}, but {} links for {}", listing(names),
                                  names.size() == 1 ? "was" : "were", processor->name,
                                  resolved.context.host.name, ours->name),
                      {how_to_compile_for(*ours, triple, objects),
                       fmt::format("or link with a compiler for {}: --gpu-host=DRIVER", processor->name)}});
  }
  return causes;
}

}  // namespace gpu_ld
