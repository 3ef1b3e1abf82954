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
  std::string name;      // What it is to be called in argv[0].
  std::string path;      // What the user would have run.
  std::string compiler;  // The compiler behind a launcher such as ccache; else the driver's own path.
  Strings target_flags = {};
  bool is_script = false;

  // Runs the driver as the user would have.
  Command command(const Strings& arguments) const;

  // The same for a line that needs nothing more from gpu-ld, should the driver lead back to it.
  Command final_command(const Strings& arguments) const;
  // Runs `compiler` for the same target, for work of our own.
  Command own_command(const Strings& arguments) const;
};

// Whether we were started, through whatever wrappers, by a `final_command` of another gpu-ld.
bool line_is_final();

// "ccache", "sccache"
bool is_compiler_cache(std::string_view program);

// Whether every program of this name is a gpu-ld, or would run one.
bool leads_back_to_us(const std::string& name);

// Whether this file is a gpu-ld, or a script that has started us.
bool is_ourselves(const std::string& path);

// The first program of this name or path that does not lead back to us, to be run in our place.
std::optional<Command> command_for_program(const std::string& name);

// On Windows GHC brings a compiler of its own, which is not on PATH and is the only one that fits its
// libraries. It is in a folder above theirs. Empty if there is none.
std::string compiler_of_ghc(const Strings& library_folders);

// `program` is the request's, and `driver` the user's choice, if any.
Host find_host(const std::string& program, const std::string& driver, const Strings& target_flags = {});

}  // namespace gpu_ld
