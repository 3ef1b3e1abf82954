// One round of the choice of members, which selection.hpp explains. `Demander::run` lists the steps.
#include <unordered_set>

#include "gpu_ld/select/device_needs.hpp"
#include "gpu_ld/select/host_meaning.hpp"
#include "gpu_ld/select/listed_members.hpp"
#include "gpu_ld/select/near_matches.hpp"
#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {
namespace {

class Demander {
 public:
  Demander(const ResolvedInputs& resolved, const Demands& so_far)
      : resolved_(resolved),
        inputs_(resolved.inputs),
        request_(resolved.inputs.request()),
        resolution_(resolved.resolution),
        so_far_(so_far),
        demanded_symbols_(so_far.needed.begin(), so_far.needed.end()) {}

  // A round ends with the first step that demands anything, since that demand may close the gaps that the
  // later steps would see. So device code is looked at only when the host's side is complete.
  Demands run(const std::optional<Resolution>& for_host) && {
    record_first_needs();
    copy_replaced_members();
    if (!inputs_.system->can_link_device_code_for(inputs_.machine)) return std::move(new_);

    if (for_host) keep_host_meaning(*for_host);
    if (!new_.empty()) return std::move(new_);

    search_earlier_archives();
    if (!new_.empty()) return std::move(new_);

    if (request_.options.extern_c && inputs_.system->binds_c_names) bind_c_names();
    if (!new_.empty()) return std::move(new_);

    if (request_.product != Product::device_link_object) {
      demand_listed_members();
      keep_order_of_members();
    }
    if (!new_.empty() || request_.skips_device_link()) return std::move(new_);

    new_.is_for_device = true;
    if (inputs_.system->selects_device_runtime) demand_device_runtime();
    demand_members_for_device_code();
    return std::move(new_);
  }

 private:
  // ---- The ways to get a member into the link ----

  // Adds a -u, which makes the linker take the first member that defines the symbol.
  void demand_symbol(SymbolId symbol) {
    const bool is_new = demanded_symbols_.insert(symbol).second;
    if (is_new) new_.needed.push_back(symbol);
  }

  // Has the member extracted, and named on the line as an object.
  void demand_copy(const Object& member) {
    if (!is_one_of(&member, so_far_.copies)) append_unique(new_.copies, &member);
  }

  // Gets a member that has a module. A -u for the module's wrapper is the usual way, because the member then
  // still comes from its archive, so that --exclude-libs and the linker's map stay right. A copy is the way
  // where the -u would get another file, or a form of this one that we do not want linked.
  void demand_module(const Object& member) {
    const SymbolId wrapper = wrapper_of(member);
    if (member.is_replaced || !is_first_member_with(wrapper, member) || is_exported_by_library(wrapper)) {
      demand_copy(member);
    } else {
      demand_symbol(wrapper);
    }
  }

  SymbolId wrapper_of(const Object& member) const {
    return inputs_.symbol(member.cuda.modules.front().wrapper_symbol());
  }

  // An earlier archive may have another module of the same id.
  bool is_first_member_with(SymbolId wrapper, const Object& member) const {
    for (const Archive* archive : inputs_.archives()) {
      const auto entry = std::ranges::find(archive->modules(), wrapper, &Archive::Entry::symbol);
      if (entry != archive->modules().end()) return &archive->member(entry->member) == &member.as_named();
    }
    return false;
  }

  // A shared library that exports the same module would satisfy the -u, and no member would be taken.
  bool is_exported_by_library(SymbolId wrapper) const {
    return std::ranges::any_of(inputs_.sequence, [&](const Input& input) {
      return input.object != nullptr && input.object->is_shared() && input.defines(wrapper);
    });
  }

  // ---- What the host linker takes by itself ----

  void record_first_needs() {
    for (const Taken& taken : resolution_.taken) {
      if (taken.object->holds_cuda() && !so_far_.first_needs.contains(taken.object)) {
        new_.first_needs[taken.object] = {taken.position, reason_for(taken)};
      }
    }
  }

  std::string reason_for(const Taken& taken) const {
    if (taken.for_symbol) return resolution_.why_needed(*taken.for_symbol, inputs_.symbols());
    const Input& input = inputs_.sequence[taken.position];
    if (input.archive != nullptr) return "--whole-archive takes every member";
    if (taken.object->origin.member) return "the host linker takes it";
    return input.words ? "named on the command line" : "named by a linker script";
  }

