// The rule for make that -M, -MD and their kin ask for, such as `k.o: k.cu k.h`.
//
// nvcc writes the rule, but it knows only temporary names for some files, and its shell could misread the
// target. So it gets a placeholder for the target, and we edit its text into what gcc would have written.
#pragma once

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/job/job.hpp"

namespace gpu_ld {

// What gcc's flags say of the rule.
struct DependencyRule {
  bool is_side_file = false;       // -MD and -MMD write it while they compile.
  bool has_system_headers = true;  // -MM and -MMD leave those out.
  bool has_phony_targets = false;  // -MP sets this.
  std::string file = {};           // -MF sets this.
  Strings targets = {};            // -MT and -MQ add these, in make's spelling.
  // Without `targets`, this says whether the target is the output. If not, it is the source's name with `.o`.
  bool target_is_output = true;
};

// Notes what `argument` says of the rule, if anything.
void read_dependency_flag(const Argument& argument, DependencyRule& rule);

// Whether the line has -M or -MM, which make the rule and nothing else.
bool only_lists_dependencies(const Request& request);

// nvcc's options for the form of the rule. They do not ask for one.
Strings nvcc_flags_for_rule(const DependencyRule& rule);

// The replacements that turn nvcc's text into gcc's. `stand_ins` are the temporary files that the compile
// reads, and `usual_target` serves if the user has named no target.
std::vector<StandIn> edits_of_rule(const DependencyRule& rule, std::span<const StandIn> stand_ins,
                                   const std::string& usual_target);

}  // namespace gpu_ld
