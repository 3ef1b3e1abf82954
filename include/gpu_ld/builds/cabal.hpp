// Compiles for cabal and stack, which would leave old code in the program.
//
// They build a package when one of its files has changed. But they then compile a C source only if it is
// newer than its object, whatever has become of its headers and its options. So we backdate each object, and
// they ask for it in every build that they make. A `RememberedCompile` answers at once if nothing has
// changed.
//
// C sources get the same, since they share headers with the CUDA code and must agree with it on their types.
#pragma once

#include <functional>

#include "gpu_ld/probe/context.hpp"
#include "gpu_ld/support/ancestors.hpp"

namespace gpu_ld {

struct CabalCompile {
  Ancestor ghc;
  std::string source = {};
  std::string output = {};   // A temporary file of GHC's or gcc's.
  std::string objects = {};  // The folder in which GHC will put the object.
  Strings include_folders = {};
  Strings flags = {};  // Without the names of temporary files.
  bool has_side_files = false;
};

// Nothing unless GHC runs this compile for cabal, and it is behind gcc or of a CUDA source.
std::optional<CabalCompile> find_cabal_compile(const Request& request);

// `compile` carries out a request and returns its exit status.
int compile_for_cabal(const Context& context, const CabalCompile& job,
                      const std::function<int(const Request&)>& compile);

}  // namespace gpu_ld
