#include "gpu_ld/select/selection.hpp"

#include <unordered_set>

#include "gpu_ld/select/device_needs.hpp"
#include "gpu_ld/select/host_meaning.hpp"
#include "gpu_ld/select/listed_members.hpp"
#include "gpu_ld/select/twins.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

class Demander {
 public:
  Demander(const ResolvedInputs& resolved, const Demands& so_far)
      : resolved_(resolved),
        inputs_(resolved.inputs),
        resolution_(resolved.resolution),
        so_far_(so_far),
        forced_(so_far.needed.begin(), so_far.needed.end()) {}

  // Only one kind of demand is made at a time, since each may close the gaps that the later ones would see.
  Demands run(const std::optional<Resolution>& for_host) && {
    for (const Taken& taken : resolution_.taken) {
      if (taken.object->holds_cuda() && !so_far_.places.contains(taken.object)) {
        new_.places[taken.object] = {taken.position, reason_for(taken)};
      }
      if (taken.for_symbol && taken.object->is_replaced) copy(*taken.object);
    }
    if (!inputs_.system->can_link_device_code_for(inputs_.machine)) return std::move(new_);
    if (for_host) keep_bindings_of(*for_host);
    if (new_.empty()) search_earlier_archives();
    if (new_.empty() && inputs_.request().options.extern_c && inputs_.system->binds_c_names) bind_c_names();
    if (new_.empty() && inputs_.request().product != Product::device_link_object) {
      take_listed_members();
      keep_order_of_members();
    }
    if (!new_.empty() || inputs_.request().skips_device_link()) return std::move(new_);
    new_.is_for_device = true;
    if (inputs_.system->selects_device_runtime) take_device_runtime();
    for (const auto& [member, position, reason] : find_device_needs(resolved_, so_far_)) {
      new_.places.try_emplace(member, Demands::Place{position, reason});
      take_module(*member);
    }

    return std::move(new_);
  }

 private:
  std::string reason_for(const Taken& taken) const {
    if (taken.for_symbol) return resolution_.why_needed(*taken.for_symbol, inputs_.symbols());
    const Input& input = inputs_.sequence[taken.position];
    if (input.archive != nullptr) return "--whole-archive takes every member";
    if (taken.object->origin.member) return "the host linker takes it";
    return input.words ? "named on the command line" : "named by a linker script";
  }

  void force(SymbolId symbol) {
    if (forced_.insert(symbol).second) new_.needed.push_back(symbol);
  }

  void copy(const Object& member) {
    if (!is_one_of(&member, so_far_.copies)) append_unique(new_.copies, &member);
  }

  void take_module(const Object& member) {
    const SymbolId wrapper = inputs_.symbol(member.cuda.modules.front().wrapper_symbol());
    // Asking for the wrapper would get nothing if a shared library exports the same module.
    const auto exports_it = [&](const Input& input) {
      return input.object != nullptr && input.object->is_shared() && input.defines(wrapper);
    };
    if (member.is_replaced || !is_first_member_with(wrapper, member) ||
        std::ranges::any_of(inputs_.sequence, exports_it)) {
      copy(member);
    } else {
      force(wrapper);
    }
  }

  // An earlier archive may have another module of the same id.
  bool is_first_member_with(SymbolId wrapper, const Object& member) const {
    for (const Archive* archive : inputs_.archives()) {
      const auto entry = std::ranges::find(archive->modules(), wrapper, &Archive::Entry::symbol);
      if (entry != archive->modules().end()) return &archive->member(entry->member) == &member.as_named();
    }
    return false;
  }

  // Constructors run in the order in which the linker takes the members. A stub that comes before an archive
  // refers to every module, so those are taken in the order of the archive, and not in that of the calls
  // between them. nvcc puts its stub first.
  void keep_order_of_members() {
    const std::map<SymbolId, DeviceLinkOnLine> link_by_wrapper = find_listed_wrappers(resolved_);
    const bool has_stub_in_front = takes_every_module(inputs_.request());
    if (link_by_wrapper.empty() && !has_stub_in_front) return;
    for (const auto& [object, position, for_symbol] : resolution_.taken) {
      if (!for_symbol || object->cuda.modules.empty() || !object->toolkit_library.empty()) continue;
      const SymbolId wrapper = inputs_.symbol(object->cuda.modules.front().wrapper_symbol());
      if (forced_.contains(wrapper) || !is_first_member_with(wrapper, *object)) continue;
      const auto link = link_by_wrapper.find(wrapper);
      if (link == link_by_wrapper.end()) {
        if (has_stub_in_front) force(wrapper);
      } else if (link->second.position < first_position_of(inputs_.sequence[position].archive)) {
        new_.pulled_by_device_link[wrapper] = link->second.object;
        force(wrapper);
      }
    }
  }

