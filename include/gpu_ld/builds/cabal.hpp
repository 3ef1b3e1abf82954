// Keeps cabal and stack from leaving old code in a program.
//
// They build a package when one of its files has changed. But they then compile a C source only if it is
// newer than its object, whatever has become of its headers and its options. So we backdate each object, and
// they compile its source again in every build that they make. That costs little, because a
// `RememberedCompile` supplies the output at once if nothing has changed.
//
// C sources are treated like CUDA sources, since they share headers with them and must agree on their types.
#pragma once

#include <functional>

#include "gpu_ld/probe/context.hpp"
#include "gpu_ld/support/ancestors.hpp"

namespace gpu_ld {

// A compile that GHC runs for cabal or stack.
struct CabalCompile {
  Ancestor ghc;
  std::string source = {};         // This path is relative to the package's folder.
  std::string output = {};         // This is a temporary file of GHC's or gcc's.
  std::string object_folder = {};  // GHC will put the object in this folder.
  Strings include_folders = {};
  Strings flags = {};  // These are the compiler's arguments, less those that name temporary files.
  // Whether the compile also writes other files, as with --coverage. Such a compile is never remembered.
  bool has_side_files = false;
};

// Returns nothing unless GHC runs this compile for cabal, and it is behind gcc or of a CUDA source.
std::optional<CabalCompile> find_cabal_compile(const Request& request);

// Makes the output and returns the exit status. If the compiler must run, it calls `compile`, which carries
// out a request and returns its exit status.
int compile_for_cabal(const Context& context, const CabalCompile& job,
                      const std::function<int(const Request&)>& compile);

}  // namespace gpu_ld
