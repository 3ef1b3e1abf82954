#include "gpu_ld/compile/source_options.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/compile/flags.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

bool is_about_relocation(const nvcc::Option& option) {
  using enum nvcc::Use;
  return is_one_of(option.use, {rdc, compile_module, compile_whole, extensible});
}

// Whether only one of the two can hold. The values of a list, as of -D or -diag-suppress, add up.
bool is_same_setting(const Pragma& pragma, const nvcc::Match& other) {
  if (pragma.names_architectures()) return nvcc::names_architectures(other);
  if (is_about_relocation(*pragma.match.option)) return is_about_relocation(*other.option);
  return pragma.match.option == other.option && other.option->takes != nvcc::Takes::list;
}

bool line_names_gpu_arch(const Request& request) {
  const auto is_it = [](const GivenOption& option) { return option.text.starts_with("--gpu-arch="); };
  return !request.options.architectures_are_from_variable &&
         std::ranges::any_of(request.options.given, is_it);
}

// Adds what nvcc's `options` set, and returns what they mean for the host compiler.
std::vector<Argument> apply_nvcc_options(Request& request, const std::vector<nvcc::Match>& options) {
  if (options.empty()) return {};
  NvccReader reader;
  for (const nvcc::Match& match : options) reader.add(match);
  const NvccLine line = std::move(reader).finish();

  NvccSettings& settings = request.nvcc_options ? *request.nvcc_options : request.nvcc_options.emplace();
  append(settings.for_compiling, line.settings.for_compiling);
  settings.is_relocatable &= line.settings.is_relocatable;
  settings.device_lto |= line.settings.device_lto;
  request.device_link_flags.has_debug_info |=
      read_device_link_flags(line.options.device_link_arguments).has_debug_info;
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
  std::vector<nvcc::Match> for_nvcc;
  Strings architectures;
  for (const Pragma& pragma : pragmas) {
    if (pragma.match.option != nullptr) {
      for_nvcc.push_back(pragma.match);
    } else {
      append(architectures, split(pragma.match.value, ",;"));
    }
  }
  // Of two flags gcc takes the later, so these go before the line's.
  const std::vector<Argument> for_host = apply_nvcc_options(request, for_nvcc);
  request.arguments.insert(request.arguments.begin(), for_host.begin(), for_host.end());
  if (!architectures.empty()) request.options.architectures = architectures;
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
  for (std::span<const std::string> rest = words; !rest.empty();) {
    const auto match = nvcc::match(rest);
    const std::span<const std::string> option = rest.first(match ? match->words.size() : 1);
    const auto replaces_it = [&](const Pragma& pragma) { return match && is_same_setting(pragma, *match); };
    if (std::ranges::none_of(pragmas, replaces_it)) kept.insert(kept.end(), option.begin(), option.end());
    rest = rest.subspan(option.size());
  }
  return kept;
}

void hide_replaced_variables(Command& nvcc, const std::vector<Pragma>& pragmas) {
  for (const char* name : nvcc::flag_variables) {
    const Strings words = nvcc::split_flags(nvcc.set.contains(name) ? nvcc.set[name] : variable(name));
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

  // Some of gcc's flags stand for options of nvcc's, as -ffp-contract=off does.
  std::vector<nvcc::Match> line = nvcc::matches_in(flags_for_cuda(options.request, source).for_nvcc);
  append(line, request.for_cuda_sources);
  if (request.nvcc_options) append(line, request.nvcc_options->all);
  const std::vector<Pragma> pragmas = read_pragmas(options.request, source);
  options.has_pragmas = !pragmas.empty();
  options.pragmas = pragmas_in_force(pragmas, options.request, line);
  apply_pragmas(options.request, options.pragmas);
  for (const Pragma& pragma : options.pragmas) options.given.push_back(pragma.as_given());
  for (const char* name : nvcc::flag_variables) {
    const Strings words = without_replaced(nvcc::flags_in(name), options.pragmas);
    if (!words.empty()) options.given.push_back({.text = join(words, " "), .origin = name});
  }
  const bool names_architectures =
      !options.request.options.architectures.empty() ||
      (options.request.nvcc_options && !options.request.nvcc_options->architecture_flags.empty());
  if (const Strings names = architectures_in_cmakes_variable(); !names_architectures && !names.empty()) {
    options.given.push_back({.text = "--gpu-arch=" + join(names, ","), .origin = "CUDAARCHS"});
  }
  return options;
}

}  // namespace gpu_ld
