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

// What an option does. Options of gcc and of ld that mean the same have the same effect. To see which options
// have an effect, search the table for its name.
enum class Effect {
  none,   // The option is a flag for the compiler, or one that we need not understand.
  input,  // The word is a file, and no option.
  output,

  // These ask for something else than a link.
  compile,
  preprocess,
  list_dependencies,
  list_user_dependencies,
  assemble,
  check_syntax,
  probe,  // The option asks the tool a question, as -dumpversion does.
  version,

  // These are about compiling.
  language,
  target,  // The option chooses the target or the toolchain, so our own runs of the compiler need it too.
  word_size_32,
  cxx_library,
  standard,
  no_warnings,
  side_file,       // The option writes a file beside the output, which our trials must leave alone.
  save_temps,      // -save-temps writes side files too; see `Argument::writes_side_file`.
  side_file_name,  // The option says what such files are called, as -dumpdir does.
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
  preprocessed_form,  // The option shapes what -E prints, and means nothing to a compile.

  not_for_cuda,  // The option has a meaning that nvcc cannot give to a source.
  fortran_module_folder,
  clang_cuda,  // The option shows that the user has chosen clang's own CUDA support.
  clang_cuda_path,
  wrapper,
  lto,
  no_lto,

  // These choose the kind of link, and the libraries that the compiler adds.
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
  link_only,  // The option means nothing to a compile, and we need not understand it further.

  // These name the inputs of a link, or say how the linker treats them.
  linker_list,  // The option holds words for the linker with commas between them, as -Wl, does.
  linker_word,  // The option holds one word for the linker, as -Xlinker does.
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
  rpath_link_folders,
  soname,
  export_symbols,
  fold_code,
  report_file,  // The option writes a map or the like, which a trial link must leave alone.
};

// Where the value of an option stands.
enum class ValueForm {
  flag,      // -c
  separate,  // -Xlinker VALUE
  joined,    // -Wl,VALUE
  either,    // -oVALUE or -o VALUE
  equals,    // --output=VALUE or --output VALUE
};

// One row of the table.
struct OptionRow {
  Tool tool;
  // The spellings have spaces between them. Those of ld lack their dashes, since ld takes one or two.
  std::string_view spellings;
  ValueForm form;
  Effect effect;
};

// An option as it was found on a line.
struct OptionMatch {
  Effect effect = Effect::none;
  std::string value = {};
  std::size_t length = 1;  // The option and its value take up this many words.
};

// Returns the option at the start of `words`, or nothing if it is not in the table or lacks its value.
std::optional<OptionMatch> match_option(Tool tool, std::span<const std::string> words);

}  // namespace gpu_ld