  // The archive has only the original of a member that we have compiled or changed, so our form of it has to
  // be named on the line.
  void copy_replaced_members() {
    for (const Taken& taken : resolution_.taken) {
      if (taken.for_symbol && taken.object->is_replaced) demand_copy(*taken.object);
    }
  }

  // ---- Keeping the meaning of host symbols, which host_meaning.hpp explains ----

  // Judges each of the user's members that `for_host` lacks, and that no earlier round has judged.
  void keep_host_meaning(const Resolution& for_host) {
    for (const Taken& taken : resolution_.taken) {
      const Object* object = taken.object;
      const std::size_t position = original_position_of(taken);
      const Input& input = inputs_.sequence[position];
      const bool is_users = !input.is_added && input.toolkit_library.empty();
      if (!is_users || object->is_shared()) continue;
      if (for_host.find(object) != nullptr || so_far_.private_symbols.contains(object)) continue;
      make_rebinding_definitions_private(*object, position, for_host);
    }
  }

  // A copy is taken at the start of the line, but is judged at the position of its archive.
  std::size_t original_position_of(const Taken& taken) const {
    const auto first_need = so_far_.first_needs.find(taken.object);
    return first_need != so_far_.first_needs.end() ? first_need->second.position : taken.position;
  }

  void make_rebinding_definitions_private(const Object& member, std::size_t position,
                                          const Resolution& for_host) {
    std::vector<SymbolId> rebinding = rebinding_definitions_of(resolved_.reader, for_host, member, position);
    // A symbol that the host needed only weakly, and did not get, cannot stay absent if a member for the
    // device must have it. It is defined under nvcc too.
    std::erase_if(rebinding, [&](SymbolId symbol) {
      const bool was_absent = for_host[symbol].is_weakly_needed && !for_host[symbol].is_defined;
      return was_absent && resolution_[symbol].is_needed;
    });
    if (rebinding.empty()) {
      new_.private_symbols[&member] = {};
      return;
    }

    const Object* editable = resolved_.reader.editable(member);
    if (editable == nullptr) {
      new_.findings.push_back(refusal(
          fmt::format("{} is linked for the sake of device code, and changes what {} means on the host",
                      member.origin.name(), demangle(inputs_.name_of(rebinding.front()))),
          {"if that is not the definition meant, rename it or make it static"}));
      new_.private_symbols[&member] = {};
      return;
    }
    demand_copy(*editable);
    new_.private_symbols[editable] = std::move(rebinding);
  }

  // ---- Archives that stand too early on the line ----

  // nvcc links all its inputs in one group, so people are used to naming CUDA libraries anywhere. In
  // `libk.a main.o`, GNU ld has left libk.a behind when it learns that main.o needs run(). With `-u run`, it
  // knows from the start. On a line of gcc's, only an archive with CUDA code gets this help.
  void search_earlier_archives() {
    for (const Input& input : inputs_.sequence) {
      if (input.archive != nullptr && input.toolkit_library.empty()) demand_undefined_from(*input.archive);
    }
  }

  void demand_undefined_from(const Archive& archive) {
    for (const Archive::Entry& entry : archive.index()) {
      const Resolution::State state = resolution_[entry.symbol];
      if (!state.is_undefined() || state.user == nullptr) continue;
      // This test may read every member, so it waits until the archive has a symbol that is missing.
      const bool may_stand_anywhere = request_.rules.searches_earlier_archives ||
                                      archive.involvement() == Archive::Involvement::holds_cuda;
      if (!may_stand_anywhere) return;
      if (!resolved_.reader.default_libraries_define(entry.symbol)) demand_symbol(entry.symbol);
    }
  }

  // ---- --gpu-extern-c ----

  // Binds an undefined `run` to the host function `_Z3runv` of a CUDA object, and has that object taken.
  void bind_c_names() {
    for (MissingName& missing : find_near_matches(resolved_)) {
      std::erase_if(missing.near_matches, [](const NearMatch& match) {
        return match.kind != NearMatch::Kind::host_function || !match.definer->holds_cuda();
      });
      if (missing.is_fortran_spelling || missing.near_matches.empty()) continue;
      if (missing.near_matches.size() > 1) throw overloaded_error(missing);
      const NearMatch& match = missing.near_matches.front();
      new_.bindings.push_back({.name = missing.symbol, .target = match.symbol, .definer = match.definer});
      demand_symbol(match.symbol);
    }
  }

