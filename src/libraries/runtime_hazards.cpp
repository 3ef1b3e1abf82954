#include "gpu_ld/libraries/runtime_hazards.hpp"
#include "gpu_ld/formats/compiled_code.hpp"

namespace gpu_ld {
namespace {

elf::NewObject definition_of_sanitizer_options(const ResolvedInputs& resolved) {
  const std::uint16_t machine = resolved.inputs.machine_name() == "aarch64" ? EM_AARCH64 : EM_X86_64;
  elf::NewObject object =
      copy_compiled_code(resolved.context.probes.object_of(embedded::sanitizer_options, machine));
  elf::NewSymbol function = alias_for_function(object, "gpu_ld_sanitizer_options", "__asan_default_options");
  function.visibility = STV_DEFAULT;
  object.symbols.push_back(std::move(function));
  return object;
}

}  // namespace

std::vector<Message> check_runtime_hazards(const ResolvedInputs& resolved,
                                           const std::vector<Library>& libraries) {
  const Inputs& inputs = resolved.inputs;
  const Resolution& resolution = resolved.resolution;
  std::vector<Message> findings;
  // The runtime is on every CUDA line, but the linker takes it only if something calls it.
  const auto is_runtime = [](const Object& object) { return object.toolkit_library == "cudart"; };
  if (inputs.request().is_static() && !inputs.request().makes_shared_library() &&
      std::ranges::any_of(libraries, &Library::is_cudart) && resolution.first_taken(is_runtime) != nullptr) {
    findings.push_back(refusal(
        "a program linked with -static crashes when the CUDA runtime loads the GPU's driver, which is a "
        "shared library",
        {"drop -static; the CUDA runtime is static without it, and -static-libstdc++ -static-libgcc do the "
         "same for C++"}));
  }
  for (const Taken& taken : resolution.taken) {
    const std::string& library = inputs.sequence[taken.position].toolkit_library;
    if (!taken.object->is_shared() || library.empty()) continue;
    for (const Symbol& symbol : taken.object->symbols) {
      const Resolution::State state = resolution[symbol.id];
      if (state.definer != taken.object || !state.has_static_user() ||
          !works_only_when_static(inputs.name_of(symbol.id)))
        continue;
      findings.push_back(refusal(
          fmt::format("{}, which in {} only reports that it is not implemented",
                      resolution.why_needed(symbol.id, inputs.symbols()), taken.object->origin.name()),
          {fmt::format("it works in lib{0}_static.a alone; write -l{0}_static in place of any -l{0}",
                       library),
           fmt::format("if that is not installed, get it ({})",
                       family_of_library(library)->how_to_get(true))}));
    }
  }
  return findings;
}

SanitizerOptions plan_sanitizer_options(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Request& request = inputs.request();
  const auto state_of = [&](const char* name) { return resolved.resolution[inputs.symbol(name)]; };
  const auto file_defining = [&](const char* name) {
    const Object* definer = resolved.reader.first_definer(inputs.symbol(name));
    return definer != nullptr ? definer->origin.file : "";
  };
  if (request.makes_shared_library() ||
      (!request.sanitizes_addresses() && !state_of("__asan_init").is_needed))
    return {};
  // The sanitizer's own definition is beside its other functions, and is meant to be overridden.
  const Resolution::State theirs = state_of("__asan_default_options");
  const bool is_sanitizers_own =
      theirs.definer != nullptr && theirs.definer->origin.file == file_defining("__asan_init");
  if (theirs.is_defined && !is_sanitizers_own) {
    if (theirs.definer == nullptr || contains(theirs.definer->bytes, "protect_shadow_gap")) return {};
    return {.warning = Message{
                fmt::format("{} sets AddressSanitizer's default options, and with those cudaMalloc will fail",
                            theirs.definer->origin.name()),
                {"add protect_shadow_gap=0 to what its __asan_default_options returns, or to ASAN_OPTIONS"}}};
  }
  return {.definition = definition_of_sanitizer_options(resolved)};
}

}  // namespace gpu_ld
