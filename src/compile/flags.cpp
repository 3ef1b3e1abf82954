#include "gpu_ld/compile/flags.hpp"

#include "gpu_ld/compile/device_meaning.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

bool is_warning_for_c_alone(std::string_view flag) {
  if (!flag.starts_with("-W")) return false;
  return flag == "-Wimplicit" ||
         contains_any(flag, {"-prototypes", "implicit-int", "implicit-function", "old-style-de",
                             "declaration-after", "nested-externs", "bad-function-cast", "pointer-sign",
                             "incompatible-pointer", "int-conversion", "jump-misses", "c++-compat",
                             "discarded-qualifiers", "missing-parameter-type", "pointer-to-int"});
}

// A rule that serves C and CUDA passes CFLAGS, which may hold a standard or warnings that are for C alone. A
// C++ standard goes to nvcc instead. And the code that nvcc generates does not pass -pedantic.
bool is_kept_from_nvccs_host(std::string_view flag) {
  const bool names_standard = starts_with_any(flag, {"-std=", "--std"}) || flag == "-ansi";
  const bool is_pedantic = starts_with_any(flag, {"-pedantic", "-Wpedantic"});
  return names_standard || is_pedantic || is_warning_for_c_alone(flag);
}

// gcc has second names for the C++ standards, such as the "1z" of c++1z. This returns nvcc's name, "17".
std::string nvccs_name_of_standard(const std::string& name) {
  for (const auto& [second_name, year] :
       {std::pair{"98", "03"}, {"0x", "11"}, {"1y", "14"}, {"1z", "17"}, {"2a", "20"}, {"2b", "23"}}) {
    if (name == second_name) return year;
  }
  if (!parse_number(name)) throw Error(fmt::format("nvcc does not know the standard c++{}", name));
  return name;
}

// Puts an argument that shapes the host compiler's work into its list, or drops it.
void sort_flag_for_host(const Argument& argument, const Request& request, CudaFlags& flags) {
  if (argument.effect == Effect::forced_include) {
    flags.forced_includes.push_back(is_file(argument.value) ? absolute_path(argument.value) : argument.value);
  } else if (argument.effect == Effect::side_file_name) {
    append(flags.side_file_names, argument.words);
  } else if (argument.effect == Effect::preprocessed_form && request.has(Effect::preprocess)) {
    append(flags.for_preprocessed_text, argument.words);
  } else if (argument.effect != Effect::lto) {
    // -flto goes to the device alone. On the host it would hide the module from every later tool.
    const bool is_fit = argument.is_compiler_flag() && !is_kept_from_nvccs_host(argument.words.front());
    if (is_fit || argument.writes_side_file()) append(flags.for_host, argument.words);
  }
}

}  // namespace

Strings include_folders(const std::vector<Argument>& arguments) {
  Strings folders;
  for (const Argument& argument : with_preprocessor_options_unpacked(arguments)) {
    if (argument.words.empty()) continue;
    if (starts_with_any(argument.words.front(), {"-I", "-iquote", "-isystem", "-idirafter"}))
      append_unique(folders, argument.value);
  }
  return folders;
}

CudaFlags flags_for_cuda(const Request& request, const std::string& source) {
  CudaFlags flags;
  std::string standard;  // This is "17" for -std=gnu++17.
  for (const Argument& argument : with_preprocessor_options_unpacked(request.arguments)) {
    read_dependency_flag(argument, flags.rule);
    if (argument.words.empty()) continue;
    if (argument.effect == Effect::standard && contains(argument.value, "++"))
      standard = text_after(argument.value, "++", "");
    if (argument.effect == Effect::no_warnings) flags.for_nvcc.emplace_back("-w");
    if (is_one_of(argument.effect, {Effect::not_for_cuda, Effect::word_size_32}))
      flags.refusals.push_back(refusal_of_flag(argument.words.front(), source));
    sort_flag_for_host(argument, request, flags);
  }
  if (!standard.empty()) flags.for_nvcc.push_back("-std=c++" + nvccs_name_of_standard(standard));

  const DeviceMeaning meaning = meaning_for_device(request, source);
  append(flags.for_nvcc, meaning.for_nvcc);
  append(flags.refusals, meaning.refusals);

  if (request.mode == Mode::link && request.link.output_kind == OutputKind::shared_library)
    flags.for_host.emplace_back("-fPIC");
  // -S is left to the host compiler, whose assembly holds the device code too.
  if (request.has(Effect::assemble)) flags.for_host.emplace_back("-S");
  return flags;
}

}  // namespace gpu_ld
