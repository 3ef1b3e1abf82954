// Modules that disagree: about a variable, a function's type, a compiler option or the toolkit. A host linker
// would let most of these through. nvlink names at most two of the files, and not what each of them says.
#include <array>

#include "gpu_ld/report/nvlink_errors.hpp"

namespace gpu_ld {
namespace {

using device_code::Variable;

// Groups the files by the value that each has for something, such as an option or a declaration.
class FilesByValue {
 public:
  void add(const std::string& value, const std::string& file) { append_unique(files_[value], file); }
  std::size_t size() const { return files_.size(); }

  // Returns a text such as "-ftz=false in c.o; -ftz=true in a.o and b.o".
  std::string text() const {
    Strings parts;
    for (const auto& [value, files] : files_)
      parts.push_back(fmt::format("{} in {}", value, listing(files, 3)));
    return join(parts, "; ");
  }

 private:
  std::map<std::string, Strings> files_;
};

std::string declaration_of(const Variable& variable) {
  // These are in the order of `device_code::Space`.
  constexpr std::array keywords = {"__device__", "__managed__", "__constant__", "__shared__"};
  return fmt::format("{}{}{}", variable.is_defined ? "" : "extern ",
                     keywords.at(static_cast<std::size_t>(variable.space)),
                     variable.size == 0 ? "" : " of " + count_of(variable.size, "byte"));
}

Message variable_message(std::string_view symbol, const std::string& declarations) {
  return {
      fmt::format("the device variable {} is not the same everywhere: {}", demangle(symbol), declarations),
      {"declare it in one header that all these files include, with the type and the memory space of its "
       "definition, and compile them again with the same macros"}};
}

Message variables_differ(const Link& link, const Strings& blanks) {
  const std::string& symbol = blanks[0];
  const std::string& later_file = blanks[1];
  const std::string& first_file = blanks[2];
  FilesByValue values;
  for (const SelectedModule& module : link.selection.modules) {
    for (const Variable& variable : variables_of(module)) {
      if (variable.name == symbol) values.add(declaration_of(variable), module.name());
    }
  }
  if (values.size() > 1) return variable_message(symbol, values.text());
  // The modules do not show the difference, so nvlink's two files are all that we know.
  return variable_message(symbol, fmt::format("see {} and {}", first_file, later_file));
}

Message sizes_differ_under_lto(const Link& /*link*/, const Strings& blanks) {
  const std::string& symbol = blanks[0];
  const std::string& one_file = blanks[1];
  const std::string& one_size = blanks[2];
  const std::string& other_file = blanks[3];
  const std::string& other_size = blanks[4];
  return variable_message(
      symbol, fmt::format("{} bytes in {}; {} bytes in {}", other_size, other_file, one_size, one_file));
}

// Lists the files that call a function without defining it, as "a.o and b.o".
std::string callers_of(const Link& link, std::string_view symbol) {
  Strings names;
  for (const SelectedModule& module : link.selection.modules) {
    if (module.device_symbols().undefined.contains(symbol)) append_unique(names, module.name());
  }
  return names.empty() ? "another file" : listing(names, 3);
}

Message prototypes_differ(const Link& link, const Strings& blanks) {
  const std::string& function = blanks[0];
  const bool is_mangled = function.starts_with("_Z");
  return {fmt::format("the device function {} has another type in {}", name_and_files(link, function),
                      callers_of(link, function)),
          {is_mangled ? "the return types differ, or a struct that it takes or returns has two layouts"
                      : "the parameters or the return types differ, which an extern \"C\" name does not show",
           "declare it and its types in one header that all these files include, and compile them again with "
           "the same macros"}};
}

Message kernel_or_function(const Link& link, const Strings& blanks) {
  const std::string& function = blanks[0];
  FilesByValue values;
  for (const SelectedModule& module : link.selection.modules) {
    const device_code::Symbols& symbols = module.device_symbols();
    if (symbols.defined.contains(function)) {
      values.add(symbols.kernels.contains(function) ? "defined __global__" : "defined __device__",
                 module.name());
    } else if (symbols.undefined.contains(function)) {
      values.add("declared", module.name());
    }
  }
  return {
      fmt::format("{} is a kernel in one file and a __device__ function in another: {}", demangle(function),
                  values.text()),
      {"make every declaration agree with the definition; a kernel is launched with <<<...>>>, not called"}};
}

Message copies_differ(const Link& link, const Strings& blanks) {
  const std::string& function = blanks[0];
  return {
      fmt::format("the copies of {} were compiled from different definitions",
                  name_and_files(link, function)),
      {"a template or inline function must be the same in every file, and so must the types that it takes",
       "compile these files again with the same headers and macros, or rename one of two types that share a "
       "name"}};
}

Message cta_groups_differ(const Link& link, const Strings& blanks) {
  const std::string& function = blanks[0];
  return {fmt::format("{} reaches tcgen05 instructions of both .cta_group::1 and .cta_group::2",
                      name_and_files(link, function)),
          {fmt::format("use one of the two in it and in all that it calls; look in {}",
                       listing(names_of(modules_reached_from(link, function))))}};
}

// LTO code records `-prec_div=1` for nvcc's `-prec-div=true`, and `-maxreg 32` for `-maxrregcount=32`. This
// finds `option` in such a record, and returns it with its value as the user would have typed it.
std::string as_nvcc_option(const std::string& option, std::string_view recorded) {
  const bool is_count = option == "-maxrregcount";
  const std::string start = is_count ? "-maxreg " : "-" + replace_all(option.substr(1), "-", "_") + "=";
  const std::string_view value = text_after(recorded, start, " ");
  if (value.empty()) return "no " + option;
  if (is_count) return fmt::format("{}={}", option, value);
  return fmt::format("{}={}", option, value != "0");
}

Message lto_options_differ(const Link& link, const Strings& blanks) {
  const std::string option = "-" + blanks[0];
  FilesByValue values;
  for (const SelectedModule& module : link.selection.modules) {
    if (!module.module->code.has(fatbin::Kind::lto)) continue;
    const std::string_view recorded =
        reading(module.name(), [&] { return device_code::lto_options(module.module->code); });
    values.add(as_nvcc_option(option, recorded), module.name());
  }
  Message message{
      fmt::format("device LTO compiles all modules as one, but they differ in {}{}", option,
                  values.size() > 1 ? ": " + values.text() : ""),
      {"compile them with the same value, or compile the odd ones without -dlto and lto_ targets"}};
  if (is_one_of(option, {"-ftz", "-prec-div", "-prec-sqrt", "-fmad"})) {
    message.notes.emplace_back("--use_fast_math sets this option too");
  }
  return message;
}

Message old_modules_with_large_parameters(const Link& link, const Strings& /*blanks*/) {
  Strings old;
  for (const Build& build : link.choice.builds) {
    if (build.version < CudaVersion{12, 1} && !build.object->cuda.modules.empty()) {
      old.push_back(build.object->origin.name());
    }
  }
  const std::string files = old.empty() ? "a module" : listing(old);
  return {
      fmt::format("a kernel takes more than 4 KiB of parameters, which rules out {} from before CUDA 12.1",
                  files),
      {"compile that again with this toolkit, or pass the kernel a pointer to its data"}};
}

// The file that nvlink names is merely the first that differs from those before it, so all are listed.
Message releases_differ(const Link& link, std::string_view feature) {
  FilesByValue values;
  for (const Build& build : link.choice.builds) {
    values.add("CUDA " + build.version.name(), build.object->origin.name());
  }
  return {fmt::format("code with {} cannot be linked across these releases: {}", feature, values.text()),
          {"compile all the modules with the toolkit that links them"}};
}

Message tensor_core_releases_differ(const Link& link, const Strings& /*blanks*/) {
  return releases_differ(link, "tcgen05 instructions");
}

Message sanitizer_releases_differ(const Link& link, const Strings& /*blanks*/) {
  return releases_differ(link, "a sanitizer's checks");
}

constexpr auto mismatches = std::to_array<NvlinkError>({
    {"Size doesn't match for '{}' in '{}', first specified in '{}'", variables_differ},
    {"Memory space doesn't match for '{}' in '{}', first specified in '{}'", variables_differ},
    {"Managed attribute doesn't match for '{}' in '{}', first specified in '{}'", variables_differ},
    {"Size does not match for {} in {} with size {} specified in {} with size {}.", sizes_differ_under_lto},
    {"Prototype doesn't match for '{}'", prototypes_differ},
    {"Function '{}' not declared __global__ in all source files", kernel_or_function},
    {"Duplicate weak parameter bank for '{}'", copies_differ},
    {"Function '{}' uses single CTA", cta_groups_differ},
    {"Cicc option values for '-{}' do not match", lto_options_differ},
    {"with parameter size higher than 4k bytes", old_modules_with_large_parameters},
    {"Objects using tcgen05 in 12.x cannot be linked", tensor_core_releases_differ},
    {"Cannot link sanitized object", sanitizer_releases_differ},
});

}  // namespace

std::span<const NvlinkError> nvlink_errors_for_mismatches() { return mismatches; }

}  // namespace gpu_ld
