#include "gpu_ld/libraries/missing.hpp"
#include "gpu_ld/libraries/language_runtimes.hpp"
#include "gpu_ld/select/twins.hpp"

namespace gpu_ld {
namespace {

std::string how_to_install(const Family* family, bool is_static) {
  return fmt::format("install it{}, or give its folder with -L",
                     family != nullptr ? fmt::format(" ({})", family->how_to_get(is_static)) : "");
}

// In these, `need` is as in "main.o needs cudaMalloc".

std::optional<Message> explain_removed(const std::string& need, std::string_view name,
                                       const Toolkit& toolkit) {
  const auto removal = removal_of(name);
  if (!removal) return std::nullopt;
  const auto& [replacement, is_in_12, is_renamed] = *removal;
  if (is_renamed && toolkit.version.major < 13) {
    return Message{
        fmt::format("{}, which {} does not have", need, toolkit.name()),
        {"it may come from the headers of a newer toolkit; link with that one (--gpu-toolkit=DIR)"}};
  }
  return Message{
      fmt::format("{}, which {} no longer has", need, toolkit.name()),
      {is_renamed ? fmt::format("it is called {} now; compile again with this toolkit's headers", replacement)
                  : fmt::format("use {} instead", replacement),
       is_in_12 ? "or link with CUDA 12 (--gpu-toolkit=DIR)"
                : "it was gone before CUDA 12, the oldest that gpu-ld supports"}};
}

std::optional<Message> explain_not_installed(const std::string& need, const Family& family,
                                             const InputReader& reader, const Toolkit& toolkit,
                                             bool is_static) {
  const std::string library = family.names().front();
  const bool has_shared =
      toolkit.find_library(fmt::format("lib{}.so*", library)) ||
      (ships_apart_from_toolkit(library) && reader.search().find_file(fmt::format("lib{}.so", library)));
  if (toolkit.find_library(fmt::format("lib{}_static.a", library)) || (has_shared && !is_static)) {
    return std::nullopt;
  }
  return Message{fmt::format("{}, which looks like a part of {}, but lib{}{} is not installed in {}", need,
                             family.title, library, is_static ? "_static.a" : "", toolkit.root),
                 {how_to_install(&family, is_static)}};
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
  const bool is_static = inputs.request().is_static() || works_only_when_static(name);
  if (!family->is_runtime())
    return explain_not_installed(need, *family, resolved.reader, *toolkit, is_static);
  if (inputs.request().options.cudart == Cudart::none &&
      std::ranges::none_of(libraries.chosen, &Library::is_cudart)) {
    return Message{fmt::format("{}, but --gpu-cudart=none leaves out the CUDA runtime", need),
                   {"name a runtime yourself, or drop that option"}};
  }
  return explain_removed(need, name, *toolkit);
}

Message explain_missing_library(const ResolvedInputs& resolved, const std::optional<Toolkit>& toolkit,
                                const Libraries& libraries, const Input& input) {
  if (libraries.concern != Concern::cuda && find_needs(resolved).empty()) {
    return {fmt::format("-l{} was not found, and nothing in this link seems to use it", input.name),
            {"leave it out: gpu-ld adds the CUDA libraries that a link needs"}};
  }
  if (!toolkit) return no_toolkit_error("the line names -l" + input.name).message();
  if (toolkit->find_library(fmt::format("lib{}.so*", input.name))) {
    const char* why = resolved.inputs.request().is_final() ? "the line asks for a static one"
                                                           : "an object from -r can hold only static ones";
    return {
        fmt::format("lib{} is a shared library, and {}", input.name, why),
        {fmt::format("leave -l{} out; gpu-ld adds it to the link of a program that needs it", input.name)}};
  }
  return {fmt::format("lib{} is not installed in {}", input.name, toolkit->root),
          {how_to_install(family_of_library(input.toolkit_library), contains(input.name, "_static"))}};
}

bool may_fail_for_cuda(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const auto is_users_library = [](const Input& input) {
    return input.toolkit_library.empty() && input.object != nullptr && input.object->is_cuda_library();
  };
  if (std::ranges::any_of(inputs.sequence, is_users_library) || has_cuda_twin(resolved)) return true;

  // Looking into archives is slow, so it waits for a C++ name that the compiler's own libraries will not
  // have.
  const auto is_lost = [&](SymbolId symbol) {
    const std::string_view name = inputs.name_of(symbol);
    return name.starts_with("_Z") && resolved.resolution[symbol].has_static_user() &&
           !is_cxx_runtime_symbol(name);
  };
  const auto holds_cuda = [](const Archive* archive) {
    return archive->involvement() == Archive::Involvement::holds_cuda;
  };
  return std::ranges::any_of(resolved.resolution.undefined(), is_lost) &&
         std::ranges::any_of(inputs.archives(), holds_cuda);
}

std::optional<Message> explain_retired_library(const Input& input) {
  const Family* family = family_of_library(input.name);
  if (family == nullptr || family->source != Family::Source::retired) return std::nullopt;
  return Message{
      fmt::format("-l{} was not found; recent toolkits have {} as headers only", input.name, family->title),
      {fmt::format("drop -l{}, and {}", input.name, family->package)}};
}

}  // namespace gpu_ld