  Error overloaded_error(const MissingName& missing) const {
    std::vector<Strings> rows;
    for (const NearMatch& match : missing.near_matches) {
      rows.push_back({demangle(inputs_.name_of(match.symbol)), "in " + match.definer->origin.name()});
    }
    return Error(fmt::format("--gpu-extern-c cannot bind {}, because it is overloaded:\n{}",
                             inputs_.name_of(missing.symbol), table(rows)),
                 {"declare the one that you mean extern \"C\""});
  }

  // ---- Members that another stub would pull, which listed_members.hpp explains ----

  void demand_listed_members() {
    for (const ListedMember& listed : find_listed_members(resolved_)) {
      const DeviceLinkOnLine& link = listed.listed_by;
      std::string reason = "nvcc takes every member that has a module";
      if (link.object != nullptr) {
        reason = fmt::format("the device link in {} lists it", link.object->origin.name());
        if (link.position <= listed.position) new_.pulled_by_device_link[listed.wrapper] = link.object;
      }
      new_.first_needs.try_emplace(listed.member, Demands::FirstNeed{listed.position, std::move(reason)});
      demand_module(*listed.member);
    }
  }

  // Constructors run in the order in which the linker takes the members. A stub that comes before an archive
  // refers to every module, so those are taken in the order of the archive, and not in that of the calls
  // between them. nvcc puts its stub first. To get the same order, we demand the wrappers of such members
  // even though they are taken anyway.
  void keep_order_of_members() {
    const std::map<SymbolId, DeviceLinkOnLine> link_by_wrapper = find_listed_wrappers(resolved_);
    const bool has_stub_in_front = takes_every_module(request_);
    if (link_by_wrapper.empty() && !has_stub_in_front) return;

    for (const Taken& taken : resolution_.taken) {
      const Object& member = *taken.object;
      if (!taken.for_symbol || member.cuda.modules.empty() || !member.toolkit_library.empty()) continue;
      const SymbolId wrapper = wrapper_of(member);
      if (demanded_symbols_.contains(wrapper) || !is_first_member_with(wrapper, member)) continue;

      const auto listing = link_by_wrapper.find(wrapper);
      if (listing == link_by_wrapper.end()) {
        if (has_stub_in_front) demand_symbol(wrapper);
        continue;
      }
      const DeviceLinkOnLine& link = listing->second;
      if (link.position < first_position_of(inputs_.sequence[taken.position].archive)) {
        new_.pulled_by_device_link[wrapper] = link.object;
        demand_symbol(wrapper);
      }
    }
  }

  // An archive may be named more than once, and a -u takes effect where it is named first.
  std::size_t first_position_of(const Archive* archive) const {
    const auto first = std::ranges::find(inputs_.sequence, archive, &Input::archive);
    return static_cast<std::size_t>(first - inputs_.sequence.begin());
  }

  // ---- Members for device code, which device_needs.hpp explains ----

  // nvlink adds cudadevrt by itself. But in a link for Windows that runs on Linux, it would take the Linux
  // library, whose module has another id than that of cudadevrt.lib.
  void demand_device_runtime() {
    const auto library = std::ranges::find_if(inputs_.sequence, [](const Input& input) {
      return input.toolkit_library == "cudadevrt" && input.archive != nullptr;
    });
    if (library == inputs_.sequence.end()) return;
    const Object* user = user_of_device_runtime(resolution_);
    if (user == nullptr) return;

    const auto position = static_cast<std::size_t>(library - inputs_.sequence.begin());
    const std::string reason = fmt::format("{} calls the runtime on the device", user->origin.name());
    for (const Object* member : library->archive->members()) {
      if (member->cuda.modules.empty()) continue;
      new_.first_needs.try_emplace(&resolved_.reader.readable(*member), Demands::FirstNeed{position, reason});
      demand_symbol(wrapper_of(*member));
    }
  }

  void demand_members_for_device_code() {
    for (const DeviceNeed& need : find_device_needs(resolved_, so_far_)) {
      new_.first_needs.try_emplace(need.member, Demands::FirstNeed{need.position, need.reason});
      demand_module(*need.member);
    }
  }

  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const Request& request_;
  const Resolution& resolution_;
  const Demands& so_far_;
  std::unordered_set<SymbolId> demanded_symbols_;  // These have a -u, from this round or an earlier one.
  Demands new_;
};

}  // namespace

Demands demand_members(const ResolvedInputs& resolved, const Demands& so_far,
                       const std::optional<Resolution>& for_host) {
  return Demander(resolved, so_far).run(for_host);
}

}  // namespace gpu_ld
