// The three ways to call gpu-ld, each turned into the first: a compiler's name and its arguments.
//
//     gpu-c++ a.o -o app                 in place of a compiler
//     gpu-ld g++ a.o -o app              in front of one, as a launcher
//     g++ -wrapper gpu-ld a.o -o app     behind one, which runs each of its own programs through us
#pragma once

#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

struct Call {
  enum class Form { driver, launcher, wrapper };

  Form form = Form::driver;
  std::string program;         // Our own name, or the compiler that the user ran.
  std::string called_as = {};  // argv[0]
  Strings arguments = {};
  std::optional<Command> wrapped = {};  // What gcc asked its wrapper to run.
  Strings command = {};                 // What follows --gpu-run.
};

// `argv` includes the program's name.
Call read_call(const Strings& argv);

// "gcc", "/opt/bin/clang++-17", "mpicxx"
bool is_named_like_a_compiler(const std::string& word);

// "gpu-cc", "/usr/bin/gpu-ld"
bool is_own_name(std::string_view program);

}  // namespace gpu_ld
