#include "gpu_ld/cli/nvcc_table.hpp"

#include <array>

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld::nvcc {
namespace {

using enum Takes;
using enum Use;
using enum GccAccepts;

// The columns are the fields of `Option`, and a row may leave out the last three:
//
//     long name   short name   what follows   our use   names gcc accepts   gcc's spelling   its effect
//     "--std"     "-std"       value          host      both                "-std="          Effect::standard
//
// One test compares the table with `nvcc --help`, and another tries each row against nvcc. Both read the rows
// from this file's text, so keep their form.
// clang-format off
constexpr auto table = std::to_array<Option>({
    // What to make.
    {"--compile", "-c", nothing, host, both, "-c", Effect::compile},
    {"--device-c", "-dc", nothing, compile_module},
    {"--device-w", "-dw", nothing, compile_whole},
    {"--device-link", "-dlink", nothing, device_link_only},
    {"--link", "-link", nothing, ignored, short_name},
    {"--no-device-link", "-nodlink", nothing, no_device_link},
    {"--shared", "-shared", nothing, host, both, "-shared", Effect::shared},
    {"--relocatable-link", "-r", nothing, host, short_name, "-r", Effect::relocatable},
    {"--host-relocatable-link", "-r", nothing, host, short_name, "-r", Effect::relocatable},
    {"--preprocess", "-E", nothing, host, both, "-E", Effect::preprocess},
    {"--cuda", "-cuda", nothing, nvcc_alone},
    {"--cubin", "-cubin", nothing, nvcc_alone},
    {"--fatbin", "-fatbin", nothing, nvcc_alone},
    {"--ptx", "-ptx", nothing, nvcc_alone},
    {"--optix-ir", "-optix-ir", nothing, nvcc_alone},
    {"--ltoir", "-ltoir", nothing, nvcc_alone},
    {"--tilebc", "-tilebc", nothing, nvcc_alone},
    {"--tilecubin", "-tilecubin", nothing, nvcc_alone},
    {"--tilefatbin", "-tilefatbin", nothing, nvcc_alone},
    {"--compile-as-tools-patch", "-astoolspatch", nothing, nvcc_alone},
    {"--fdevice-syntax-only", "-fdevice-syntax-only", nothing, nvcc_alone},
    {"--lib", "-lib", nothing, nvcc_alone, short_name},
    {"--archiver-binary", "-arbin", value, ignored},
    {"--archive-options", "-Xarchive", list, ignored},
    {"--run", "-run", nothing, nvcc_alone},
    {"--run-args", "-run-args", list, ignored},
    {"--clean-targets", "-clean", nothing, nvcc_alone},
    {"--host-linker-script", "-hls", value, nvcc_alone},
    {"--augment-host-linker-script", "-aug-hls", nothing, nvcc_alone},

    // Questions.
    {"--help", "", nothing, host, long_name, "--help", Effect::probe},
    {"--version", "", nothing, host, long_name, "--version", Effect::version},
    {"", "-h", nothing, nvcc_alone, short_name},
    {"", "-V", nothing, nvcc_alone},
    {"--list-gpu-code", "-code-ls", nothing, nvcc_alone},
    {"--list-gpu-arch", "-arch-ls", nothing, nvcc_alone},

    // Rules for make.
    {"--generate-dependencies", "-M", nothing, host, short_name, "-M", Effect::list_dependencies},
    {"--generate-nonsystem-dependencies", "-MM", nothing, host,
     short_name, "-MM", Effect::list_user_dependencies},
    {"--generate-dependencies-with-compile", "-MD", nothing, host,
     short_name, "-MD", Effect::write_dependencies},
    {"--generate-nonsystem-dependencies-with-compile", "-MMD", nothing, host,
     short_name, "-MMD", Effect::write_user_dependencies},
    {"--dependency-output", "-MF", value, host, short_name, "-MF", Effect::dependency_file},
    {"--dependency-target-name", "-MT", value, host, short_name, "-MT", Effect::dependency_target},
    {"--generate-dependency-targets", "-MP", nothing, host, short_name, "-MP", Effect::phony_dependencies},

    // Files, and where they are.
    {"--output-file", "-o", value, host, short_name, "-o", Effect::output},
    {"--output-directory", "-odir", value, nvcc_alone, short_name},
    {"--options-file", "-optf", list, options_file},
    {"--x", "-x", value, host, short_name, "-x", Effect::language},
    {"--pre-include", "-include", list, host, short_name, "-include", Effect::forced_include},
    {"--define-macro", "-D", list, host, both, "-D"},
    {"--undefine-macro", "-U", list, host, both, "-U"},
    {"--include-path", "-I", list, host, short_name, "-I"},
    {"--system-include", "-isystem", list, host, short_name, "-isystem"},
    {"--library", "-l", list, host, short_name, "-l", Effect::library},
    {"--library-path", "-L", list, host, short_name, "-L", Effect::library_folder},
    {"--cudart", "-cudart", value, cudart},
    {"--cudadevrt", "-cudadevrt", value, ignored},

    // The toolkit and the host compiler.
    {"--compiler-bindir", "-ccbin", value, host_compiler},
    {"--allow-unsupported-compiler", "-allow-unsupported-compiler", nothing, compile},
    {"--dont-use-profile", "-noprof", nothing, nvcc_alone},
    {"--libdevice-directory", "-ldir", value, nvcc_alone, short_name},
    {"--target-directory", "-target-dir", value, nvcc_alone},
    {"--qpp-config", "-qpp-config", value, nvcc_alone},
    {"--use-local-env", "-use-local-env", nothing, compile},
    {"--force-cl-env-setup", "-force-cl-env-setup", nothing, compile},
    {"--input-drive-prefix", "-idp", value, compile},
    {"--dependency-drive-prefix", "-ddp", value, compile},
    {"--drive-prefix", "-dp", value, compile, short_name},
    {"--machine", "-m", value, ignored, both},
    {"--m64", "-m64", nothing, ignored, short_name},
    {"--no-align-double", "", nothing, ignored},

    // Options for other tools.
    {"--compiler-options", "-Xcompiler", list, compiler_list},
    {"--linker-options", "-Xlinker", list, linker_list, short_name},
    {"--nvlink-options", "-Xnvlink", list, nvlink_list},
    {"--ptxas-options", "-Xptxas", list, device_link},
    {"--fatbin-options", "-Xfatbin", list, device_link},
    {"--cudafe-options", "-Xcudafe", list, compile},
    {"--cicc-options", "-Xcicc", list, compile},
    {"--tileiras-options", "-Xtileiras", list, compile},
    {"--nvprune-options", "-Xnvprune", list, ignored},
    {"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler", nothing, forward_unknown},
    {"--forward-unknown-to-host-linker", "-forward-unknown-to-host-linker", nothing, ignored},
    {"--forward-unknown-opts", "-forward-unknown-opts", nothing, ignored},

    // How nvcc runs its steps.
    {"--dryrun", "-dryrun", nothing, dry_run},
    {"--verbose", "-v", nothing, verbose, both, "-v"},
    {"--verbose2", "-v2", nothing, nvcc_alone},
    {"--threads", "-t", value, threads, short_name},
    {"--jobserver", "-jobserver", nothing, ignored},
    {"--keep", "-keep", nothing, nvcc_alone},
    {"--keep-dir", "-keep-dir", value, ignored},
    {"--save-temps", "-save-temps", nothing, compile, both, "-save-temps", Effect::save_temps},
    {"--objdir-as-tempdir", "-objtemp", nothing, compile},
    {"--time", "-time", value, nvcc_alone, both},
    {"--fdevice-time-trace", "-fdevice-time-trace", value, nvcc_alone},
    {"--fdevice-time-trace-granularity", "-fdevice-time-trace-granularity", value, nvcc_alone},

    // Host code.
    {"--debug", "-g", nothing, host, both, "-g"},
    {"--profile", "-pg", nothing, host, both, "-pg"},
    {"--optimize", "-O", value, host, both, "-O"},
    {"--no-exceptions", "-noeh", nothing, host, long_name, "-fno-exceptions"},
    {"--std", "-std", value, host, both, "-std=", Effect::standard},
    {"--stdlib", "-stdlib", value, host, short_name, "-stdlib=", Effect::cxx_library},

    // The language.
    {"--ftemplate-depth", "-ftemplate-depth", value, compile, short_name, "-ftemplate-depth="},
    {"--frandom-seed", "-frandom-seed", value, compile, short_name, "-frandom-seed="},
    {"--default-stream", "-default-stream", value, default_stream,
     neither, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"},
    {"--no-host-device-initializer-list", "-nohdinitlist", nothing, compile},
    {"--no-host-device-move-forward", "-nohdmoveforward", nothing, compile},
    {"--expt-relaxed-constexpr", "-expt-relaxed-constexpr", nothing, compile},
    {"--extended-lambda", "-extended-lambda", nothing, compile},
    {"--expt-extended-lambda", "-expt-extended-lambda", nothing, compile},
    {"--static-global-template-stub", "-static-global-template-stub", value, compile},
    {"--device-entity-has-hidden-visibility", "-device-entity-has-hidden-visibility", value, compile},
    {"--restrict", "-restrict", nothing, compile},
    {"--utf-8", "-utf-8", nothing, compile},
    {"--enable-tile", "-enable-tile", nothing, compile},
    {"--tile-preview", "-tile-preview", value, compile},
    {"--tile-only", "-tile-only", nothing, compile},
    {"--simt-only", "-simt-only", nothing, compile},

    // Device code.
    {"--gpu-architecture", "-arch", value, architecture},
    {"--gpu-code", "-code", list, code},
    {"--generate-code", "-gencode", list, generate_code},
    {"--relocatable-device-code", "-rdc", value, rdc},
    {"--extensible-whole-program", "-ewp", nothing, extensible},
    {"--entries", "-e", list, entries, short_name},
    {"--dlink-time-opt", "-dlto", nothing, device_lto},
    {"--lto", "-lto", nothing, device_lto, both},
    {"--gen-opt-lto", "-gen-opt-lto", nothing, compile},
    {"--device-debug", "-G", nothing, device_link, short_name},
    {"--generate-line-info", "-lineinfo", nothing, device_link},
    {"--dopt", "-dopt", value, device_link},
    {"--Ofast-compile", "-Ofc", value, device_link},
    {"--split-compile", "-split-compile", value, device_link},
    {"--split-compile-extended", "-split-compile-extended", value, device_link},
    {"--maxrregcount", "-maxrregcount", value, device_link},
    {"--use_fast_math", "-use_fast_math", nothing, device_link},
    {"--ftz", "-ftz", value, device_link},
    {"--prec-div", "-prec-div", value, device_link},
    {"--prec-sqrt", "-prec-sqrt", value, device_link},
    {"--fmad", "-fmad", value, device_link},
    {"--extra-device-vectorization", "-extra-device-vectorization", nothing, device_link},
    {"--jump-table-density", "-jtd", value, device_link},
    {"--device-stack-protector", "-device-stack-protector", value, device_link},
    {"--sanitize", "-sanitize", value, device_link, long_name},
    {"--fdevice-sanitize", "-fdevice-sanitize", value, device_link},
    {"--no-compress", "-no-compress", nothing, device_link},
    {"--compress-mode", "-compress-mode", value, device_link},
    {"--concat", "-concat", nothing, device_link},
    {"--keep-device-functions", "-keep-device-functions", nothing, compile},
    {"--source-in-ptx", "-src-in-ptx", nothing, compile},
    {"--skip-ptx-semantics-check", "-skip-ptx-semantics-check", nothing, compile},
    {"--apply-controls", "-apply-controls", value, compile},
    {"--version-ident", "-dQ", value, compile},
    {"--relocatable-ptx", "-reloc-ptx", nothing, nvcc_alone},
    {"--prune", "-prune", nothing, nvcc_alone},
    {"--safety-compatibility", "-safety-compat", nothing, nvcc_alone},

    // Messages.
    {"--disable-warnings", "-w", nothing, device_link, short_name, "-w", Effect::no_warnings},
    {"--Werror", "-Werror", list, warnings_as_errors, short_name, "-Werror"},
    {"--resource-usage", "-res-usage", nothing, device_link},
    {"--optimization-info", "-opt-info", list, compile},
    {"--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit", value, compile,
     short_name, "-ftemplate-backtrace-limit="},
    {"--fmax-errors", "-fmax-errors", value, compile, short_name},
    {"--Wreorder", "-Wreorder", nothing, compile, short_name},
    {"--Wconversion", "-Wconversion", nothing, compile, short_name},
    {"--Wno-deprecated-declarations", "-Wno-deprecated-declarations", nothing, compile,
     short_name, "-Wno-deprecated-declarations"},
    {"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", nothing, ignored, short_name},
    {"--Wdefault-stream-launch", "-Wdefault-stream-launch", nothing, compile},
    {"--Wmissing-launch-bounds", "-Wmissing-launch-bounds", nothing, compile},
    {"--Wext-lambda-captures-this", "-Wext-lambda-captures-this", nothing, compile},
    {"--display-error-number", "-err-no", nothing, compile},
    {"--no-display-error-number", "-no-err-no", nothing, compile},
    {"--brief-diagnostics", "-brief-diag", value, compile},
    {"--diag-error", "-diag-error", list, compile},
    {"--diag-suppress", "-diag-suppress", list, compile},
    {"--diag-warn", "-diag-warn", list, compile},
});
// clang-format on

bool takes_attached_value(const Option& option) {
  return is_one_of(option.short_name, {"-D", "-U", "-I", "-L", "-l", "-O", "-t", "-m"});
}

enum class Backslashes { keep, remove };

// Cuts `text` at the `separators` that are neither inside double quotes nor after a backslash. Empty pieces
// are dropped.
Strings split_unquoted(std::string_view text, std::string_view separators, Backslashes backslashes) {
  Strings pieces(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      if (backslashes == Backslashes::keep) pieces.back() += '\\';
      pieces.back() += text.substr(i + 1, 1);
      ++i;
    } else if (!is_quoted && contains(separators, text.substr(i, 1))) {
      pieces.emplace_back();
    } else {
      if (text[i] == '"') is_quoted = !is_quoted;
      pieces.back() += text[i];
    }
  }
  std::erase(pieces, "");
  return pieces;
}

// Returns the row for a long or a short name, or null.
const Option* find_option(std::string_view name) {
  const auto column = name.starts_with("--") ? &Option::long_name : &Option::short_name;
  const auto row = std::ranges::find(table, name, column);
  return row != table.end() ? &*row : nullptr;
}

Match make_match(const Option& option, std::string text, std::span<const std::string> words) {
  const GccAccepts name_used = words.front().starts_with("--") ? long_name : short_name;
  return {.option = &option,
          .value = std::move(text),
          .words = {words.begin(), words.end()},
          .is_accepted_by_gcc = is_one_of(option.gcc_accepts, {both, name_used})};
}

// Matches a word such as -DNAME or -O2.
std::optional<Match> match_with_attached_value(std::span<const std::string> words) {
  constexpr std::size_t name_length = 2;  // The name is a dash and one letter.
  const std::string& word = words.front();
  const Option* option = find_option(std::string_view(word).substr(0, name_length));
  if (option == nullptr || !takes_attached_value(*option)) return std::nullopt;
  return make_match(*option, word.substr(name_length), words.first(1));
}

}  // namespace

std::span<const Option> options() { return table; }

std::optional<Match> match(std::span<const std::string> words) {
  const std::string& word = words.front();
  if (!word.starts_with('-')) return std::nullopt;
  const std::string_view name = std::string_view(word).substr(0, word.find('='));
  const Option* option = find_option(name);
  if (option == nullptr) return match_with_attached_value(words);

  const bool has_equals_sign = name.size() < word.size();
  if (option->takes == nothing) {
    if (has_equals_sign) return std::nullopt;
    return make_match(*option, "", words.first(1));
  }
  if (has_equals_sign) return make_match(*option, word.substr(name.size() + 1), words.first(1));
  if (words.size() < 2) return std::nullopt;
  return make_match(*option, words[1], words.first(2));
}

std::vector<Match> matches_in(std::span<const std::string> words) {
  std::vector<Match> matches;
  while (!words.empty()) {
    const auto found = match(words);
    if (found) matches.push_back(*found);
    words = words.subspan(found ? found->words.size() : 1);
  }
  return matches;
}

bool names_architectures(const Match& match) {
  return is_one_of(match.option->use, {architecture, code, generate_code});
}

Strings items_of(std::string_view text) { return split_unquoted(text, ",", Backslashes::remove); }

Strings split_flags(std::string_view text) { return split_unquoted(text, " \t\n", Backslashes::keep); }

Strings flags_in(const char* variable_name) { return split_flags(variable(variable_name)); }

}  // namespace gpu_ld::nvcc