  // An archive may be named more than once, and a -u takes effect at the first.
  std::size_t first_position_of(const Archive* archive) const {
    return static_cast<std::size_t>(std::ranges::find(inputs_.sequence, archive, &Input::archive) -
                                    inputs_.sequence.begin());
  }

  void keep_bindings_of(const Resolution& for_host) {
    for (const auto& [object, position, for_symbol] : resolution_.taken) {
      const Input& input =
          inputs_.sequence[so_far_.places.contains(object) ? so_far_.places.at(object).position : position];
      const bool is_ours = input.is_added || !input.toolkit_library.empty();
      if (is_ours || object->is_shared() || for_host.find(object) != nullptr ||
          so_far_.hidden.contains(object))
        continue;
      std::vector<SymbolId> rebound = rebound_by(resolved_.reader, for_host, *object,
                                                 static_cast<std::size_t>(&input - inputs_.sequence.data()));
      // What was optional on the host cannot stay absent if a member for the device must have it, as under
      // nvcc.
      std::erase_if(rebound, [&](SymbolId symbol) {
        return for_host[symbol].is_weakly_needed && !for_host[symbol].is_defined &&
               resolution_[symbol].is_needed;
      });
      const Object* editable = rebound.empty() ? object : resolved_.reader.editable(*object);
      if (editable == nullptr) {
        new_.warnings.push_back(refusal(
            fmt::format("{} is linked for the sake of device code, and changes what {} means on the host",
                        object->origin.name(), demangle(inputs_.name_of(rebound.front()))),
            {"if that is not the definition meant, rename it or make it static"}));
        new_.hidden[object] = {};
        continue;
      }
      if (!rebound.empty()) copy(*editable);
      new_.hidden[editable] = std::move(rebound);
    }
  }

  // nvlink adds cudadevrt by itself, but on Linux it would take Linux's, whose id is not that of
  // cudadevrt.lib.
  void take_device_runtime() {
    const auto library = std::ranges::find_if(inputs_.sequence, [](const Input& input) {
      return input.toolkit_library == "cudadevrt" && input.archive != nullptr;
    });
    const Object* user = library != inputs_.sequence.end() ? user_of_device_runtime(resolution_) : nullptr;
    for (const Object* member :
         user != nullptr ? library->archive->members() : std::vector<const Object*>{}) {
      if (member->cuda.modules.empty()) continue;
      new_.places.try_emplace(
          &resolved_.reader.readable(*member),
          Demands::Place{static_cast<std::size_t>(library - inputs_.sequence.begin()),
                         fmt::format("{} calls the runtime on the device", user->origin.name())});
      force(inputs_.symbol(member->cuda.modules.front().wrapper_symbol()));
    }
  }

  void take_listed_members() {
    for (const auto& [member, position, wrapper, link] : find_listed_members(resolved_)) {
      const std::string reason =
          link.object != nullptr ? fmt::format("the device link in {} lists it", link.object->origin.name())
                                 : "nvcc takes every member that has a module";
      new_.places.try_emplace(member, Demands::Place{position, reason});
      if (link.object != nullptr && link.position <= position)
        new_.pulled_by_device_link[wrapper] = link.object;
      take_module(*member);
    }
  }

  // nvcc links all its inputs in one group, so people are used to naming CUDA libraries anywhere.
  void search_earlier_archives() {
    for (const Input& input : inputs_.sequence) {
      if (input.archive == nullptr || !input.toolkit_library.empty()) continue;
      for (const Archive::Entry& entry : input.archive->index()) {
        const Resolution::State state = resolution_[entry.symbol];
        if (!state.is_undefined() || state.user == nullptr) continue;
        if (!inputs_.request().rules.searches_earlier_archives &&
            input.archive->involvement() != Archive::Involvement::holds_cuda)
          break;
        if (!resolved_.reader.default_libraries_define(entry.symbol)) force(entry.symbol);
      }
    }
  }

