#include "gpu_ld/libraries/missing.hpp"

#include "gpu_ld/libraries/language_runtimes.hpp"
#include "gpu_ld/select/near_matches.hpp"

namespace gpu_ld {
namespace {

// `family` is null for a library that we do not know.
std::string how_to_install(const Family* family, bool is_static) {
  std::string packages;
  if (family != nullptr) packages = fmt::format(" ({})", family->how_to_get(is_static));
  return fmt::format("install it{}, or give its folder with -L", packages);
}

// In the next two functions, `need` is the start of the message, such as "main.o needs cudaMalloc".

// Returns a message if `name` is a function of the runtime that a release of CUDA has removed.
std::optional<Message> explain_removed(const std::string& need, std::string_view name,
                                       const Toolkit& toolkit) {
  const std::optional<Removal> removal = removal_of(name);
  if (!removal) return std::nullopt;
  // CUDA 13 did the renaming, so that is not why an older toolkit lacks the name.
  if (removal->is_renamed && toolkit.version.major < 13) {
    return Message{
        fmt::format("{}, which {} does not have", need, toolkit.name()),
        {"it may come from the headers of a newer toolkit; link with that one (--gpu-toolkit=DIR)"}};
  }

  Strings notes;
  if (removal->is_renamed) {
    notes.push_back(
        fmt::format("it is called {} now; compile again with this toolkit's headers", removal->replacement));
  } else {
    notes.push_back(fmt::format("use {} instead", removal->replacement));
  }
  if (removal->is_in_12) {
    notes.emplace_back("or link with CUDA 12 (--gpu-toolkit=DIR)");
  } else {
    notes.emplace_back("it was gone before CUDA 12, the oldest that gpu-ld supports");
  }
  return Message{fmt::format("{}, which {} no longer has", need, toolkit.name()), std::move(notes)};
}

bool is_shared_form_installed(const InputReader& reader, const Toolkit& toolkit, const std::string& library) {
  if (toolkit.find_library(fmt::format("lib{}.so*", library))) return true;
  return ships_apart_from_toolkit(library) && reader.search().find_file(fmt::format("lib{}.so", library));
}

// Returns a message if the family's first library is not installed in a form that the link can use.
std::optional<Message> explain_not_installed(const std::string& need, const Family& family,
                                             const InputReader& reader, const Toolkit& toolkit,
                                             bool needs_static) {
  const std::string library = family.names().front();
  const bool has_shared = is_shared_form_installed(reader, toolkit, library);
  const bool has_static = toolkit.find_library(fmt::format("lib{}_static.a", library)).has_value();
  if (has_static || (has_shared && !needs_static)) return std::nullopt;
  return Message{fmt::format("{}, which looks like a part of {}, but lib{}{} is not installed in {}", need,
                             family.title, library, needs_static ? "_static.a" : "", toolkit.root),
                 {how_to_install(&family, needs_static)}};
}

bool names_users_cuda_library(const Inputs& inputs) {
  return std::ranges::any_of(inputs.sequence, [](const Input& input) {
    return input.toolkit_library.empty() && input.object != nullptr && input.object->is_cuda_library();
  });
}

// Whether an object needs a C++ name that nothing defines, and that the C++ library will not have either.
bool misses_users_cxx_name(const ResolvedInputs& resolved) {
  for (const SymbolId symbol : resolved.resolution.undefined()) {
    const std::string_view name = resolved.inputs.name_of(symbol);
    const bool is_mangled = name.starts_with("_Z");
    if (is_mangled && resolved.resolution[symbol].has_static_user() && !is_cxx_runtime_symbol(name))
      return true;
  }
  return false;
}

bool has_archive_with_cuda(const Inputs& inputs) {
  return std::ranges::any_of(inputs.archives(), [](const Archive* archive) {
    return archive->involvement() == Archive::Involvement::holds_cuda;
  });
}

}  // namespace

std::optional<Message> explain_missing_symbol(const ResolvedInputs& resolved,
                                              const std::optional<Toolkit>& toolkit,
                                              const Libraries& libraries, SymbolId symbol) {
  const Inputs& inputs = resolved.inputs;
  const std::string_view name = inputs.name_of(symbol);
  const Family* family = family_of_symbol(name);
  if (family == nullptr) return std::nullopt;
  const std::string need = resolved.resolution.why_needed(symbol, inputs.symbols());
  if (!toolkit) {
    return no_toolkit_error(fmt::format("{}, which looks like a part of {}", need, family->title)).message();
  }
  if (!family->is_runtime()) {
    const bool needs_static = inputs.request().is_static() || works_only_when_static(name);
    return explain_not_installed(need, *family, resolved.reader, *toolkit, needs_static);
  }
  const bool has_runtime = std::ranges::any_of(libraries.chosen, &Library::is_cudart);
  if (inputs.request().options.cudart == Cudart::none && !has_runtime) {
    return Message{fmt::format("{}, but --gpu-cudart=none leaves out the CUDA runtime", need),
                   {"name a runtime yourself, or drop that option"}};
  }
  return explain_removed(need, name, *toolkit);
}

Message explain_missing_library(const ResolvedInputs& resolved, const std::optional<Toolkit>& toolkit,
                                const Libraries& libraries, const Input& input) {
  if (libraries.cuda_use != CudaUse::cuda && find_toolkit_needs(resolved).empty()) {
    return {fmt::format("-l{} was not found, and nothing in this link seems to use it", input.name),
            {"leave it out: gpu-ld adds the CUDA libraries that a link needs"}};
  }
  if (!toolkit) return no_toolkit_error("the line names -l" + input.name).message();
  // If the toolkit has the shared form, the link would have taken that unless it needs the static one.
  if (toolkit->find_library(fmt::format("lib{}.so*", input.name))) {
    const char* why = resolved.inputs.request().is_final() ? "the line asks for a static one"
                                                           : "an object from -r can hold only static ones";
    return {
        fmt::format("lib{} is a shared library, and {}", input.name, why),
        {fmt::format("leave -l{} out; gpu-ld adds it to the link of a program that needs it", input.name)}};
  }
  const bool is_static = contains(input.name, "_static");
  return {fmt::format("lib{} is not installed in {}", input.name, toolkit->root),
          {how_to_install(family_of_library(input.toolkit_library), is_static)}};
}

bool may_fail_for_cuda(const ResolvedInputs& resolved) {
  if (names_users_cuda_library(resolved.inputs) || has_near_match_in_cuda_code(resolved)) return true;
  // Looking into archives is slow, so it comes last.
  return misses_users_cxx_name(resolved) && has_archive_with_cuda(resolved.inputs);
}

std::optional<Message> explain_retired_library(const Input& input) {
  const Family* family = family_of_library(input.name);
  if (family == nullptr || family->source != Family::Source::retired) return std::nullopt;
  return Message{
      fmt::format("-l{} was not found; recent toolkits have {} as headers only", input.name, family->title),
      {fmt::format("drop -l{}, and {}", input.name, family->package)}};
}

}  // namespace gpu_ld
