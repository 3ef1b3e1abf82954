#include "gpu_ld/device/targets.hpp"

#include <array>
#include <map>

namespace gpu_ld {
namespace {

// These GPUs run the code for sm_100 and for sm_120. They exist even for a toolkit that does not list them.
constexpr std::array<unsigned, 2> gpus_beyond_toolkit = {103, 121};

bool has_suffix(Architecture architecture) { return architecture.suffix != '\0'; }

// Returns the form of an architecture that has all the features of that GPU, and so takes any code for it.
Architecture with_every_feature(unsigned number) { return {.number = number, .suffix = 'a'}; }

// Returns the first of `architectures` that has this number, whatever its suffix.
std::optional<Architecture> find_by_number(const Architectures& architectures, unsigned number) {
  const auto found = std::ranges::find(architectures, number, &Architecture::number);
  if (found == architectures.end()) return std::nullopt;
  return *found;
}

// Returns the architectures that a module's author had in mind. PTX counts only if there is no other code.
// Beside other code it is there for GPUs yet to come, which the driver will compile it for.
Architectures built_for(const fatbin::Fatbin& code) {
  Architectures found = code.architectures(fatbin::Kind::cubin);
  append(found, code.architectures(fatbin::Kind::lto));
  if (found.empty()) return code.architectures(fatbin::Kind::ptx);
  return found;
}

std::string gencode_flag_for(Architecture target) {
  return fmt::format("-gencode arch={},code={}", target.name("compute_"), target.name());
}

// Makes one choice of targets. A target is *possible* if the toolkit supports it and every module serves it.
class TargetChooser {
 public:
  TargetChooser(std::span<const TargetModule> modules, const ToolkitArchitectures& supported)
      : modules_(modules), supported_(supported) {
    for (const TargetModule& module : modules) {
      append(of_all_modules_, built_for(*module.code));
      if (module.is_outside_archive) append(of_objects_, built_for(*module.code));
    }
    of_all_modules_ = sorted_unique(of_all_modules_);
    of_objects_ = sorted_unique(of_objects_);
  }

  void add_requested(const Architectures& requested) {
    for (const Architecture target : requested) {
      if (!is_supported(target)) throw unsupported_error(fmt::format("{} was asked for", target.name()));
      const std::optional<Architecture> form = possible_form_of(target);
      if (!form) throw impossible_request_error(target);
      targets_.chosen.push_back(*form);
    }
    targets_.reason = "as asked";
  }

  // The candidates are what the objects were built for, or the archive members if no object has a module. If
  // none of those is possible, any module's architecture may do: main.o with sm_75 and compute_75, and a
  // member with only sm_90, are linked for sm_90.
  void add_inferred() {
    const bool has_objects = !of_objects_.empty();
    const Architectures& candidates = has_objects ? of_objects_ : of_all_modules_;
    add_those_possible(candidates);
    targets_.reason =
        has_objects ? "what the objects were built for" : "what the archive members were built for";
    if (targets_.chosen.empty()) {
      add_those_possible(of_all_modules_);
      targets_.reason = "the only ones that every module can serve";
    }
    if (targets_.chosen.empty()) throw no_target_error();

    for (const Architecture candidate : candidates) {
      if (is_provided_for(candidate)) continue;
      targets_.dropped.push_back({.architecture = candidate, .reason = why_impossible(candidate)});
      if (has_objects) warn_of_loss(candidate);
    }
  }

  // `why_unwanted` is the reason to give for an architecture that a module has and that was no candidate.
  Targets finish(const std::string& why_unwanted) && {
    remove_redundant_targets();
    for (const Architecture built : of_all_modules_) {
      if (is_one_of(built, targets_.chosen) || is_dropped(built)) continue;
      std::string reason = why_unwanted;
      if (const auto other_form = find_by_number(targets_.chosen, built.number))
        reason = other_form->name() + " takes its place";
      targets_.dropped.push_back({.architecture = built, .reason = std::move(reason)});
    }
    return std::move(targets_);
  }

 private:
  // ---- What is possible ----

