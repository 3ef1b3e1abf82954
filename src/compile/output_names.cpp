#include "gpu_ld/compile/output_names.hpp"

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

bool can_lend_its_name(const std::string& output) { return !output.empty() && !output.starts_with("/dev/"); }

}  // namespace

std::string usual_object_name(const std::string& source) { return with_suffix(file_name_of(source), ".o"); }

std::optional<std::string> destination_of_compile(const Request& request, const std::string& source,
                                                  const DependencyRule& rule) {
  if (request.mode == Mode::link || request.has(Effect::check_syntax)) return std::nullopt;
  constexpr const char* standard_output = "";
  const std::string& output = request.link.output;
  const bool is_rule = only_lists_dependencies(request);
  if (is_rule && !rule.file.empty()) return rule.file;
  if (output == "-") return standard_output;
  if (!output.empty()) return output;
  if (is_rule || request.has(Effect::preprocess)) return standard_output;
  return with_suffix(file_name_of(source), request.has(Effect::assemble) ? ".s" : ".o");
}

std::string side_file_stem(const Request& request, const std::string& source,
                           const std::optional<std::string>& destination) {
  std::string stem = with_suffix(file_name_of(source), "");
  if (request.mode != Mode::link) {
    if (destination && can_lend_its_name(*destination)) return with_suffix(*destination, "");
    return stem;
  }

  std::string output = request.value_of(Effect::output);
  if (!can_lend_its_name(output)) return "a-" + stem;
  if (file_name_of(output) == "a.out") return with_suffix(output, "") + "-" + stem;
  const bool is_named_after_only_input = file_name_of(output) == stem && request.link.items.size() == 1;
  if (is_named_after_only_input) return output;
  return output + "-" + stem;
}

}  // namespace gpu_ld
