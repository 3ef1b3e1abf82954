// The libraries of a link, and the symbols that call for them.
#pragma once

#include "gpu_ld/select/resolution.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {

struct Library {
  std::string name;
  std::string path;  // Empty for one that the host compiler finds, by `flags`.
  std::string reason;
  bool is_shared = false;
  bool is_added = true;  // Else the line names it already.
  Strings flags = {};
  std::optional<SymbolId> for_symbol = {};

  // For one that the line names but the linker would not find, or not as it should be.
  std::string search_folder = {};
  std::optional<WordRange> replaces = {};

  bool is_shared_file() const { return is_shared && !path.empty(); }
  bool is_cudart() const { return name == "cudart" || toolkit_library_name(file_name_of(path)) == "cudart"; }
  static Library device_runtime(const std::string& path) {
    return {"cudadevrt", path, "for kernels that launch kernels"};
  }
};

// What the shared libraries of the user's ask of this link.
struct LibraryNeeds {
  std::vector<const Object*> with_code = {};  // Those whose device code it takes.
  std::string joined = {};                    // One that it joins.
  // The driver's libraries that they need and this machine lacks, each with one that needs it.
  std::map<std::string, std::string> drivers = {};

  bool empty() const { return with_code.empty() && joined.empty() && drivers.empty(); }
};

// A symbol that looks like one of the toolkit's.
struct Need {
  SymbolId symbol = 0;
  const Family* family = nullptr;
  const Object* user = nullptr;  // Null for one from -u.
  bool prefers_static = false;
};

// Those that nothing on the line serves. For Windows also those that a toolkit library serves, since that
// may be one that MinGW cannot use.
std::vector<Need> find_needs(const ResolvedInputs& resolved);

// Returns the library `name`, whose file is `path`, if it defines the symbol that is needed.
std::optional<Library> library_that_serves(const ResolvedInputs& resolved, const Need& need,
                                           const std::string& name, const std::string& path);

// "cufft" for a member of libcufft_static.a.
std::optional<std::string> static_toolkit_library_of(const Object* object);

const Object* first_with_cuda(const Resolution& resolution);
const Object* first_with_modules(const Resolution& resolution);

// Whether the line shows that it is a CUDA link, with no look at any toolkit.
bool is_plainly_cuda(const ResolvedInputs& resolved);

bool lacks_toolkit_library(const Inputs& inputs);

}  // namespace gpu_ld