  bool is_supported(Architecture target) const { return is_one_of(target.number, supported_.numbers); }

  // nvlink passes over machine code for an architecture that its toolkit no longer supports, even for a later
  // target of the same family. Under CUDA 13, sm_70 code does not serve sm_75.
  bool serves(const TargetModule& module, Architecture target) const {
    for (const fatbin::Entry& entry : module.code->entries) {
      const bool is_passed_over = entry.kind == fatbin::Kind::cubin && !is_supported(entry.architecture);
      if (entry.serves(target) && !is_passed_over) return true;
    }
    return false;
  }

  // A file with several modules is named once.
  Strings files_without_code_for(Architecture target) const {
    Strings names;
    for (const TargetModule& module : modules_) {
      const bool is_just_named = !names.empty() && names.back() == module.name;
      if (!serves(module, target) && !is_just_named) names.push_back(module.name);
    }
    return names;
  }

  bool is_possible(Architecture target) const {
    return is_supported(target) && files_without_code_for(target).empty();
  }

  // Returns the target itself if that is possible. Otherwise a form with a suffix may stand in for one
  // without: where a module has only sm_90a, a link for sm_90a is the way to serve sm_90.
  std::optional<Architecture> possible_form_of(Architecture target) const {
    if (is_possible(target)) return target;
    if (has_suffix(target)) return std::nullopt;
    for (const char suffix : {'f', 'a'}) {
      const Architecture form{.number = target.number, .suffix = suffix};
      if (is_one_of(form, of_all_modules_) && is_possible(form)) return form;
    }
    return std::nullopt;
  }

  void add_those_possible(const Architectures& candidates) {
    for (const Architecture candidate : candidates) {
      if (const auto form = possible_form_of(candidate)) targets_.chosen.push_back(*form);
    }
  }

  // ---- When one form of an architecture can replace another ----

  // Whether `others` include another form of `target`, and together run on every GPU that it would. So sm_90a
  // replaces sm_90. But sm_120a does not replace sm_120, whose code also runs on sm_121.
  bool is_replaced_by(Architecture target, const Architectures& others) const {
    if (!find_by_number(others, target.number)) return false;
    std::vector<unsigned> gpus(gpus_beyond_toolkit.begin(), gpus_beyond_toolkit.end());
    append(gpus, supported_.numbers);
    for (const unsigned gpu : gpus) {
      const auto runs_there = [&](Architecture code) {
        return machine_code_serves(code, with_every_feature(gpu));
      };
      if (runs_there(target) && std::ranges::none_of(others, runs_there)) return false;
    }
    return true;
  }

  // Whether the chosen targets give the user what building for `candidate` was meant to give.
  bool is_provided_for(Architecture candidate) const {
    if (has_suffix(candidate)) return find_by_number(targets_.chosen, candidate.number).has_value();
    return is_replaced_by(candidate, targets_.chosen);
  }

  // Sorts the targets, and removes each one without a suffix that the others replace.
  void remove_redundant_targets() {
    const Architectures all = sorted_unique(targets_.chosen);
    targets_.chosen.clear();
    for (const Architecture target : all) {
      Architectures others = all;
      std::erase(others, target);
      if (has_suffix(target) || !is_replaced_by(target, others)) targets_.chosen.push_back(target);
    }
  }

  bool is_dropped(Architecture architecture) const {
    return std::ranges::find(targets_.dropped, architecture, &DroppedArchitecture::architecture) !=
           targets_.dropped.end();
  }

  // ---- Messages ----

  std::string why_impossible(Architecture target) const {
    if (!is_supported(target)) return fmt::format("{} does not support it", supported_.toolkit_name);
    const Strings names = files_without_code_for(target);
    return fmt::format("{} {} no code for it", listing(names, 3), names.size() == 1 ? "has" : "have");
  }

