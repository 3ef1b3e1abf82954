#include "gpu_ld/libraries/libraries.hpp"

#include "gpu_ld/libraries/language_runtimes.hpp"
#include "gpu_ld/libraries/missing.hpp"
#include "gpu_ld/libraries/toolkit_files.hpp"
#include "gpu_ld/libraries/windows_libraries.hpp"

namespace gpu_ld {
namespace {

class Chooser {
 public:
  Chooser(const ResolvedInputs& resolved, const ToolkitChoice& choice, const LibraryNeeds& of_libraries,
          Libraries so_far)
      : resolved_(resolved),
        inputs_(resolved.inputs),
        request_(resolved.context.request),
        resolution_(resolved.resolution),
        choice_(choice),
        of_libraries_(of_libraries),
        result_(std::move(so_far)) {
    result_.demands.clear();
  }

  Libraries choose() && {
    if (request_.is_final()) {
      needs_ = find_needs(resolved_);

      if (result_.concern != Concern::cuda) result_.concern = std::max(result_.concern, concern_of_needs());
      if (result_.concern == Concern::cuda) add_what_is_missing();
    } else if (request_.options.seal) {
      supply_named_libraries();
    }
    if (is_settled()) finish();
    return std::move(result_);
  }

 private:
  bool is_settled() const { return result_.demands.empty(); }

  // A name that merely looks like the toolkit's does not make a CUDA link; one that the toolkit defines does.
  Concern concern_of_needs() {
    const auto is_in_toolkit = [&](Need need) {
      need.prefers_static = request_.is_static() || need.family->is_runtime();
      return library_for(need, need.family->names()).has_value();
    };
    const bool shares_code = !of_libraries_.with_code.empty() || !of_libraries_.joined.empty();
    if (shares_code || is_plainly_cuda(resolved_) || std::ranges::any_of(needs_, is_in_toolkit) ||
        !driver_stubs().empty())
      return Concern::cuda;
    const bool is_doubtful = !needs_.empty() || lacks_toolkit_library(inputs_);
    return is_doubtful ? Concern::possible : Concern::none;
  }

  std::optional<std::string> locate(const std::string& library, const Need& need) {
    if (const Input* input = named_library(inputs_, library)) return input->name;
    if (auto sibling = locate_sibling(inputs_, need.user, library)) return sibling;
    const auto [place, is_new] = located_.try_emplace({library, need.prefers_static});
    if (is_new) {
      place->second = locate_library(resolved_.reader, choice_.toolkit, library, need.prefers_static,
                                     request_.is_static());
    }
    return place->second;
  }

  // The first of the `candidates` that defines the symbol.
  std::optional<Library> library_for(const Need& need, const Strings& candidates) {
    for (const std::string& name : candidates) {
      const auto path = locate(name, need);
      if (!path) continue;
      if (auto library = library_that_serves(resolved_, need, name, *path)) return library;
    }
    return std::nullopt;
  }

  void add(Library library, std::optional<std::size_t> position = {}) {
    result_.demands.emplace_back(library.path, position);
    result_.chosen.push_back(std::move(library));
  }

  // Only one is demanded in a round, as it may define the other missing symbols too.
  void add_for(const Need& need, const Strings& candidates) {
    const auto was_tried = [&](const Library& library) { return library.for_symbol == need.symbol; };
    if (!is_settled() || std::ranges::any_of(result_.chosen, was_tried)) return;
    auto library = library_for(need, candidates);
    if (!library) return;

    if (named_library(inputs_, library->name) != nullptr)
      library->reason += ", and the line names it too early";
    add(std::move(*library));
  }

  void add_for_needs() {
    // cudart is `add_runtime`'s to add, unless the line names it too early.
    const bool adds_runtime = result_.has_runtime && named_library(inputs_, "cudart") != nullptr;
    for (const Need& need : needs_) {
      if (adds_runtime || !need.family->is_runtime()) add_for(need, need.family->names());
    }

    // Static libraries also call each other under names that follow no pattern.
    for (const SymbolId symbol : resolution_.undefined()) {
      const Object* user = resolution_[symbol].user;
      if (static_toolkit_library_of(user).value_or("cudart") == "cudart") continue;
      add_for({symbol, nullptr, user, true}, static_support_libraries());
    }
  }

  // The linker checks that a program's libraries find all their symbols, also on a machine with no driver.
  std::vector<Library> driver_stubs() const {
    std::vector<Library> stubs;
    for (const auto& [name, user] : of_libraries_.drivers) {
      const auto path = locate_library(resolved_.reader, choice_.toolkit, name, false, true);
      if (path && !request_.makes_shared_library())
        stubs.push_back(
            {name, *path, fmt::format("{} needs it, and this machine has no driver", user), true});
    }
    return stubs;
  }

  void supply_named_libraries() {
    for (std::size_t position = 0; choice_.toolkit && position < inputs_.sequence.size(); ++position) {
      if (auto library =
              supply_from_toolkit(resolved_.reader, *choice_.toolkit, inputs_.sequence[position])) {
        add(std::move(*library), position);
      }
    }
  }

