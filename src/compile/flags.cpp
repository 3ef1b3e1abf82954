#include "gpu_ld/compile/flags.hpp"

#include <map>
#include "gpu_ld/compile/device_meaning.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// CFLAGS hold options that are for C alone, and the code that nvcc generates is not pedantic.
bool is_unfit_for_cuda(std::string_view flag) {
  if (starts_with_any(flag, {"-std=", "--std", "-pedantic", "-Wpedantic"}) || flag == "-ansi") return true;
  if (!flag.starts_with("-W")) return false;
  return contains_any(flag, {"-prototypes", "implicit-int", "implicit-function", "old-style-de",
                             "declaration-after", "nested-externs", "bad-function-cast", "pointer-sign",
                             "incompatible-pointer", "int-conversion", "jump-misses", "c++-compat",
                             "discarded-qualifiers", "missing-parameter-type", "pointer-to-int"}) ||
         flag == "-Wimplicit";
}

std::string standard_year(const std::string& name) {
  for (const auto& [draft, year] :
       {std::pair{"98", "03"}, {"0x", "11"}, {"1y", "14"}, {"1z", "17"}, {"2a", "20"}, {"2b", "23"}}) {
    if (name == draft) return year;
  }
  if (!parse_number(name)) throw Error(fmt::format("nvcc does not know the standard c++{}", name));
  return name;
}

void read_dependency_flag(const Argument& argument, CudaFlags::Dependencies& rule) {
  using enum Effect;
  switch (argument.effect) {
    case write_dependencies:
    case write_user_dependencies: rule.is_wanted = true; [[fallthrough]];
    case list_dependencies:
    case list_user_dependencies:
      rule.has_system_headers = is_one_of(argument.effect, {write_dependencies, list_dependencies});
      break;
    case dependency_file: rule.file = argument.value; break;
    case dependency_target: rule.targets.push_back(argument.value); break;
    case quoted_dependency_target:
      rule.names_output = false;
      if (!argument.value.empty()) rule.targets.push_back(escaped_for_make(argument.value));
      break;
    case phony_dependencies: rule.has_phony_targets = true; break;
    default: break;
  }
}

}  // namespace

std::string escaped_for_make(const std::string& name) {
  return replace_all(replace_all(replace_all(name, "$", "$$"), " ", "\\ "), "#", "\\#");
}

Strings include_folders(const std::vector<Argument>& arguments) {
  Strings folders;
  for (const Argument& argument : with_preprocessor_options_opened(arguments)) {
    const bool names_one =
        !argument.words.empty() &&
        starts_with_any(argument.words.front(), {"-I", "-iquote", "-isystem", "-idirafter"});
    if (names_one) append_unique(folders, argument.value);
  }
  return folders;
}

CudaFlags flags_for_cuda(const Request& request, const std::string& source) {
  using enum Effect;
  CudaFlags flags;

  std::string year;
  for (const Argument& argument : with_preprocessor_options_opened(request.arguments)) {
    read_dependency_flag(argument, flags.dependencies);
    if (argument.words.empty()) continue;
    const std::string& name = argument.words.front();
    if (argument.effect == standard && contains(argument.value, "++"))
      year = text_after(argument.value, "++", "");
    if (argument.effect == no_warnings) flags.for_nvcc.emplace_back("-w");

    if (is_one_of(argument.effect, {not_for_cuda, word_size_32}))
      flags.refusals.push_back(refusal_of_flag(name, source));
    if (argument.effect == forced_include) {
      flags.includes.push_back(is_file(argument.value) ? absolute_path(argument.value) : argument.value);
    } else if (argument.effect == side_file_name) {
      append(flags.side_file_names, argument.words);
    } else if (argument.effect == preprocessed_form && request.has(preprocess)) {
      append(flags.for_preprocessed_text, argument.words);
    } else if (argument.effect == lto) {
      continue;  // It is for the device. On the host it would hide the module from every later tool.
    } else if ((argument.is_compiler_flag() && !is_unfit_for_cuda(name)) || argument.effect == side_file) {
      append(flags.for_host, argument.words);
    }
  }
  if (!year.empty()) flags.for_nvcc.push_back("-std=c++" + standard_year(year));
  const DeviceMeaning meaning = meaning_for_device(request, source);
  append(flags.for_nvcc, meaning.for_nvcc);
  append(flags.refusals, meaning.refusals);
  if (request.mode == Mode::link && request.link.output_kind == OutputKind::shared_library)
    flags.for_host.emplace_back("-fPIC");
  // The host's assembly holds the device code too.
  if (request.has(assemble)) flags.for_host.emplace_back("-S");
  return flags;
}

}  // namespace gpu_ld
