#include "gpu_ld/compile/nvcc_host.hpp"

#include "gpu_ld/compile/nvcc_options.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// The words of a variable such as NVCC_APPEND_FLAGS.
struct VariableFlags {
  std::string ccbin;  // This is the value of the last -ccbin.
  Strings others;
};

VariableFlags read_flag_variable(const char* name) {
  const Strings words = nvcc::flags_in(name);
  VariableFlags flags;
  for (std::span<const std::string> rest = words; !rest.empty();) {
    const auto match = nvcc::match(rest);
    if (match && match->option->use == nvcc::Use::host_compiler) {
      flags.ccbin = match->value;
      rest = rest.subspan(match->words.size());
    } else {
      flags.others.push_back(rest.front());
      rest = rest.subspan(1);
    }
  }
  return flags;
}

std::optional<NvccHost> host_named_by_variables(const Strings& target_flags) {
  // Each pair is a variable and the compiler that it names. The first that names one wins.
  std::vector<std::pair<std::string, std::string>> choices = {{"NVCC_CCBIN", variable("NVCC_CCBIN")}};
  for (const char* name : nvcc::flag_variables) choices.emplace_back(name, read_flag_variable(name).ccbin);
  const Strings for_cmake = command_in_variable("CUDAHOSTCXX");
  if (!for_cmake.empty()) choices.emplace_back("CUDAHOSTCXX", for_cmake.front());

  for (const auto& [name, value] : choices) {
    if (value.empty()) continue;
    const std::string compiler = compiler_named_by(value);
    // The user may have named gpu-ld there for CMake or nvcc. That tells us nothing of the compiler to use.
    if (leads_back_to_us(compiler)) continue;
    if (!first_on_path(compiler))
      throw Error(fmt::format("cannot find {}, which {} names as nvcc's host compiler", compiler, name));
    return NvccHost{.host = find_host({}, compiler, target_flags),
                    .reason = fmt::format("{} names it", name)};
  }
  return std::nullopt;
}

// The toolkit's header skips its check of the host compiler if this macro is defined. No grammar has a type
// for a definition, which may also stand inside -Xcompiler or -Wp, so the words are searched for its name.
bool mentions_macro_against_check(const Strings& words) {
  return std::ranges::any_of(
      words, [](const std::string& word) { return contains(word, "__NV_NO_HOST_COMPILER_CHECK"); });
}

bool turn_host_check_off(std::span<const nvcc::Match> options) {
  if (includes_nvcc_option(options, "--allow-unsupported-compiler")) return true;
  return std::ranges::any_of(
      options, [](const nvcc::Match& match) { return mentions_macro_against_check(match.words); });
}

// Whether the user has told nvcc to take any host compiler, on the line or in nvcc's variables.
bool host_check_is_off(const Request& request) {
  if (turn_host_check_off(nvcc_options_for_compiling(request))) return true;
  for (const char* name : nvcc::flag_variables) {
    if (turn_host_check_off(nvcc::matches_in(nvcc::flags_in(name)))) return true;
  }
  return std::ranges::any_of(request.arguments, [](const Argument& argument) {
    return mentions_macro_against_check(argument.words);
  });
}

// This finds g++, g++-12 and x86_64-conda-linux-gnu-g++, but not clang++.
Strings gnu_compilers_on_path() {
  Strings paths;
  for (const std::string& folder : folders_in_variable("PATH")) {
    for (const char* pattern : {"g++", "g++-[0-9]*", "g++[0-9]*", "*-g++", "*-g++-[0-9]*"})
      append(paths, glob_in(absolute_path(folder), pattern));
  }
  std::erase_if(paths,
                [](const std::string& path) { return !is_executable(path) || leads_back_to_us(path); });
  return paths;
}

// Compares two target triples by their processor, and by whether they are for Linux. The vendor does not
// matter: x86_64-linux-gnu is the same system as x86_64-conda-linux-gnu.
bool is_same_system(const std::string& triple, const std::string& other_triple) {
  const Strings parts = split(triple, "-\n");
  const Strings other_parts = split(other_triple, "-\n");
  if (parts.empty() || other_parts.empty()) return false;
  return parts.front() == other_parts.front() && is_one_of("linux", parts) == is_one_of("linux", other_parts);
}

std::optional<Host> newest_accepted_compiler(const Context& context, const Toolkit& toolkit) {
  std::optional<Host> newest;
  unsigned newest_version = 0;
  for (const std::string& path : gnu_compilers_on_path()) {
    const Host candidate = find_host({}, path, context.host.target_flags);
    const Probes probes(context.request, candidate, context.workspace, context.answers);
    if (probes.host_version() <= newest_version) continue;
    if (!is_same_system(probes.machine(), context.probes.machine())) continue;
    if (!probes.host_is_accepted_by(toolkit)) continue;
    newest = candidate;
    newest_version = probes.host_version();
  }
  return newest;
}

}  // namespace

NvccHost choose_nvcc_host(const Context& context, const Request& for_source, const Toolkit& toolkit) {
  // The two requests name different compilers only if there is a -ccbin behind -wrapper.
  const std::string& named_for_source = for_source.options.host;
  const std::string& named_for_line = context.request.options.host;
  if (named_for_source != named_for_line && !leads_back_to_us(named_for_source)) {
    return {.host = find_host({}, named_for_source, context.host.target_flags),
            .reason = "-ccbin behind -wrapper names it"};
  }
  if (!named_for_line.empty()) return {.host = context.host, .reason = "--gpu-host or -ccbin names it"};
  if (auto named = host_named_by_variables(context.host.target_flags)) return std::move(*named);

  if (host_check_is_off(for_source) || context.probes.host_is_accepted_by(toolkit))
    return {.host = context.host, .reason = "it is the host compiler"};

  const std::string refusal = fmt::format("CUDA {} does not accept {} {}", toolkit.version.name(),
                                          file_name_of(context.host.name), context.probes.host_version());
  if (auto other = newest_accepted_compiler(context, toolkit))
    return {.host = std::move(*other), .reason = refusal + ", and this is the newest g++ that it does"};
  return {.host = context.host, .reason = refusal + " for C++, nor any g++ on PATH", .is_accepted = false};
}

void hide_choice_of_host(Command& nvcc) {
  for (const char* name : nvcc::flag_variables) {
    const VariableFlags flags = read_flag_variable(name);
    if (!flags.ccbin.empty()) nvcc.set[name] = join(flags.others, " ");
  }
}

}  // namespace gpu_ld