  void add_what_is_missing() {
    supply_named_libraries();
    add_for_needs();

    if (!is_settled() || result_.has_runtime) return;
    result_.has_runtime = true;
    for (Library& stub : driver_stubs()) {
      const auto is_added = [&](const Library& library) {
        return library.is_added && library.name == stub.name;
      };
      if (std::ranges::none_of(result_.chosen, is_added)) result_.chosen.push_back(std::move(stub));
    }
    if (const auto path = locate_library(resolved_.reader, choice_.toolkit, "cudadevrt", true, true)) {
      result_.chosen.push_back(Library::device_runtime(*path));
    }
    if (choice_.toolkit) result_.runtime_version = {choice_.toolkit->version.major};
    if (const Input* named = named_library(inputs_, "cudart")) return keep_runtime(*named);
    if (request_.options.cudart != Cudart::none) add_runtime(require_toolkit(choice_, resolution_));
  }

  void keep_runtime(const Input& named) {
    result_.has_static_runtime = named.archive != nullptr;
    if (request_.options.cudart ==
        (named.archive == nullptr ? Cudart::static_library : Cudart::shared_library)) {
      result_.warnings.push_back({fmt::format(
          "the line names {}, so --gpu-cudart is ignored: an output can have only one CUDA runtime",
          named.name)});
    }
    add_for_needs();
  }

  // The first shared input that needs this toolkit's libcudart.so, whether it says so or not.
  const Object* user_of_shared_runtime(const Toolkit& toolkit) const {
    for (const Need& need : needs_) {
      if (need.family->is_runtime() && need.user != nullptr && need.user->is_shared()) return need.user;
    }
    const std::string name = fmt::format("libcudart.so.{}", toolkit.version.major);
    for (const Taken& taken : resolution_.taken) {
      if (is_one_of(name, taken.object->needed_libraries())) return taken.object;
    }
    return nullptr;
  }

  // Empty if nothing calls for the shared runtime.
  std::string why_shared(const Toolkit& toolkit) const {
    if (!of_libraries_.joined.empty()) return fmt::format("the link joins {}", of_libraries_.joined);
    if (const Object* user = user_of_shared_runtime(toolkit))
      return fmt::format("{} needs it", user->origin.name());
    if (request_.makes_shared_library() && request_.links_haskell())
      return "GHC's libraries and ghci must all call the same one";
    return {};
  }

  void add_runtime(const Toolkit& toolkit) {
    const std::optional<Cudart> wish = request_.options.cudart;
    const std::string cause = wish ? "" : why_shared(toolkit);
    const bool is_shared = wish == Cudart::shared_library || !cause.empty();
    const std::string reason = wish        ? "as --gpu-cudart asks"
                               : is_shared ? "shared, as " + cause
                                           : "static, as under nvcc";
    result_.has_static_runtime = !is_shared;
    if (is_shared && request_.is_static()) throw Error("--gpu-cudart=shared does not go with -static");
    const auto path = locate_library(resolved_.reader, choice_.toolkit, "cudart", !is_shared, true);
    if (!path) {
      throw Error(
          fmt::format("{} has no {} for {}", toolkit.name(),
                      is_shared ? "libcudart.so" : "libcudart_static.a", inputs_.machine_name()),
          {fmt::format("install it (nvidia-cuda-runtime for pip, {} for conda), or try --gpu-cudart={}",
                       is_shared ? "cuda-cudart-dev" : "cuda-cudart-static",
                       is_shared ? "static" : "shared")});
    }
    add({is_shared ? "cudart" : "cudart_static", *path, "the CUDA runtime; " + reason, is_shared});
  }

  // Lists the libraries that bring no needs for us to meet: the line's own, and those of the languages.
  void finish() {
    if (first_with_cuda(resolution_) != nullptr || needs_compilers_runtime(resolved_)) {
      result_.concern = Concern::cuda;
    }
    if (result_.concern == Concern::none && may_fail_for_cuda(resolved_)) result_.concern = Concern::possible;
    if (result_.concern != Concern::cuda || !request_.is_final()) return;
    for (const Input& input : inputs_.sequence) {
      if (input.toolkit_library.empty() || input.is_missing() || input.is_added) continue;
      if (std::ranges::find(result_.chosen, input.name, &Library::path) != result_.chosen.end()) continue;
      result_.chosen.push_back(
          {input.toolkit_library, input.name, "named on the command line", input.archive == nullptr, false});
    }
    append(result_.chosen, language_runtimes(resolved_));
    note_runtime_in_use();
  }

  // The runtime that serves the output need not be the toolkit's: the line may name one, a folder of the line
  // may hold one, and one in a sealed object comes before ours.
  void note_runtime_in_use() {
    const auto call = inputs_.symbols().find("cudaGetLastError");
    const Object* runtime = call ? resolution_[*call].definer : nullptr;
    if (runtime == nullptr) return;
    result_.has_static_runtime = !runtime->is_shared();
    const std::optional<unsigned> major = major_version_of_runtime(inputs_, *runtime, choice_.toolkit);
    if (!major) return;
    result_.runtime_version = {
        .major = *major,
        .named_file = runtime->cuda.is_sealed ? runtime->origin.name() : runtime->origin.file,
        .is_sealed = runtime->cuda.is_sealed};
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const Request& request_;
  const Resolution& resolution_;
  const ToolkitChoice& choice_;
  const LibraryNeeds& of_libraries_;
  Libraries result_;
  std::vector<Need> needs_;
  std::map<std::pair<std::string, bool>, std::optional<std::string>> located_;
};

}  // namespace

Libraries choose_libraries(const ResolvedInputs& resolved, const ToolkitChoice& choice,
                           const LibraryNeeds& of_libraries, Libraries so_far) {
  if (resolved.inputs.system->uses_import_libraries)
    return choose_windows_libraries(resolved, choice, std::move(so_far));
  return Chooser(resolved, choice, of_libraries, std::move(so_far)).choose();
}

}  // namespace gpu_ld
