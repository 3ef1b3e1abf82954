// Finds the function that an undefined name was probably meant for.
//
// C, Haskell and Fortran ask for `run`. A .cu file is C++, so unless its author wrote extern "C" it defines
// `_Z3runv`: the same name, mangled with its parameters. That is a *near match* of `run`. --gpu-extern-c
// binds the name to it, and the report of a failed link points to it.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct NearMatch {
  enum class Kind { host_function, kernel, device_function };

  SymbolId symbol = 0;  // This is the name under which the function is defined, such as `_Z3runv`.
  const Object* definer = nullptr;
  Kind kind = Kind::host_function;
};

struct MissingName {
  SymbolId symbol = 0;
  // The name is spelt as gfortran does, in lower case and with an underscore at the end. The C function `Run`
  // is then a near match of `run_` too.
  bool is_fortran_spelling = false;
  std::vector<NearMatch> near_matches;
};

// Returns the undefined names that have a near match, in the link or in its archives. A name that one of the
// host compiler's own libraries defines is not missing.
std::vector<MissingName> find_near_matches(const ResolvedInputs& resolved);

// Returns "run" for "_Z3runv". The result is empty for a template, and for what is in a namespace or a class.
std::string_view global_function_name(std::string_view mangled);

// Tells what the host symbol `name` of `definer` stands for.
NearMatch::Kind kind_of_function(const Object& definer, std::string_view name);

// Whether an undefined name has a near match in an object or a shared library that holds CUDA code.
bool has_near_match_in_cuda_code(const ResolvedInputs& resolved);

}  // namespace gpu_ld
