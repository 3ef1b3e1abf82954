// Reading a line that was written for nvcc. It fills the same types as gcc's grammar: `-Xlinker a,b` becomes
// two arguments for the linker, `-ccbin` becomes the option that `--gpu-host` sets, and the rest is in
// `NvccSettings`.
#pragma once

#include "gpu_ld/cli/gcc_line.hpp"
#include "gpu_ld/cli/nvcc_table.hpp"
#include "gpu_ld/cli/options.hpp"

namespace gpu_ld {

// What only nvcc's options can say.
struct NvccSettings {
  Strings architecture_flags;  // -arch, -code and -gencode as given, for compiling.
  Strings codes;               // What they ask for, such as "sm_90" and "compute_90".
  bool names_lto_code = false;
  bool is_relocatable = true;
  bool device_link_only = false;
  bool device_lto = false;
  std::vector<nvcc::Match> for_compiling;
  std::vector<nvcc::Match> all;  // Every option of nvcc's on the line.
};

struct NvccLine {
  Arguments arguments;
  Options options;
  NvccSettings settings;
};

// Whether the line has an option that only nvcc knows. Only then do spellings that both know, such as
// `-Xlinker a,b`, take nvcc's meaning.
bool is_nvcc_line(const Strings& words);

// Under the names that stand in for gcc, whose options may be among nvcc's.
NvccLine read_nvcc_line(const Strings& words);

// The parts of that, for a caller that finds the options itself.
class NvccReader {
 public:
  void add(const nvcc::Match& match);
  // An input, an option of ours, or words for gcc.
  void add_other(const Strings& words) { append(gcc_words_, words); }
  NvccLine finish() &&;

 private:
  void add_for_host_alone(const Strings& words);
  void end_gcc_words();
  void add_for_host(Argument argument);
  void hand_to_host(const nvcc::Match& match);

  NvccLine line_;
  Strings gcc_words_;
  Strings for_host_alone_;
  Strings architecture_;
  bool has_code_ = false;
};

// Whether nvcc takes this value. If not, the words may still mean something to gcc, as -Os does.
bool has_nvccs_value(const nvcc::Match& match);

// The words of the files that an --options-file names, which is `depth` such files deep itself.
Strings options_in_files(const nvcc::Match& match, int depth);

// The compiler that a value of -ccbin stands for. A folder means its gcc.
std::string compiler_named_by(const std::string& ccbin);

// The user's own arguments for the device link, and what they mean for ours.
struct DeviceLinkFlags {
  Strings words = {};
  bool has_debug_info = false;
  bool decides_pruning = false;
  bool decides_splitting = false;
  bool may_name_a_file = false;
};

DeviceLinkFlags read_device_link_flags(const Strings& words);

}  // namespace gpu_ld
