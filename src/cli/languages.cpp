#include "gpu_ld/cli/languages.hpp"

#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld {
namespace {

Language language_of_suffix(std::string_view suffix) {
  if (is_one_of(suffix, {".c", ".i"})) return Language::c;
  if (is_one_of(suffix, {".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii", ".cppm"})) {
    return Language::cxx;
  }
  if (is_one_of(suffix, {".f", ".for", ".ftn", ".fii", ".fpp", ".f90", ".f95", ".f03", ".f08", ".F", ".FOR",
                         ".FTN", ".FPP", ".F90", ".F95", ".F03", ".F08"})) {
    return Language::fortran;
  }
  if (is_one_of(suffix, {".s", ".S", ".sx"})) return Language::assembler;
  if (suffix == ".cu") return Language::cuda;
  if (is_one_of(suffix, {".h", ".hh", ".H", ".hp", ".hxx", ".hpp", ".HPP", ".h++", ".tcc"})) {
    return Language::header;
  }
  if (is_one_of(suffix, {".m", ".mi", ".mm", ".M", ".mii", ".ll"})) return Language::other;
  return Language::none;
}

// `name` is a value of -x, such as "c++" or "assembler-with-cpp".
Language language_named(std::string_view name) {
  if (name.ends_with("-header")) return Language::header;
  if (is_one_of(name, {"c", "cpp-output"})) return Language::c;
  if (is_one_of(name, {"cu", "cuda"})) return Language::cuda;
  if (name.starts_with("c++")) return Language::cxx;
  if (starts_with_any(name, {"f77", "f95"})) return Language::fortran;
  if (name.starts_with("assembler")) return Language::assembler;
  return Language::other;
}

}  // namespace

Language language_of(std::string_view file, std::string_view explicit_language) {
  if (is_cuda_named_as_c(file) && is_one_of(explicit_language, {"", "c"})) return Language::cuda;
  if (!explicit_language.empty()) return language_named(explicit_language);
  if (file == "-") return Language::c;
  return language_of_suffix(suffix_of(file));
}

bool is_cuda_named_as_c(std::string_view file) { return file.ends_with(".cu.c"); }

}  // namespace gpu_ld
