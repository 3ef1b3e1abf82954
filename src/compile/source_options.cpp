#include "gpu_ld/compile/source_options.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/compile/flags.hpp"
#include "gpu_ld/compile/nvcc_options.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

bool is_about_relocation(const nvcc::Option& option) {
  using enum nvcc::Use;
  return is_one_of(option.use, {rdc, compile_module, compile_whole, extensible});
}

// Whether the two set the same thing, so that only one can hold. Options that take a list, such as -D and
// -diag-suppress, never do, because their values add up.
bool is_same_setting(const Pragma& pragma, const nvcc::Match& other) {
  if (pragma.names_architectures()) return nvcc::names_architectures(other);
  if (is_about_relocation(*pragma.match.option)) return is_about_relocation(*other.option);
  return pragma.match.option == other.option && other.option->takes != nvcc::Takes::list;
}

bool line_names_gpu_arch(const Request& request) {
  if (request.options.architectures_are_from_variable) return false;
  return std::ranges::any_of(request.options.given, [](const GivenOption& option) {
    return option.text.starts_with("--gpu-arch=");
  });
}

// Merges nvcc's `options` into the request. Returns the arguments that they give the host compiler, which the
// caller must place.
std::vector<Argument> apply_nvcc_options(Request& request, const std::vector<nvcc::Match>& options) {
  if (options.empty()) return {};
  NvccReader reader;
  for (const nvcc::Match& match : options) reader.add(match);
  const NvccLine line = std::move(reader).finish();

  if (!request.nvcc_options) request.nvcc_options.emplace();
  NvccSettings& settings = *request.nvcc_options;
  append(settings.for_compiling, line.settings.for_compiling);
  if (!line.settings.is_relocatable) settings.is_relocatable = false;
  if (line.settings.device_lto) settings.device_lto = true;
  if (read_device_link_flags(line.options.device_link_arguments).has_debug_info)
    request.device_link_flags.has_debug_info = true;
  if (!line.options.host.empty()) request.options.host = line.options.host;
  if (!line.settings.architecture_flags.empty() && !line_names_gpu_arch(request)) {
    settings.architecture_flags = line.settings.architecture_flags;
    settings.codes = line.settings.codes;
    settings.names_lto_code = line.settings.names_lto_code;
    request.options.architectures = line.options.architectures;
  }
  return line.arguments.for_host;
}

void apply_pragmas(Request& request, const std::vector<Pragma>& pragmas) {
  // Of two flags gcc takes the later, so those of the pragmas go before the line's.
  const std::vector<Argument> for_host = apply_nvcc_options(request, nvcc_options_of(pragmas));
  request.arguments.insert(request.arguments.begin(), for_host.begin(), for_host.end());

  const Strings architectures = gpu_arch_values_of(pragmas);
  if (!architectures.empty()) request.options.architectures = architectures;
}

bool is_replaced_by_pragma(const nvcc::Match& option, const std::vector<Pragma>& pragmas) {
  return std::ranges::any_of(pragmas, [&](const Pragma& pragma) { return is_same_setting(pragma, option); });
}

bool request_names_architectures(const Request& request) {
  if (!request.options.architectures.empty()) return true;
  return request.nvcc_options && !request.nvcc_options->architecture_flags.empty();
}

// Returns what the variables of nvcc and CMake add to the compile of a source, for --explain.
std::vector<GivenOption> given_by_variables(const SourceOptions& options) {
  std::vector<GivenOption> given;
  for (const char* name : nvcc::flag_variables) {
    const Strings words = without_replaced(nvcc::flags_in(name), options.pragmas);
    if (!words.empty()) given.push_back({.text = join(words, " "), .origin = name});
  }
  const Strings from_cmake = architectures_in_cmakes_variable();
  if (!from_cmake.empty() && !request_names_architectures(options.request))
    given.push_back({.text = "--gpu-arch=" + join(from_cmake, ","), .origin = "CUDAARCHS"});
  return given;
}

}  // namespace

std::vector<Pragma> pragmas_in_force(std::vector<Pragma> pragmas, const Request& request,
                                     const std::vector<nvcc::Match>& line) {
  std::erase_if(pragmas, [&](const Pragma& pragma) {
    if (pragma.names_architectures() && line_names_gpu_arch(request)) return true;
    return std::ranges::any_of(line,
                               [&](const nvcc::Match& other) { return is_same_setting(pragma, other); });
  });
  return pragmas;
}

Strings without_replaced(const Strings& words, const std::vector<Pragma>& pragmas) {
  Strings kept;
  for (const NvccArgument& argument : nvcc_arguments_in(words)) {
    if (argument.match && is_replaced_by_pragma(*argument.match, pragmas)) continue;
    append(kept, argument.words);
  }
  return kept;
}

void hide_replaced_variables(Command& nvcc, const std::vector<Pragma>& pragmas) {
  for (const char* name : nvcc::flag_variables) {
    // `hide_choice_of_host` may have changed the variable for this command already.
    const std::string value = nvcc.set.contains(name) ? nvcc.set[name] : variable(name);
    const Strings words = nvcc::split_flags(value);
    const Strings kept = without_replaced(words, pragmas);
    if (kept != words) nvcc.set[name] = join(kept, " ");
  }
}

SourceOptions options_of_source(const Request& request, const std::string& source) {
  SourceOptions options{.request = request};
  append(options.request.arguments, apply_nvcc_options(options.request, request.for_cuda_sources));
  for (const nvcc::Match& match : request.for_cuda_sources) {
    options.given.push_back({.text = join(match.words, " "), .origin = "-wrapper"});
  }

  // Collect the line's options of nvcc's, which override pragmas. Some of gcc's flags stand for such options,
  // as -ffp-contract=off does for --fmad=false.
  std::vector<nvcc::Match> line = nvcc::matches_in(flags_for_cuda(options.request, source).for_nvcc);
  append(line, request.for_cuda_sources);
  if (request.nvcc_options) append(line, request.nvcc_options->all);

  const std::vector<Pragma> pragmas = read_pragmas(options.request, source);
  options.has_pragmas = !pragmas.empty();
  options.pragmas = pragmas_in_force(pragmas, options.request, line);
  apply_pragmas(options.request, options.pragmas);
  for (const Pragma& pragma : options.pragmas) options.given.push_back(pragma.as_given());
  append(options.given, given_by_variables(options));
  return options;
}

}  // namespace gpu_ld
