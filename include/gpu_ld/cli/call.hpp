// There are three ways to call gpu-ld. `read_call` reduces each to the first, which is a compiler's name and
// its arguments, so that later stages need not tell them apart.
//
//     gpu-c++ a.o -o app                 in place of a compiler, as the driver
//     gpu-ld g++ a.o -o app              in front of a compiler, as a launcher
//     g++ -wrapper gpu-ld a.o -o app     behind gcc, which runs each of its own programs through its wrapper
#pragma once

#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

struct Call {
  enum class Form { driver, launcher, wrapper };

  Form form = Form::driver;
  // Whether gcc gave its wrapper a link in which we cannot find the user's arguments; see wrapper.hpp.
  bool is_unrecognised_link = false;
  std::string program;         // This is our own name, or the compiler that the user ran.
  std::string called_as = {};  // This is `program` as it was typed, with its folder.
  Strings arguments = {};
  std::optional<Command> wrapped = {};  // This is the command that gcc asked its wrapper to run.
  Strings command = {};                 // This is the command that follows --gpu-run.
};

// `argv` includes the program's name.
//
// If the caller is gcc, this function changes the environment of this process: it takes out what gcc has put
// there for its own programs, and keeps that for `Call::wrapped` alone. So call it once, before anything else
// reads the environment.
Call read_call(const Strings& argv);

// Whether `word` is a name such as "gcc", "/opt/bin/clang++-17" or "mpicxx".
bool is_named_like_a_compiler(const std::string& word);

// Whether `program` is one of gpu-ld's names, such as "gpu-cc" or "/usr/bin/gpu-ld".
bool is_own_name(std::string_view program);

}  // namespace gpu_ld
