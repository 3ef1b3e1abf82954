#include "gpu_ld/compile/architecture_flags.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/toolchain/architecture_requests.hpp"

namespace gpu_ld {

// CMake's false values leave the choice to the compiler.
Strings architectures_in_cmakes_variable() {
  const std::string value = variable("CUDAARCHS");
  if (is_one_of(lower_case(value), {"off", "false", "no", "n", "0"})) return {};
  return split(value, ",; ");
}

Strings architectures_to_compile(const Request& request, const Toolkit& toolkit) {
  Strings names = request.options.architectures;
  if (names.empty()) names = architectures_in_cmakes_variable();
  return names.empty() ? names_of(installed_architectures(toolkit)) : names;
}

Strings architecture_flags(const Request& request, const Toolkit& toolkit, bool makes_module,
                           Answers& answers) {
  const auto is_from_nvcc_flag = [&](const std::string& name) {
    return is_one_of(name, request.nvcc_options->codes);
  };
  const bool wants_lto = request.nvcc_options && request.nvcc_options->device_lto;
  // gcc's flag keeps the machine code too, for any link that cannot use the other.
  const bool adds_lto = request.lto_wish() == Effect::lto && !wants_lto && makes_module &&
                        !request.device_link_flags.has_debug_info;
  if (request.nvcc_options && !request.nvcc_options->architecture_flags.empty() &&
      std::ranges::all_of(request.options.architectures, is_from_nvcc_flag)) {
    Strings flags = request.nvcc_options->architecture_flags;
    if (wants_lto && !request.nvcc_options->names_lto_code) flags.emplace_back("-dlto");
    return flags;
  }

  Strings names = architectures_to_compile(request, toolkit);
  if (names.empty() && adds_lto) names = {default_architecture(toolkit, answers).name()};
  if (names.size() == 1 && means_all(names.front()) && !wants_lto && !adds_lto)
    return {"-arch=" + names.front()};
  if (std::ranges::any_of(names, means_all))
    names = expand_all(names, supported_architectures(toolkit, answers));

  Strings flags;
  for (const auto& wanted : parse_architectures(names, &toolkit)) {
    const Architecture architecture = wanted.architecture;
    Strings codes;
    if (wanted.lto || wanted.machine_code)
      codes.push_back(architecture.name(wanted.lto || wants_lto ? "lto_" : "sm_"));
    if (wanted.machine_code && adds_lto) codes.push_back(architecture.name("lto_"));
    if (wanted.ptx) codes.push_back(architecture.name("compute_"));
    append_unique(flags,
                  fmt::format("-gencode=arch={},code=[{}]", architecture.name("compute_"), join(codes, ",")));
  }
  if (flags.empty() && wants_lto) flags.emplace_back("-dlto");
  return flags;
}

}  // namespace gpu_ld
