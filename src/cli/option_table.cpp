#include "gpu_ld/cli/option_table.hpp"

#include <algorithm>
#include <array>

namespace gpu_ld {
namespace {

using enum Tool;
using enum ValueForm;
using enum Effect;

// The columns are the tool, the spellings with spaces between them, where the value stands, and the effect.
//
// Of all the spellings that fit a word, the longest wins, so the order of the rows does not decide that. A
// row with the effect `none` is there for one of two reasons. Either its value is the next word, which would
// be taken for an input, or a shorter spelling would fit it: -undef is not `-u ndef`.
// clang-format off
constexpr auto option_rows = std::to_array<OptionRow>({
    {gcc, "-o", either, output},
    {gcc, "--output", equals, output},
    {gcc, "-c --compile --precompile --analyze", flag, compile},
    {gcc, "-E --preprocess", flag, preprocess},
    {gcc, "-M --dependencies", flag, list_dependencies},
    {gcc, "-MM --user-dependencies", flag, list_user_dependencies},
    {gcc, "-S --assemble", flag, assemble},
    {gcc, "-fsyntax-only", flag, check_syntax},
    {gcc, "-### -dumpversion -dumpfullversion -dumpmachine -dumpspecs --help --target-help", flag, probe},
    {gcc, "-print- --print- --help=", joined, probe},
    {gcc, "--print-file-name --print-prog-name", equals, probe},
    {gcc, "--version", flag, version},
    {gcc, "-x", either, language},
    {gcc, "--language", equals, language},
    {gcc, "-B", either, target},
    {gcc, "-m -fcf-protection -specs= --gcc-install-dir=", joined, target},
    {gcc, "-m32 -mx32 -m16", flag, word_size_32},
    {gcc, "-stdlib=", joined, cxx_library},
    {gcc, "-std=", joined, standard},
    {gcc, "--std", equals, standard},
    {gcc, "-w", flag, no_warnings},
    {gcc, "-target --target --gcc-toolchain --specs --prefix", equals, target},
    {gcc, "-specs -meabi -mthread-model -ccc-gcc-name -ccc-install-dir", separate, target},
    {gcc, "--sysroot", equals, sysroot},
    {gcc, "-MD --write-dependencies", flag, write_dependencies},
    {gcc, "-MMD --write-user-dependencies", flag, write_user_dependencies},
    {gcc, "-MF", either, dependency_file},
    {gcc, "-MT", either, dependency_target},
    {gcc, "-MQ", either, quoted_dependency_target},
    {gcc, "-MP", flag, phony_dependencies},
    {gcc, "-save-temps --save-temps", joined, save_temps},
    {gcc, "-fdump- -fopt-info -time= -ftime-trace -Wa,-a", joined, side_file},
    {gcc, "-dumpdir -dumpbase -dumpbase-ext --dumpdir --dumpbase --dumpbase-ext", separate, side_file_name},
    {gcc, "--dump --output-pch -aux-info "
          "-serialize-diagnostics --serialize-diagnostics -dependency-file -dependency-dot -module-dependency-dir "
          "-gen-cdb-fragment-path", separate, side_file},
    {gcc, "-include", either, forced_include},
    {gcc, "--include", equals, forced_include},
    {gcc, "-imacros", either, forced_macros},
    {gcc, "--imacros", equals, forced_macros},
    {gcc, "-Wp,", joined, preprocessor_list},
    {gcc, "-Xpreprocessor", separate, preprocessor_word},
    {gcc, "-P -C -CC -dM -dD -dN -dI -dU -fdirectives-only --no-line-commands --comments --comments-in-macros",
     flag, preprocessed_form},
    {gcc, "-MG --print-missing-file-dependencies", flag, not_for_cuda},
    {gcc, "-MJ", either, side_file},
    {gcc, "-J", either, fortran_module_folder},
    {gcc, "--cuda- --offload- -fgpu- -fcuda- -nocuda", joined, clang_cuda},
    {gcc, "--cuda-path", joined, clang_cuda_path},
    {gcc, "-I -D -U -A -F -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot "
          "-imultilib -imultiarch -isystem-after -cxx-isystem -stdlib++-isystem -iwithsysroot -ivfsoverlay", either, none},
    {gcc, "--param --define-macro --undefine-macro --include-directory --include-directory-after "
          "--include-prefix --include-with-prefix --include-with-prefix-after --include-with-prefix-before "
          "--embed-directory --for-assembler --intrinsic-modules-path --assert", equals, none},
    {gcc, "-Xassembler -Xclang -mllvm -include-pch -Xcuda-ptxas -Xcuda-fatbinary "
          "-Xarch_host -Xarch_device -resource-dir -fintrinsic-modules-path -arch -Xanalyzer -Xclangas "
          "-Xopenmp-target -Xoffload-linker -mmlir -vfsoverlay -fmodules-user-build-path", separate, none},
    {gcc, "-wrapper", separate, wrapper},
    {gcc, "-flto --lto", flag, lto},
    {gcc, "-flto=", joined, lto},
    {gcc, "-fno-lto", flag, no_lto},
    {gcc, "-undef -emit-llvm", flag, none},
    {gcc, "-unwindlib= -object-file-name=", joined, none},
    {gcc, "-shared --shared", flag, shared},
    {gcc, "-r", flag, relocatable},
    {gcc, "-static --static", flag, static_link},
    {gcc, "-static-pie --static-pie", flag, static_pie},
    {gcc, "-pie --pie", flag, pie},
    {gcc, "-no-pie -nopie", flag, no_pie},
    {gcc, "-nostartfiles", flag, no_start_files},
    {gcc, "-nodefaultlibs", flag, no_default_libraries},
    {gcc, "-nostdlib --no-standard-libraries", flag, no_standard_library},
    {gcc, "-static-libstdc++", flag, static_libstdcxx},
    {gcc, "-fuse-ld= --ld-path=", joined, use_linker},
    {gcc, "-fopenacc", flag, openacc},
    {gcc, "-fopenmp", flag, openmp},
    {gcc, "-fopenmp=", joined, openmp},
    {gcc, "-fsanitize= --sanitize=", joined, sanitize},
    {gcc, "-fno-sanitize=", joined, no_sanitize},
    {gcc, "-foffload", joined, offload},
    {gcc, "-foffload=disable", flag, no_offload},
    {gcc, "-static-libgcc", flag, static_libgcc},
    {gcc, "-rdynamic -export-dynamic", flag, export_symbols},
    {gcc, "-s -shared-libgcc", flag, link_only},
    {gcc, "-z -h -Ttext -Tdata -Tbss", either, link_only},
    {gcc, "-rpath -R", separate, run_path},
    {gcc, "-Wl,", joined, linker_list},
    {gcc, "-Xlinker", separate, linker_word},
    {gcc, "--for-linker", equals, linker_word},
    {gcc, "-l", either, library},
    {gcc, "-L", either, library_folder},
    {gcc, "--library-directory", equals, library_folder},
    {gcc, "-T", either, script},
    {gcc, "-u", either, needed_symbol},
    {gcc, "--force-link", equals, needed_symbol},
    {gcc, "-e", either, entry},
    {gcc, "--entry", equals, entry},

    {ld, "o", either, output},
    {ld, "output", equals, output},
    {ld, "version help target-help", flag, probe},
    {ld, "shared Bshareable", flag, shared},
    {ld, "r i relocatable Ur", flag, relocatable},
    {ld, "l", either, library},
    {ld, "library", equals, library},
    {ld, "L", either, library_folder},
    {ld, "library-path", equals, library_folder},
    {ld, "T", either, script},
    {ld, "script dT default-script", equals, script},
    {ld, "u", either, needed_symbol},
    {ld, "undefined require-defined", equals, needed_symbol},
    {ld, "e", either, entry},
    {ld, "entry", equals, entry},
    {ld, "wrap", equals, wrap},
    {ld, "defsym", equals, define_symbol},
    {ld, "Bstatic dn non_shared static", flag, prefer_static},
    {ld, "Bdynamic dy call_shared", flag, prefer_shared},
    {ld, "whole-archive", flag, whole_archive},
    {ld, "no-whole-archive", flag, no_whole_archive},
    {ld, "as-needed", flag, as_needed},
    {ld, "no-as-needed", flag, no_as_needed},
    {ld, "push-state", flag, push_state},
    {ld, "pop-state", flag, pop_state},
    {ld, "start-group (", flag, begin_group},
    {ld, "end-group )", flag, end_group},
    {ld, "start-lib", flag, begin_lazy},
    {ld, "end-lib", flag, end_lazy},
    {ld, "b", separate, input_format},
    {ld, "format", equals, input_format},
    {ld, "fortran-common", flag, fortran_common},
    {ld, "no-fortran-common", flag, no_fortran_common},
    {ld, "sysroot", equals, sysroot},
    {ld, "rpath", equals, run_path},
    {ld, "R", either, run_path},
    {ld, "rpath-link", equals, rpath_link_folders},
    {ld, "soname", equals, soname},
    {ld, "E export-dynamic dynamic-list-data", flag, export_symbols},
    {ld, "dynamic-list export-dynamic-symbol export-dynamic-symbol-list", equals, export_symbols},
    {ld, "icf", equals, fold_code},
    {ld, "dependency-file", equals, dependency_file},
    {ld, "Map out-implib why-extract reproduce print-symbol-counts print-symbol-order opt-remarks-filename",
         equals, report_file},
    {ld, "h", separate, soname},
    {ld, "a A c C f F G I m O P y Y z", separate, none},
    {ld, "dynamic-linker version-script exclude-libs exclude-symbols init fini "
         "plugin plugin-opt just-symbols retain-symbols-file trace-symbol auxiliary filter "
         "audit depaudit hash-style oformat section-start sort-section mllvm "
         "Ttext Tdata Tbss Ttext-segment Trodata-segment Tldata-segment image-base unresolved-symbols "
         "orphan-handling symbol-ordering-file undefined-glob keep-unique subsystem stack heap architecture "
         "assert compress-debug-sections compress-sections ctf-share-types error-handling-script error-limit gpsize "
         "hash-size ignore-unresolved-symbol max-cache-size mri-script spare-dynamic-tags spare-program-headers "
         "task-link version-exports-section remap-inputs remap-inputs-file section-ordering-file thread-count "
         "call-graph-ordering-file icf-iterations incremental-base in-implib irpgo-profile load-pass-plugin "
         "thinlto-cache-policy warn-backrefs-exclude why-live rsp-quoting package-metadata", equals, none},
    {ld, "eh-frame-hdr enable-new-dtags emit-relocs undefined-version unique embedded-relocs "
         "enable-non-contiguous-regions error-unresolved-symbols execute-only ld-generated-unwind-info omagic", flag, none},
});
// clang-format on

// Returns the match if `word` is this spelling of the row, with its value where the row says. `next_word` is
// null at the end of the line.
std::optional<OptionMatch> match_spelling(const OptionRow& row, std::string_view spelling,
                                          std::string_view word, const std::string* next_word) {
  if (!word.starts_with(spelling)) return std::nullopt;
  const std::string_view rest = word.substr(spelling.size());

  const bool rest_is_value = row.form == joined || (row.form == either && !rest.empty());
  if (rest_is_value) return OptionMatch{.effect = row.effect, .value = std::string(rest)};
  if (row.form == equals && rest.starts_with('=')) {
    return OptionMatch{.effect = row.effect, .value = std::string(rest.substr(1))};
  }
  if (!rest.empty()) return std::nullopt;
  if (row.form == flag) return OptionMatch{.effect = row.effect};
  if (next_word == nullptr) return std::nullopt;
  return OptionMatch{.effect = row.effect, .value = *next_word, .length = 2};
}

// Calls `visit(row, spelling)` for each spelling of each of the tool's rows.
template <typename Function>
void for_each_spelling(Tool tool, Function visit) {
  for (const OptionRow& row : option_rows) {
    if (row.tool != tool) continue;
    std::size_t start = 0;
    while (start < row.spellings.size()) {
      const std::size_t end = std::min(row.spellings.find(' ', start), row.spellings.size());
      visit(row, row.spellings.substr(start, end - start));
      start = end + 1;
    }
  }
}

// GNU ld accepts any prefix of a long option that fits no other, such as --whole-arch. It rejects an
// ambiguous prefix itself, so the first row that fits will do here. Only options that bear on the choice of
// code are tried, because a prefix of one of the others may be a whole option: --trace is not --trace-symbol.
std::optional<OptionMatch> match_abbreviation(std::string_view word, const std::string* next_word) {
  const std::string_view prefix = word.substr(0, word.find('='));
  if (prefix.size() < 2) return std::nullopt;
  std::optional<OptionMatch> found;
  for_each_spelling(ld, [&](const OptionRow& row, std::string_view spelling) {
    if (found || row.effect == none || row.effect == report_file) return;
    if (spelling.starts_with(prefix)) found = match_spelling(row, prefix, word, next_word);
  });
  return found;
}

}  // namespace

std::optional<OptionMatch> match_option(Tool tool, std::span<const std::string> words) {
  std::string_view word = words.front();
  if (!word.starts_with('-')) return std::nullopt;
  const bool is_long_for_ld = tool == ld && word.starts_with("--");
  if (tool == ld) word.remove_prefix(is_long_for_ld ? 2 : 1);
  const std::string* next_word = words.size() > 1 ? &words[1] : nullptr;

  std::optional<OptionMatch> best;
  // After two dashes, ld takes no option of one letter.
  std::size_t length_to_beat = is_long_for_ld ? 1 : 0;
  for_each_spelling(tool, [&](const OptionRow& row, std::string_view spelling) {
    if (spelling.size() <= length_to_beat) return;
    if (auto match = match_spelling(row, spelling, word, next_word)) {
      best = std::move(match);
      length_to_beat = spelling.size();
    }
  });
  if (!best && is_long_for_ld) return match_abbreviation(word, next_word);
  return best;
}

}  // namespace gpu_ld
