#include "gpu_ld/compile/dependency_rule.hpp"

namespace gpu_ld {
namespace {

constexpr std::string_view target_placeholder = "gpu_ld_target";

std::string escaped_for_make(std::string name) {
  name = replace_all(std::move(name), "$", "$$");
  name = replace_all(std::move(name), " ", "\\ ");
  return replace_all(std::move(name), "#", "\\#");
}

}  // namespace

void read_dependency_flag(const Argument& argument, DependencyRule& rule) {
  switch (argument.effect) {
    case Effect::write_dependencies:
      rule.is_side_file = true;
      rule.has_system_headers = true;
      break;
    case Effect::write_user_dependencies:
      rule.is_side_file = true;
      rule.has_system_headers = false;
      break;
    case Effect::list_dependencies: rule.has_system_headers = true; break;
    case Effect::list_user_dependencies: rule.has_system_headers = false; break;
    case Effect::dependency_file: rule.file = argument.value; break;
    case Effect::dependency_target: rule.targets.push_back(argument.value); break;
    case Effect::quoted_dependency_target:
      // An empty -MQ comes from `-Wp,-MD,FILE`, where gcc's preprocessor does not know the output's name.
      rule.target_is_output = false;
      if (!argument.value.empty()) rule.targets.push_back(escaped_for_make(argument.value));
      break;
    case Effect::phony_dependencies: rule.has_phony_targets = true; break;
    default: break;
  }
}

bool only_lists_dependencies(const Request& request) {
  return request.has(Effect::list_dependencies) || request.has(Effect::list_user_dependencies);
}

Strings nvcc_flags_for_rule(const DependencyRule& rule) {
  Strings flags = {"-MT", std::string(target_placeholder)};
  if (rule.has_phony_targets) flags.emplace_back("-MP");
  return flags;
}

std::vector<StandIn> edits_of_rule(const DependencyRule& rule, std::span<const StandIn> stand_ins,
                                   const std::string& usual_target) {
  const std::string target = rule.targets.empty() ? escaped_for_make(usual_target) : join(rule.targets, " ");
  std::vector<StandIn> edits;
  edits.push_back({.temporary = fmt::format("{} :", target_placeholder), .name = target + ":"});
  for (const StandIn& stand_in : stand_ins) {
    // A file that stands for none of the user's is left out, and so is the empty rule that -MP gives it.
    if (stand_in.name.empty()) edits.push_back({.temporary = stand_in.temporary + ":", .name = ""});
    edits.push_back({.temporary = stand_in.temporary, .name = escaped_for_make(stand_in.name)});
  }
  return edits;
}

}  // namespace gpu_ld
