// C, Haskell and Fortran ask for `run`. A .cu file is C++, so unless its author wrote extern "C" it defines
// `_Z3runv`: the same name, mangled with its parameters. We call that a twin of `run`.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct Twin {
  enum class Kind { host_function, kernel, device_function };

  SymbolId symbol = 0;
  const Object* definer = nullptr;
  Kind kind = Kind::host_function;
};

struct MissingName {
  SymbolId symbol = 0;
  // It is gfortran's spelling of the twins' name, with an underscore at the end. Twins may then be C
  // functions.
  bool is_fortran_spelling = false;
  std::vector<Twin> twins;
};

// The undefined names that global functions, in the link or in its archives, have as their name in the
// source.
std::vector<MissingName> find_twins(const ResolvedInputs& resolved);

// "run" for "_Z3runv". Empty for what is in a namespace or a class, and for templates.
std::string_view global_function_name(std::string_view mangled);

Twin::Kind kind_of(const Object& definer, std::string_view name);

// Whether an undefined name has a twin in CUDA code, be it in a shared library.
bool has_cuda_twin(const ResolvedInputs& resolved);

}  // namespace gpu_ld
