// The host compiler: gcc, or whichever driver we stand in for.
//
// Finding it takes care, because people put gpu-ld and ccache on PATH under the name `gcc`. With
// PATH=ccache:ours:/usr/bin, running the first `gcc` would lead back to us for ever, so the search passes
// over every gpu-ld and over every launcher that would find one.
//
// Other drivers lead back by their settings, as mpicxx does with MPICH_CXX=gpu-c++. Two variables tell the
// inner gpu-ld which drivers are already running, and whether the outer one has done the work.
#pragma once

#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

struct Host {
  std::string name;      // What the driver is called in argv[0].
  std::string path;      // The file that the user would have run, which may be a launcher such as ccache.
  std::string compiler;  // The absolute path of the compiler behind that launcher, or else of `path`.
  Strings target_flags = {};  // The user's flags that choose what the compiler makes code for.
  bool is_script = false;     // Whether `compiler` is a script.

  // A command that runs the driver as the user would have.
  Command command(const Strings& arguments) const;

  // Like `command`, for a line that needs nothing more from gpu-ld. If the driver leads back to a gpu-ld,
  // `line_is_final` holds there.
  Command final_command(const Strings& arguments) const;

  // A command for work of our own. It runs `compiler` with `target_flags`, and is final too.
  Command own_command(const Strings& arguments) const;
};

// Whether we were started, through whatever wrappers, by a `final_command` of another gpu-ld.
bool line_is_final();

// Whether this is the name of ccache or of a program like it.
bool is_compiler_cache(std::string_view program);

// Whether every program of this name is a gpu-ld, or would run one.
bool leads_back_to_us(const std::string& name);

// Whether this file is a gpu-ld, or a script that has started us.
bool is_ourselves(const std::string& path);

// A command, with no arguments yet, for the first program of this name or path that does not lead back to us.
std::optional<Command> command_for_program(const std::string& name);

// On Windows GHC brings a compiler of its own, which is not on PATH and is the only one that fits its
// libraries. We look for it in mingw/bin of each folder above that of GHC's runtime, rts. The result is empty
// if there is none.
std::string compiler_of_ghc(const Strings& library_folders);

// Finds the host compiler, or throws. `driver` is the one that the user has chosen. If it is empty, the
// choice follows from `program`, the name by which we were called: gpu-c++ stands in for g++, for example.
Host find_host(const std::string& program, const std::string& driver, const Strings& target_flags = {});

}  // namespace gpu_ld
