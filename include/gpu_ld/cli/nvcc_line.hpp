// Reads a line that was written for nvcc. The result has the same types as for gcc's grammar:
// `-Xlinker a,b` becomes two arguments for the linker, and `-ccbin` sets the option that `--gpu-host` sets.
// What neither gcc nor gpu-ld has an option for goes into `NvccSettings`.
#pragma once

#include "gpu_ld/cli/device_link_flags.hpp"
#include "gpu_ld/cli/gcc_line.hpp"
#include "gpu_ld/cli/nvcc_table.hpp"
#include "gpu_ld/cli/options.hpp"

namespace gpu_ld {

// What only nvcc's options can say.
struct NvccSettings {
  Strings architecture_flags;     // These are -arch, -code and -gencode as they were given, for compiling.
  Strings codes;                  // These are what those options ask for, such as "sm_90" and "compute_90".
  bool names_lto_code = false;    // One of those options names code such as "lto_90".
  bool is_relocatable = true;     // -rdc=false, -dw and -ewp turn this off.
  bool device_link_only = false;  // The line has -dlink.
  bool device_lto = false;        // The line has -dlto.
  std::vector<nvcc::Match> for_compiling;  // nvcc gets these options when it compiles a source.
  std::vector<nvcc::Match> all;            // These are all of nvcc's options on the line.
};

struct NvccLine {
  Arguments arguments;
  Options options;  // These are gpu-ld's options as far as nvcc's have set them.
  NvccSettings settings;
};

// Whether the line has an option that only nvcc knows. Only then do spellings that both know, such as
// `-Xlinker a,b`, take nvcc's meaning.
bool is_nvcc_line(const Strings& words);

// Reads such a line for gpu-ld's names that stand in for gcc, where gcc's options may be among nvcc's. The
// line of gpu-nvcc is read in gpu_nvcc.hpp.
NvccLine read_nvcc_line(const Strings& words);

// Builds an `NvccLine` piece by piece, for a caller that finds nvcc's options itself.
class NvccReader {
 public:
  void add(const nvcc::Match& match);
  // Adds words that are not nvcc's options: inputs, options of ours, or options of gcc.
  void add_other(const Strings& words) { append(pending_gcc_words_, words); }
  NvccLine finish() &&;

 private:
  void apply(const nvcc::Match& match);
  void translate_for_host(const nvcc::Match& match);
  void add_for_host(Argument argument);
  void add_for_host_alone(const Strings& words);
  void read_pending_gcc_words();

  NvccLine line_;
  Strings pending_gcc_words_;
  Strings for_host_alone_;                   // These words came from -Xcompiler.
  std::optional<std::string> architecture_;  // This is the value of the last -arch.
  bool has_code_option_ = false;
};

// Whether nvcc accepts the value of this option. If not, the words may still mean something to gcc: -O2 is
// nvcc's, but -Os is not.
bool has_nvccs_value(const nvcc::Match& match);

// Returns the words in the files that an --options-file names. `depth` is the number of options files that
// the option itself is nested in.
Strings options_in_files(const nvcc::Match& match, int depth);

// Returns the compiler that a value of -ccbin stands for. A folder means the gcc in it.
std::string compiler_named_by(const std::string& ccbin);

}  // namespace gpu_ld
