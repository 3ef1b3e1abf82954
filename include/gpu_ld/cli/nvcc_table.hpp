// Every option of nvcc from CUDA 12.0 on, and what gpu-ld does with it.
//
// nvcc's grammar is stricter than gcc's. An option has a long name after two dashes and a short one after
// one, and its value follows a space or `=`. Only -D, -U, -I, -L, -l, -O, -t and -m may have theirs attached.
// So `-enable-tile` is one option here, where gcc would read `-e nable-tile`.
#pragma once

#include <array>

#include "gpu_ld/cli/option_table.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld::nvcc {

// What follows an option. A list has commas between its items.
enum class Takes { nothing, value, list };

// What gpu-ld does with an option. Whatever its use, the option also reaches the host compiler if its row has
// a spelling in `Option::for_host`.
enum class Use {
  host,         // The option is only for the host compiler.
  compile,      // nvcc gets it when it compiles a CUDA source.
  device_link,  // nvcc gets it when it compiles, and also for the device link.
  ignored,      // It changes nothing that we make.

  // Only nvcc can do what the option asks. gpu-nvcc leaves such a line to nvcc, and our other names refuse
  // it.
  nvcc_alone,

  // gpu-ld itself acts on each of the rest, mostly in `NvccReader::apply`.
  architecture,        // -arch
  code,                // -code
  generate_code,       // -gencode
  host_compiler,       // -ccbin
  compiler_list,       // -Xcompiler
  linker_list,         // -Xlinker
  nvlink_list,         // -Xnvlink
  cudart,              // -cudart
  rdc,                 // -rdc
  compile_module,      // -dc
  compile_whole,       // -dw
  extensible,          // -ewp
  entries,             // -e
  device_link_only,    // -dlink
  no_device_link,      // -nodlink
  device_lto,          // -dlto
  threads,             // -t
  options_file,        // -optf
  forward_unknown,     // -forward-unknown-to-host-compiler
  dry_run,             // -dryrun
  verbose,             // -v
  default_stream,      // -default-stream
  warnings_as_errors,  // -Werror
};

// Which of an option's names gcc would also accept, perhaps with another meaning: it reads nvcc's `-link` as
// `-l ink`. Such a name does not show that a line was written for nvcc.
enum class GccAccepts { neither, short_name, long_name, both };

// One row of the table.
struct Option {
  std::string_view long_name;
  std::string_view short_name;
  Takes takes;
  Use use;
  GccAccepts gcc_accepts = GccAccepts::neither;
  std::string_view for_host = {};  // This is gcc's spelling, which is repeated for each item of the value.
  Effect effect = Effect::none;    // This is what that spelling means to gcc.
};

// An option as it was found on a line.
struct Match {
  const Option* option = nullptr;
  std::string value;
  Strings words;                    // These are the one or two words that the option and its value took up.
  bool is_accepted_by_gcc = false;  // This is set if gcc would also accept the name that was used.
};

std::span<const Option> options();

// Returns the option at the start of `words`, or nothing if there is none or it lacks its value.
std::optional<Match> match(std::span<const std::string> words);

// Returns all the options among `words`. Any other word is passed over.
std::vector<Match> matches_in(std::span<const std::string> words);

// Whether the option is -arch, -code or -gencode.
bool names_architectures(const Match& match);

// Cuts a list at its commas, except inside double quotes. The quotes stay in the items. A backslash escapes
// any character, and is removed.
Strings items_of(std::string_view text);

// nvcc adds the flags in these variables to its line. The first variable wins, because its flags come last.
inline constexpr std::array flag_variables = {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"};

// Cuts the value of such a variable at white space, except inside double quotes. The quotes stay.
Strings split_flags(std::string_view text);
Strings flags_in(const char* variable_name);

}  // namespace gpu_ld::nvcc