  // Some object outside an archive must have been built for `target`.
  void warn_of_loss(Architecture target) {
    const auto object = std::ranges::find_if(modules_, [&](const TargetModule& module) {
      return module.is_outside_archive && is_one_of(target, built_for(*module.code));
    });
    std::string cure = "to keep it, link with a toolkit that supports it (--gpu-toolkit=DIR)";
    if (is_supported(target))
      cure = fmt::format("to keep it, compile every module with {}", gencode_flag_for(target));
    targets_.findings.push_back({fmt::format("{} was built for {}, but the output will not be: {}",
                                             object->name, target.name(), why_impossible(target)),
                                 {cure}});
  }

  // Returns a table of the modules and their code. Where many have the same code, it counts the rest.
  std::string table_of_modules() const {
    constexpr std::size_t most_alike = 8;
    std::vector<Strings> rows;
    std::map<std::string, std::size_t> counts;
    for (const TargetModule& module : modules_) {
      const std::string code = join(module.code->entry_names(), " ");
      counts[code] += 1;
      if (counts[code] <= most_alike) rows.push_back({module.name, code});
    }
    for (const auto& [code, count] : counts) {
      if (count > most_alike) rows.push_back({fmt::format("({} more)", count - most_alike), code});
    }
    return table(rows);
  }

  Error impossible_request_error(Architecture target) const {
    const char* which = files_without_code_for(target).size() == 1 ? "that module" : "those modules";
    return Error(
        fmt::format("{} was asked for, but {}:\n{}", target.name(), why_impossible(target),
                    table_of_modules()),
        {fmt::format("compile {} for it too (nvcc {}), or ask for an architecture that every module has",
                     which, gencode_flag_for(target))});
  }

  // `subject` is a clause such as "sm_70 was asked for" or "a.o was built for sm_70".
  Error unsupported_error(const std::string& subject, const Strings& more_cures = {}) const {
    Architectures known;
    for (const unsigned number : supported_.numbers) known.push_back({number});
    Strings notes = {fmt::format("it supports {}", join(names_of(known), " ")),
                     "compile for one of those, or name a toolkit that supports it with --gpu-toolkit=DIR"};
    append(notes, more_cures);
    return Error(fmt::format("{}, which {} does not support", subject, supported_.toolkit_name), notes);
  }

  // The toolkit is at fault if it can use nothing of some module, or supports nothing that any was built for.
  // Otherwise the modules disagree with each other.
  Error no_target_error() const {
    for (const TargetModule& module : modules_) {
      const auto is_served = [&](unsigned number) { return serves(module, with_every_feature(number)); };
      if (std::ranges::none_of(supported_.numbers, is_served)) {
        return unsupported_error(
            fmt::format("{} was built for {}", module.name, listing(module.code->entry_names())));
      }
    }
    if (std::ranges::none_of(of_all_modules_, [&](Architecture built) { return is_supported(built); })) {
      // Every module then has PTX or LTO code. Which GPU to compile that for is not ours to guess.
      const TargetModule& first = modules_.front();
      return unsupported_error(
          fmt::format("{} was built for {}", first.name, listing(names_of(built_for(*first.code)))),
          {fmt::format("or have it recompiled at link time for your GPU, as in --gpu-arch=sm_{}",
                       supported_.numbers.front())});
    }
    return Error("no GPU architecture is common to all the CUDA modules:\n" + table_of_modules(),
                 {"compile them all for the same one, such as with nvcc -arch=sm_90"});
  }

  std::span<const TargetModule> modules_;
  const ToolkitArchitectures& supported_;
  Architectures of_all_modules_;  // Some module was built for each of these.
  Architectures of_objects_;      // Some module outside an archive was built for each of these.
  Targets targets_;
};

}  // namespace

Targets choose_targets(std::span<const TargetModule> modules, const Architectures& requested,
                       const ToolkitArchitectures& supported, InferTargets infer) {
  TargetChooser chooser(modules, supported);
  if (!requested.empty()) {
    chooser.add_requested(requested);
    if (infer == InferTargets::if_none_requested) return std::move(chooser).finish("it was not asked for");
  }
  chooser.add_inferred();
  return std::move(chooser).finish("only libraries were built for it");
}

}  // namespace gpu_ld
