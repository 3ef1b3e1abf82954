// The options of gcc and ld that matter to us: those that bear on which code is linked, and those
// whose separate value would otherwise be taken for an input. All others pass through unread.
//
// To act on one more, give it a row in the table and an `Effect`. Later stages ask the request for that
// effect, and never look at a spelling.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpu_ld {

enum class Tool { gcc, ld };

// What an option does. Where tools share a meaning they share the effect.
enum class Effect {
  none,  // A compiler flag, or anything that we need not understand.
  input,
  output,

  // What is being asked for.
  compile,
  preprocess,
  list_dependencies,
  list_user_dependencies,
  assemble,
  check_syntax,
  probe,
  version,

  // Compiling.
  language,
  target,  // Chooses the target or the toolchain, so our questions and the stub need it too.
  word_size_32,
  cxx_library,
  standard,
  no_warnings,
  side_file,  // Writes a file that a private compile must not touch.
  side_file_name,
  write_dependencies,
  write_user_dependencies,
  dependency_file,
  dependency_target,
  quoted_dependency_target,
  phony_dependencies,
  forced_include,
  forced_macros,
  preprocessor_list,
  preprocessor_word,
  preprocessed_form,  // Shapes what -E prints, and means nothing to a compile.

  not_for_cuda,  // Has a meaning that nvcc cannot give to a source.
  fortran_module_folder,
  clang_cuda,  // Shows that the user has chosen clang's own CUDA support.
  clang_cuda_path,
  wrapper,
  lto,
  no_lto,

  // The kind of link.
  shared,
  relocatable,
  static_link,
  static_pie,
  pie,
  no_pie,
  no_start_files,
  no_default_libraries,
  no_standard_library,
  static_libstdcxx,
  static_libgcc,
  use_linker,
  openacc,
  openmp,
  sanitize,
  no_sanitize,
  offload,
  no_offload,
  link_only,  // Means nothing to a compile.

  // Inputs of a link, and the state that they are read in.
  linker_list,
  linker_word,
  library,
  library_folder,
  script,
  needed_symbol,
  entry,
  wrap,
  define_symbol,
  prefer_static,
  prefer_shared,
  whole_archive,
  no_whole_archive,
  as_needed,
  no_as_needed,
  push_state,
  pop_state,
  begin_group,
  end_group,
  begin_lazy,
  end_lazy,
  input_format,
  fortran_common,
  no_fortran_common,
  sysroot,
  run_path,
  needed_folders,
  soname,
  export_symbols,
  fold_code,
  report_file,  // A map or the like, which a trial link must not touch.
};

// Where the value stands.
enum class Form {
  flag,      // -c
  separate,  // -Xlinker VALUE
  joined,    // -Wl,VALUE
  either,    // -oVALUE or -o VALUE
  equals,    // --output=VALUE or --output VALUE
};

struct Spec {
  Tool tool;
  std::string_view name;  // For ld, without dashes: it takes one or two.
  Form form;
  Effect effect;
};

struct Match {
  const Spec* spec = nullptr;
  std::string value;
  std::size_t length = 1;  // In words.
};

// The option at the start of `words`. Nothing if it is not in the table, or lacks its value.
std::optional<Match> match_option(Tool tool, std::span<const std::string> words);

}  // namespace gpu_ld
