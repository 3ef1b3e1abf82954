#include "gpu_ld/libraries/library.hpp"

#include "gpu_ld/formats/coff.hpp"

namespace gpu_ld {
namespace {

// A shared library usually names its own libraries, and the loader sees to them.
bool is_left_to_loader(const Inputs& inputs, const Need& need) {
  if (need.user == nullptr || !need.user->is_shared()) return false;
  const auto is_of_family = [&](std::string_view file) {
    return is_one_of(toolkit_library_name(file).value_or(""), need.family->names());
  };
  return inputs.request().link.output_kind != OutputKind::program ||
         std::ranges::any_of(need.user->needed_libraries(), is_of_family);
}

bool uses_named_library(const ResolvedInputs& resolved) {
  const Resolution& resolution = resolved.resolution;
  return std::ranges::any_of(resolution.taken, [&](const Taken& taken) {
    const auto is_used = [&](const Symbol& symbol) {
      return resolution[symbol.id].has_static_user() && resolution[symbol.id].definer == taken.object &&
             family_of_symbol(resolved.inputs.name_of(symbol.id)) != nullptr;
    };
    return !resolved.inputs.sequence[taken.position].toolkit_library.empty() &&
           std::ranges::any_of(taken.object->symbols, is_used);
  });
}

}  // namespace

std::vector<Need> find_needs(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<Need> needs;
  for (SymbolId symbol = 0; symbol < resolved.resolution.states.size(); ++symbol) {
    const Resolution::State& state = resolved.resolution.states[symbol];
    if (inputs.system->uses_import_libraries ? state.user == nullptr : !state.is_undefined()) continue;
    const Family* family = family_of_symbol(coff::undecorated(inputs.name_of(symbol), inputs.machine));
    if (family == nullptr) continue;
    if (state.definer != nullptr && state.definer->toolkit_library.empty()) continue;
    const Need need{symbol, family, state.user,
                    inputs.request().is_static() || static_toolkit_library_of(state.user)};
    if (!is_left_to_loader(inputs, need)) needs.push_back(need);
  }
  // One such need decides the form of its whole library.
  for (const Need& need : needs) {
    if (!works_only_when_static(inputs.name_of(need.symbol)) ||
        (need.user != nullptr && need.user->is_shared()))
      continue;
    for (Need& other : needs) other.prefers_static |= other.family == need.family;
  }
  return needs;
}

std::optional<Library> library_that_serves(const ResolvedInputs& resolved, const Need& need,
                                           const std::string& name, const std::string& path) {
  const Input file = resolved.inputs.open(path);
  if (!file.defines(need.symbol)) return std::nullopt;
  return Library{.name = name,
                 .path = path,
                 .reason = resolved.resolution.why_needed(need.symbol, resolved.inputs.symbols()),
                 .is_shared = file.archive == nullptr,
                 .for_symbol = need.symbol};
}

std::optional<std::string> static_toolkit_library_of(const Object* object) {
  if (object == nullptr || !object->origin.member || object->toolkit_library.empty()) return std::nullopt;
  return object->toolkit_library;
}

const Object* first_with_cuda(const Resolution& resolution) {
  return resolution.first_taken(
      [](const Object& object) { return object.holds_cuda() || object.has_clang_offload; });
}

const Object* first_with_modules(const Resolution& resolution) {
  return resolution.first_taken([](const Object& object) { return !object.cuda.modules.empty(); });
}

bool lacks_toolkit_library(const Inputs& inputs) {
  return std::ranges::any_of(inputs.sequence, [](const Input& input) {
    return input.is_missing() && !input.toolkit_library.empty();
  });
}

bool is_plainly_cuda(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  if (inputs.system->uses_import_libraries) return first_with_modules(resolved.resolution) != nullptr;
  // nvcc would find any library that lies in the toolkit's folders.
  const auto is_not_found = [&](const Input& input) {
    return input.is_missing() && !resolved.reader.search().is_surely_of_libc(input.name);
  };
  if (inputs.request().rules.seeks_any_library_in_toolkit &&
      std::ranges::any_of(inputs.sequence, is_not_found))
    return true;
  return first_with_cuda(resolved.resolution) != nullptr ||
         (inputs.request().rules.expects_toolkit && lacks_toolkit_library(inputs)) ||
         uses_named_library(resolved);
}

}  // namespace gpu_ld