  void bind_c_names() {
    for (MissingName& missing : find_twins(resolved_)) {
      std::erase_if(missing.twins, [](const Twin& twin) {
        return twin.kind != Twin::Kind::host_function || !twin.definer->holds_cuda();
      });
      if (missing.is_fortran_spelling || missing.twins.empty()) continue;
      if (missing.twins.size() > 1) throw overloaded(missing);
      const Twin& twin = missing.twins.front();
      new_.bindings.push_back({missing.symbol, twin.symbol, twin.definer});
      force(twin.symbol);
    }
  }

  Error overloaded(const MissingName& missing) const {
    std::vector<Strings> rows;
    for (const Twin& twin : missing.twins) {
      rows.push_back({demangle(inputs_.name_of(twin.symbol)), "in " + twin.definer->origin.name()});
    }
    return Error(fmt::format("--gpu-extern-c cannot bind {}, because it is overloaded:\n{}",
                             inputs_.name_of(missing.symbol), table(rows)),
                 {"declare the one that you mean extern \"C\""});
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const Resolution& resolution_;
  const Demands& so_far_;
  std::unordered_set<SymbolId> forced_;
  Demands new_;
};

// Members are linked in their archive's order, as under nvcc, whatever order they were found in.
std::uint64_t offset_in(const Archive* archive, const Inputs& inputs, const Object& object) {
  if (archive == nullptr) return 0;
  const auto offsets = archive->members_defining(inputs.symbol(object.cuda.modules.front().wrapper_symbol()));
  return offsets.empty() ? 0 : offsets.front();
}

Error same_id(const Object& first, const Object& second, std::string_view id) {
  return Error(fmt::format("{} and {} hold CUDA modules with the same id, {}", first.origin.name(),
                           second.origin.name(), id),
               {"they are the same object, or come from one source file compiled twice",
                "link only one of them, or compile each from a source file with a name of its own"});
}

}  // namespace

Demands demand_members(const ResolvedInputs& resolved, const Demands& so_far,
                       const std::optional<Resolution>& for_host) {
  return Demander(resolved, so_far).run(for_host);
}

Selection select_modules(const Inputs& inputs, Resolution resolution, Demands demands) {
  std::unordered_map<std::string_view, const Object*> owners;
  std::multimap<std::pair<std::size_t, std::uint64_t>, SelectedModule> in_order;
  for (const Taken& taken : resolution.taken) {
    const Object& object = *taken.object;
    for (const cuda::Module& module : object.cuda.modules) {
      const auto [owner, is_new] = owners.try_emplace(module.id, &object);
      if (!is_new) throw same_id(*owner->second, object, module.id);
      const auto& [position, reason] = demands.places.at(&object);
      const Archive* archive = inputs.sequence[position].archive;
      in_order.emplace(
          std::pair(position, offset_in(archive, inputs, object)),
          SelectedModule{&object, &module, position, archive == nullptr && !object.origin.member, reason});
    }
  }
  Selection selection{std::move(resolution), std::move(demands), {}};
  for (auto& [place, module] : in_order) selection.modules.push_back(std::move(module));
  log::step(fmt::format("read {}, selected {}", count_of(selection.resolution.taken.size(), "object"),
                        count_of(selection.modules.size(), "module")));
  return selection;
}

std::vector<LeftOut> find_left_out(const ResolvedInputs& resolved) {
  std::vector<LeftOut> left_out;
  for (const Archive* archive : resolved.inputs.archives()) {
    for (const Object* member : archive->members()) {
      if (!member->holds_cuda() || resolved.resolution.find(member) != nullptr) continue;
      const auto is_runtime = [](const cuda::Module& module) { return module.is_device_runtime(); };
      if (std::ranges::any_of(member->cuda.modules, is_runtime) ||
          member->is_pure_device_link(resolved.inputs.symbols())) {
        continue;
      }
      left_out.push_back({member->origin, "nothing needs it, on the host or on the device"});
    }
  }
  return left_out;
}

}  // namespace gpu_ld
