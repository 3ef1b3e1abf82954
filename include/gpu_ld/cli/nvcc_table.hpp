// Every option of nvcc from CUDA 12.0 on, and what becomes of it.
//
// nvcc's grammar is stricter than gcc's. An option has a long name after two dashes and a short one after
// one, and its value follows a space or `=`. Only -D, -U, -I, -L, -l, -O, -t and -m may have theirs attached.
// So `-enable-tile` is one option here, where gcc would read `-e nable-tile`.
#pragma once

#include <array>
#include "gpu_ld/cli/option_table.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld::nvcc {

enum class Takes { nothing, value, list };

enum class Use {
  // Handed on. Each of these also reaches the host compiler if the row has a spelling for it.
  host,
  compile,      // To nvcc, when it compiles a CUDA source.
  device_link,  // To that, and to the device link.
  ignored,      // It changes nothing that we make.

  // Only nvcc can do what it asks. gpu-nvcc leaves such a line to nvcc, and the other names refuse it.
  nvcc_alone,

  // We act on it.
  architecture,
  code,
  generate_code,
  host_compiler,
  compiler_list,
  linker_list,
  nvlink_list,
  cudart,
  rdc,
  compile_module,
  compile_whole,
  extensible,
  entries,
  device_link_only,
  no_device_link,
  device_lto,
  threads,
  options_file,
  forward_unknown,
  dry_run,
  verbose,
  default_stream,
  warnings_as_errors,
};

// Which of its names gcc reads too, if only by their first letters.
enum class Shared { neither, short_name, long_name, both };

struct Option {
  std::string_view long_name;
  std::string_view short_name;
  Takes takes;
  Use use;
  Shared shared = Shared::neither;
  std::string_view for_host = {};  // gcc's spelling, to which each item of the value is attached.
  Effect effect = Effect::none;    // What that spelling means.
};

struct Match {
  const Option* option = nullptr;
  std::string value;
  Strings words;
  bool is_shared = false;  // In the spelling that was used.
};

std::span<const Option> options();

// The option at the start of `words`. Nothing if there is none, or it lacks its value.
std::optional<Match> match(std::span<const std::string> words);

// All the options among `words`. Any other word is passed over.
std::vector<Match> matches_in(std::span<const std::string> words);

// Whether it is -arch, -code or -gencode.
bool names_architectures(const Match& match);

// A list is cut at its commas, except in double quotes, which stay. A backslash escapes any character.
Strings items_of(std::string_view text);

// nvcc adds their flags to its line. The first wins, as its flags come last.
inline constexpr std::array flag_variables = {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"};

// The words in the value of such a variable. Double quotes group, and stay.
Strings split_flags(std::string_view text);
Strings flags_in(const char* variable_name);

}  // namespace gpu_ld::nvcc
