#include "gpu_ld/libraries/library.hpp"

#include "gpu_ld/formats/coff.hpp"

namespace gpu_ld {
namespace {

// A shared library usually names the libraries that it needs, and the loader brings them in. We meet its need
// only if it does not, and only in a program, since no later link could.
bool is_left_to_loader(const Inputs& inputs, const ToolkitNeed& need) {
  if (!need.is_of_shared_library()) return false;
  if (inputs.request().link.output_kind != OutputKind::program) return true;
  const auto is_of_family = [&](std::string_view file) {
    return is_one_of(toolkit_library_name(file).value_or(""), need.family->names());
  };
  return std::ranges::any_of(need.user->needed_libraries(), is_of_family);
}

bool may_call_for_library(const Inputs& inputs, const Resolution::State& state) {
  const bool is_defined_outside_toolkit = state.definer != nullptr && state.definer->toolkit_library.empty();
  if (is_defined_outside_toolkit) return false;
  if (inputs.system->uses_import_libraries) return state.user != nullptr;
  return state.is_undefined();
}

// If an object calls a function that works only in the static form of its library, such as
// cufftXtSetCallback, then all the needs of that family get the static form.
void prefer_static_where_required(const Inputs& inputs, std::vector<ToolkitNeed>& needs) {
  for (const ToolkitNeed& need : needs) {
    if (!works_only_when_static(inputs.name_of(need.symbol)) || need.is_of_shared_library()) continue;
    for (ToolkitNeed& other : needs) {
      if (other.family == need.family) other.prefers_static = true;
    }
  }
}

// Whether an object calls a toolkit function that a toolkit library on the line defines.
bool uses_named_library(const ResolvedInputs& resolved) {
  for (const Taken& taken : resolved.resolution.taken) {
    if (resolved.inputs.sequence[taken.position].toolkit_library.empty()) continue;
    for (const Symbol& symbol : taken.object->symbols) {
      const Resolution::State state = resolved.resolution[symbol.id];
      if (!state.has_static_user() || state.definer != taken.object) continue;
      if (family_of_symbol(resolved.inputs.name_of(symbol.id)) != nullptr) return true;
    }
  }
  return false;
}

// Whether the line names any library that was not found, other than a part of the C library.
bool lacks_any_library(const ResolvedInputs& resolved) {
  return std::ranges::any_of(resolved.inputs.sequence, [&](const Input& input) {
    return input.is_missing() && !resolved.reader.search().is_surely_of_libc(input.name);
  });
}

}  // namespace

std::vector<ToolkitNeed> find_toolkit_needs(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<ToolkitNeed> needs;
  for (SymbolId symbol = 0; symbol < resolved.resolution.states.size(); ++symbol) {
    const Resolution::State& state = resolved.resolution.states[symbol];
    if (!may_call_for_library(inputs, state)) continue;
    const Family* family = family_of_symbol(coff::undecorated(inputs.name_of(symbol), inputs.machine));
    if (family == nullptr) continue;
    const bool is_of_static_library = static_toolkit_library_of(state.user).has_value();
    const ToolkitNeed need{.symbol = symbol,
                           .family = family,
                           .user = state.user,
                           .prefers_static = inputs.request().is_static() || is_of_static_library};
    if (!is_left_to_loader(inputs, need)) needs.push_back(need);
  }
  prefer_static_where_required(inputs, needs);
  return needs;
}

std::optional<Library> library_that_serves(const ResolvedInputs& resolved, const ToolkitNeed& need,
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
  const LinkRules& rules = inputs.request().rules;
  if (inputs.system->uses_import_libraries) return first_with_modules(resolved.resolution) != nullptr;
  // nvcc would find any library that lies in the toolkit's folders, so a missing one may be there.
  if (rules.seeks_any_library_in_toolkit && lacks_any_library(resolved)) return true;
  if (first_with_cuda(resolved.resolution) != nullptr) return true;
  if (rules.expects_toolkit && lacks_toolkit_library(inputs)) return true;
  return uses_named_library(resolved);
}

}  // namespace gpu_ld
