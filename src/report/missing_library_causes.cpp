// Libraries that the link needs and this machine lacks: parts of the toolkit that are not installed or no
// longer exist, and for Windows the import libraries and MSVC's runtime.
#include "gpu_ld/libraries/missing.hpp"
#include "gpu_ld/libraries/msvc_runtime.hpp"
#include "gpu_ld/report/host_failure.hpp"

namespace gpu_ld {
namespace {

// Whether `input` is a library that we did not find, and the linker's messages name it too.
bool is_missed_library(const HostFailure& failure, const Input& input) {
  return input.is_missing() && contains(failure.messages, input.name);
}

std::vector<Message> causes_in_toolkit_symbols(HostFailure& failure) {
  const Link& link = failure.link;
  std::vector<Message> causes;
  Strings cures;
  for (const SymbolId symbol : link.resolution().undefined()) {
    if (family_of_symbol(link.inputs().name_of(symbol)) == nullptr || !failure.awaits_cause(symbol)) continue;
    auto cause = explain_missing_symbol(link.resolved(), link.choice.toolkit, link.libraries, symbol);
    if (!cause) continue;
    failure.mark_explained(symbol);
    // One message serves all the symbols that have the same cure.
    if (is_one_of(cause->notes.front(), cures)) continue;
    cures.push_back(cause->notes.front());
    causes.push_back(std::move(*cause));
  }
  return causes;
}

// Whether the linker names what looks like a symbol or a library of CUDA, though we found no library for any.
bool lacks_import_library(const HostFailure& failure) {
  const auto serves_a_symbol = [](const Library& library) { return library.for_symbol.has_value(); };
  if (std::ranges::any_of(failure.link.libraries.chosen, serves_a_symbol)) return false;
  if (failure.link.request().options.cudart == Cudart::none) return false;
  return contains_any(failure.messages,
                      {"`cu", "`_cu", "_imp_cu", "_imp__cu", "-lcu", "__cudaRegister", "symbol: cu"});
}

std::optional<Message> explain_msvc_symbol(const MissedSymbol& missing) {
  auto notes = notes_on_msvc_symbol(missing.name);
  if (!notes) return std::nullopt;
  return Message{fmt::format("{}, and was compiled by MSVC", missing.need), std::move(*notes)};
}

}  // namespace

std::vector<Message> causes_in_missing_toolkit_parts(HostFailure& failure) {
  std::vector<Message> causes = causes_in_toolkit_symbols(failure);
  if (!causes.empty()) return causes;
  const Link& link = failure.link;
  for (const Input& input : link.inputs().sequence) {
    if (!input.toolkit_library.empty() && is_missed_library(failure, input))
      return {explain_missing_library(link.resolved(), link.choice.toolkit, link.libraries, input)};
  }
  return {};
}

std::vector<Message> causes_in_missing_windows_libraries(HostFailure& failure) {
  std::vector<Message> causes;
  if (lacks_import_library(failure)) {
    causes.push_back(
        {"this link seems to use CUDA, but no import library of a Windows toolkit, such as cuda.lib or "
         "cudart.lib, was found for it",
         {"set CUDA_PATH to a copy of the toolkit, with its lib/x64 or lib/Win32, or add the library's "
          "folder to LIBRARY_PATH"}});
  }
  append(causes, failure.explain_each(explain_msvc_symbol));
  return causes;
}

std::vector<Message> causes_in_retired_libraries(const HostFailure& failure) {
  for (const Input& input : failure.link.inputs().sequence) {
    if (!is_missed_library(failure, input)) continue;
    if (auto cause = explain_retired_library(input)) return {std::move(*cause)};
  }
  return {};
}

}  // namespace gpu_ld
