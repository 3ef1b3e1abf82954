// `gcc -wrapper gpu-ld` lets a package bring gpu-ld into builds that it does not control, since flags travel
// from a package to its dependents, and the choice of a linker does not.
//
// gcc then hands us the commands of its own programs, but the later stages want the line that gcc was given.
// The options of that line are in the variable COLLECT_GCC_OPTIONS, but its inputs, -l and -Wl are not. Those
// are what is left of the linker's command once gcc's own part is taken away. gcc shows its own part when we
// ask it about a *bare link*, whose only input is a marker:
//
//     asked to run   collect2 -pie Scrt1.o -L/usr/lib  main.o -lk --gc-sections  -lgcc -lc crtn.o
//     bare link      collect2 -pie Scrt1.o -L/usr/lib  MARKER                    -lgcc -lc crtn.o
#pragma once

#include <map>

#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

// What can be worked out about the run of gcc that has started a wrapped command.
struct RecoveredLine {
  // These arguments for gcc do what the command does, if it links or compiles a CUDA source. Otherwise the
  // list is empty, and the command will run unchanged.
  Strings arguments = {};
  // This is set if the command is a link that does not match the bare link.
  bool is_unrecognised_link = false;
  // gcc has set or extended these variables for the command, in ways that would mislead another compiler.
  // Each comes with the value that it has without gcc's part.
  std::map<std::string, std::string> variables_without_gcc = {};
};

// It may run gcc, but it does not change the environment.
RecoveredLine recover_line(const Command& wrapped);

// Removes `-wrapper gpu-ld` from a command of the compiler proper, which knows no such option. It gets there
// when GHC hands cabal's `cpp-options` past gcc's driver.
void remove_own_wrapper_option(Command& wrapped);

// Whether the command runs the program that reads C, C++ or Fortran, and so reads headers.
bool is_compiler_proper(const Command& wrapped);

}  // namespace gpu_ld
