#include "gpu_ld/compile/nvcc_host.hpp"

#include <array>

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

struct Flags {
  std::string host;
  Strings others;
};

Flags flags_in(const char* name) {
  const Strings words = nvcc::flags_in(name);
  Flags flags;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto match = nvcc::match(std::span(words).subspan(i));
    if (match && match->option->use == nvcc::Use::host_compiler) {
      flags.host = match->value;
      i += match->words.size() - 1;
    } else {
      flags.others.push_back(words[i]);
    }
  }
  return flags;
}

// For CMake and nvcc these variables may well name gpu-ld, and then they say nothing to us.
std::optional<NvccHost> from_variables(const Strings& target_flags) {
  std::vector<std::pair<std::string, std::string>> choices = {{"NVCC_CCBIN", variable("NVCC_CCBIN")}};
  for (const char* name : nvcc::flag_variables) choices.emplace_back(name, flags_in(name).host);
  const Strings for_cmake = command_in_variable("CUDAHOSTCXX");
  choices.emplace_back("CUDAHOSTCXX", for_cmake.empty() ? "" : for_cmake.front());
  for (const auto& [name, value] : choices) {
    const std::string compiler = compiler_named_by(value);
    if (value.empty() || leads_back_to_us(compiler)) continue;
    if (!first_on_path(compiler))
      throw Error(fmt::format("cannot find {}, which {} names as nvcc's host compiler", compiler, name));
    return NvccHost{find_host({}, compiler, target_flags), fmt::format("{} names it", name)};
  }
  return std::nullopt;
}

bool waives_the_check(const Request& request) {
  Strings flags;
  for (const nvcc::Match& match :
       request.nvcc_options ? request.nvcc_options->for_compiling : std::vector<nvcc::Match>{})
    append(flags, match.words);
  for (const char* name : nvcc::flag_variables) flags.push_back(variable(name));
  for (const Argument& argument : request.arguments) append(flags, argument.words);
  return contains_any(join(flags, " "), {"-allow-unsupported-compiler", "__NV_NO_HOST_COMPILER_CHECK"});
}

// g++, g++-12 and x86_64-conda-linux-gnu-g++, but not clang++.
Strings installed_compilers() {
  Strings paths;
  for (const std::string& folder : folders_in_variable("PATH")) {
    for (const char* pattern : {"g++", "g++-[0-9]*", "g++[0-9]*", "*-g++", "*-g++-[0-9]*"})
      append(paths, glob_in(absolute_path(folder), pattern));
  }
  std::erase_if(paths,
                [](const std::string& path) { return !is_executable(path) || leads_back_to_us(path); });
  return paths;
}

// Vendors differ: x86_64-linux-gnu is x86_64-conda-linux-gnu.
bool is_same_system(const std::string& machine, const std::string& other) {
  const Strings a = split(machine, "-\n"), b = split(other, "-\n");
  return !a.empty() && !b.empty() && a.front() == b.front() && is_one_of("linux", a) == is_one_of("linux", b);
}

std::optional<Host> newest_accepted(const Context& context, const Toolkit& toolkit) {
  std::optional<Host> newest;
  unsigned version = 0;
  for (const std::string& path : installed_compilers()) {
    const Host host = find_host({}, path, context.host.target_flags);
    const Probes about(context.request, host, context.workspace, context.answers);
    if (about.host_version() <= version || !is_same_system(about.machine(), context.probes.machine()) ||
        !about.host_is_accepted_by(toolkit))
      continue;
    newest = host;
    version = about.host_version();
  }
  return newest;
}

}  // namespace

NvccHost choose_nvcc_host(const Context& context, const Request& for_source, const Toolkit& toolkit) {
  const std::string& named = for_source.options.host;
  if (named != context.request.options.host && !leads_back_to_us(named)) {
    return {find_host({}, named, context.host.target_flags), "-ccbin behind -wrapper names it"};
  }
  if (!context.request.options.host.empty()) return {context.host, "--gpu-host or -ccbin names it"};
  if (auto chosen = from_variables(context.host.target_flags)) return std::move(*chosen);
  if (waives_the_check(for_source) || context.probes.host_is_accepted_by(toolkit))
    return {context.host, "it is the host compiler"};
  const std::string refusal = fmt::format("CUDA {} does not accept {} {}", toolkit.version.name(),
                                          file_name_of(context.host.name), context.probes.host_version());
  if (auto other = newest_accepted(context, toolkit))
    return {std::move(*other), refusal + ", and this is the newest g++ that it does"};
  return {context.host, refusal + " for C++, nor any g++ on PATH", false};
}

void hide_choice_of_host(Command& nvcc) {
  for (const char* name : nvcc::flag_variables) {
    if (const Flags flags = flags_in(name); !flags.host.empty()) nvcc.set[name] = join(flags.others, " ");
  }
}

}  // namespace gpu_ld
