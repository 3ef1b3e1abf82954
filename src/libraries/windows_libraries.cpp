#include "gpu_ld/libraries/windows_libraries.hpp"

#include "gpu_ld/libraries/import_libraries.hpp"
#include "gpu_ld/libraries/language_runtimes.hpp"
#include "gpu_ld/select/device_needs.hpp"

namespace gpu_ld {
namespace {

// Does one round of the choice, for a link for Windows.
class WindowsChooser {
 public:
  WindowsChooser(const ResolvedInputs& resolved, const ToolkitChoice& choice, Libraries so_far)
      : resolved_(resolved),
        inputs_(resolved.inputs),
        choice_(choice),
        object_with_modules_(first_with_modules(resolved.resolution)),
        result_(std::move(so_far)) {
    result_.demands.clear();
  }

  Libraries choose() && {
    check_windows_link(resolved_);
    if (!inputs_.request().is_final()) return std::move(result_);

    const std::vector<ToolkitNeed> needs = needs_with_those_of_stub();
    if (result_.cuda_use != CudaUse::cuda)
      result_.cuda_use = std::max(result_.cuda_use, classify_link(needs));
    if (result_.cuda_use == CudaUse::cuda) {
      for (const ToolkitNeed& need : needs) add_library_for(need);
      add_device_runtime();
    }
    if (result_.demands.empty()) finish();
    return std::move(result_);
  }

 private:
  // The stub is not among the inputs, but it calls the runtime. So the link needs the runtime even if no
  // object calls it, as when a module has no kernel.
  std::vector<ToolkitNeed> needs_with_those_of_stub() const {
    std::vector<ToolkitNeed> needs = find_toolkit_needs(resolved_);
    const SymbolId symbol = inputs_.symbol("__cudaRegisterFatBinary");
    const Object* definer = resolved_.resolution[symbol].definer;
    const bool is_left_to_toolkit = definer == nullptr || static_toolkit_library_of(definer).has_value();
    if (object_with_modules_ != nullptr && is_left_to_toolkit) {
      needs.push_back({.symbol = symbol,
                       .family = family_of_symbol(inputs_.name_of(symbol)),
                       .user = object_with_modules_});
    }
    if (inputs_.request().options.cudart == Cudart::none)
      std::erase_if(needs, [](const ToolkitNeed& need) { return need.family->is_runtime(); });
    return needs;
  }

  // A name that merely looks like the toolkit's does not make a CUDA link. One that the toolkit defines does.
  CudaUse classify_link(const std::vector<ToolkitNeed>& needs) const {
    const auto is_in_toolkit = [&](const ToolkitNeed& need) { return import_library_for(need).has_value(); };
    if (is_plainly_cuda(resolved_) || std::ranges::any_of(needs, is_in_toolkit)) return CudaUse::cuda;
    return needs.empty() ? CudaUse::none : CudaUse::possible;
  }

  // Returns the first library of the need's family that defines the symbol.
  std::optional<Library> import_library_for(const ToolkitNeed& need) const {
    const Family& family = *need.family;
    const Strings names = family.on_windows.empty() ? family.names() : split(family.on_windows, " ");
    for (const std::string& name : names) {
      const auto path = locate_import_library(resolved_.reader, choice_.toolkit, name, need);
      if (!path) continue;
      if (auto library = library_that_serves(resolved_, need, name, *path)) return library;
    }
    return std::nullopt;
  }

  // Each library is listed once. If any need calls for its DLL, that takes the place of the import library.
  void add_library_for(const ToolkitNeed& need) {
    const auto was_added_for_it = [&](const Library& library) { return library.for_symbol == need.symbol; };
    if (std::ranges::any_of(result_.chosen, was_added_for_it)) return;
    const std::optional<Library> import_library = import_library_for(need);
    if (!import_library) return;
    std::optional<Library> library = fit_for_mingw(resolved_, *import_library);
    if (!library) return;

    const bool is_dll = library->path != import_library->path;
    const auto listed = std::ranges::find(result_.chosen, library->name, &Library::name);
    if (listed == result_.chosen.end()) {
      result_.chosen.push_back(std::move(*library));
    } else if (is_dll) {
      *listed = std::move(*library);
    }
  }

  // cudadevrt is added if device code calls it, or if the line names it and the linker would not find it.
  void add_device_runtime() {
    const auto is_device_runtime = [](const Input& input) { return input.toolkit_library == "cudadevrt"; };
    const auto named = std::ranges::find_if(inputs_.sequence, is_device_runtime);
    const bool is_named = named != inputs_.sequence.end();
    if (is_named && !named->is_missing()) return;
    const bool is_called = user_of_device_runtime(resolved_.resolution) != nullptr;
    const bool is_wanted = is_called || is_named;
    if (object_with_modules_ == nullptr || !is_wanted) return;

    const auto path =
        locate_import_library(resolved_.reader, choice_.toolkit, "cudadevrt", {.user = object_with_modules_});
    if (!path) return;
    Library library = Library::device_runtime(*path);
    std::optional<std::size_t> position;
    if (is_named) {
      library.replaces = named->words;
      position = static_cast<std::size_t>(named - inputs_.sequence.begin());
    }
    result_.demands.push_back({.path = library.path, .position = position});
    result_.chosen.push_back(std::move(library));
  }

  // cudadevrt calls the runtime, so it is moved to the front. The runtimes of the languages go last.
  void finish() {
    std::vector<Library>& chosen = result_.chosen;
    const auto device_runtime = std::ranges::find(chosen, "cudadevrt", &Library::name);
    if (device_runtime != chosen.end()) std::rotate(chosen.begin(), device_runtime, device_runtime + 1);
    if (object_with_modules_ != nullptr) append(chosen, language_runtimes(resolved_));
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const ToolkitChoice& choice_;
  const Object* object_with_modules_;  // This is the first such object, or null if there is none.
  Libraries result_;
};

}  // namespace

Libraries choose_windows_libraries(const ResolvedInputs& resolved, const ToolkitChoice& choice,
                                   Libraries so_far) {
  return WindowsChooser(resolved, choice, std::move(so_far)).choose();
}

}  // namespace gpu_ld
