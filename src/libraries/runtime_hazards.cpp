#include "gpu_ld/libraries/runtime_hazards.hpp"

#include "gpu_ld/formats/compiled_code.hpp"

namespace gpu_ld {
namespace {

bool is_static_program_with_runtime(const ResolvedInputs& resolved, const std::vector<Library>& libraries) {
  const Request& request = resolved.inputs.request();
  if (!request.is_static() || request.makes_shared_library()) return false;
  if (std::ranges::none_of(libraries, &Library::is_cudart)) return false;
  // The runtime is on every CUDA line, but the linker takes it only if something calls it.
  const auto is_runtime = [](const Object& object) { return object.toolkit_library == "cudart"; };
  return resolved.resolution.first_taken(is_runtime) != nullptr;
}

// `file` is the shared form of the toolkit's `library`, and defines `symbol`.
Message not_implemented(const ResolvedInputs& resolved, SymbolId symbol, const Object& file,
                        const std::string& library) {
  const std::string packages = family_of_library(library)->how_to_get(/*is_static=*/true);
  return refusal(
      fmt::format("{}, which in {} only reports that it is not implemented",
                  resolved.resolution.why_needed(symbol, resolved.inputs.symbols()), file.origin.name()),
      {fmt::format("it works in lib{0}_static.a alone; write -l{0}_static in place of any -l{0}", library),
       fmt::format("if that is not installed, get it ({})", packages)});
}

std::vector<Message> check_unimplemented_functions(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<Message> findings;
  for (const Taken& taken : resolved.resolution.taken) {
    const std::string& library = inputs.sequence[taken.position].toolkit_library;
    if (!taken.object->is_shared() || library.empty()) continue;
    for (const Symbol& symbol : taken.object->symbols) {
      const Resolution::State state = resolved.resolution[symbol.id];
      const bool is_called_here = state.definer == taken.object && state.has_static_user();
      if (is_called_here && works_only_when_static(inputs.name_of(symbol.id)))
        findings.push_back(not_implemented(resolved, symbol.id, *taken.object, library));
    }
  }
  return findings;
}

bool uses_address_sanitizer(const ResolvedInputs& resolved) {
  if (resolved.inputs.request().sanitizes_addresses()) return true;
  return resolved.resolution[resolved.inputs.symbol("__asan_init")].is_needed;
}

// Whether `object` is, or is a member of, the sanitizer's own library.
bool is_part_of_sanitizer(const ResolvedInputs& resolved, const Object& object) {
  const Object* sanitizer = resolved.reader.first_definer(resolved.inputs.symbol("__asan_init"));
  return sanitizer != nullptr && sanitizer->origin.file == object.origin.file;
}

// Returns an object that defines and exports __asan_default_options. Its code is in the folder `embedded`.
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
  std::vector<Message> findings;
  if (is_static_program_with_runtime(resolved, libraries)) {
    findings.push_back(refusal(
        "a program linked with -static crashes when the CUDA runtime loads the GPU's driver, which is a "
        "shared library",
        {"drop -static; the CUDA runtime is static without it, and -static-libstdc++ -static-libgcc do the "
         "same for C++"}));
  }
  append(findings, check_unimplemented_functions(resolved));
  return findings;
}

SanitizerOptions plan_sanitizer_options(const ResolvedInputs& resolved) {
  if (resolved.inputs.request().makes_shared_library() || !uses_address_sanitizer(resolved)) return {};

  // The sanitizer has a definition of its own, which is meant to be overridden.
  const Resolution::State existing = resolved.resolution[resolved.inputs.symbol("__asan_default_options")];
  const Object* definer = existing.definer;
  const bool is_sanitizers_own = definer != nullptr && is_part_of_sanitizer(resolved, *definer);
  if (!existing.is_defined || is_sanitizers_own)
    return {.definition = definition_of_sanitizer_options(resolved)};

  // We cannot run the program's function, so we look for the option's name in the file that defines it.
  if (definer == nullptr || contains(definer->bytes, "protect_shadow_gap")) return {};
  return {.warning = Message{
              fmt::format("{} sets AddressSanitizer's default options, and with those cudaMalloc will fail",
                          definer->origin.name()),
              {"add protect_shadow_gap=0 to what its __asan_default_options returns, or to ASAN_OPTIONS"}}};
}

}  // namespace gpu_ld
