// What the files of this folder share: a library that was chosen, a symbol that calls for one, and the
// questions that tell whether a link is about CUDA. libraries.hpp explains how the choice is made.
#pragma once

#include <map>

#include "gpu_ld/select/resolution.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {

// A library that we add to the link, or a toolkit library that the line names.
struct Library {
  std::string name = {};    // This is what would follow -l, such as "cublas".
  std::string path = {};    // It is empty if the host compiler finds the library, when it is given `flags`.
  std::string reason = {};  // `--explain` prints it.
  bool is_shared = false;
  bool is_added = true;  // It is false if the line names the library already.
  Strings flags = {};
  std::optional<SymbolId> for_symbol = {};  // This is the undefined symbol for which it was chosen, if any.

  // The line may name a library that the linker would not find, or would find in the wrong place or form.
  // Then either this folder is added with -L, or `path` takes the place of these words of the line.
  std::string search_folder = {};
  std::optional<WordRange> replaces = {};

  bool is_shared_file() const { return is_shared && !path.empty(); }
  bool is_cudart() const { return name == "cudart" || toolkit_library_name(file_name_of(path)) == "cudart"; }
  static Library device_runtime(const std::string& path) {
    return {.name = "cudadevrt", .path = path, .reason = "for kernels that launch kernels"};
  }
};

// What the user's shared libraries ask of this link. The folder `sharing` works it out.
struct LibraryNeeds {
  // These are the libraries whose device code the link takes.
  std::vector<const Object*> with_code = {};
  // This names the first library that the link joins. It is empty if the link joins none.
  std::string joined = {};
  // The keys are the driver's libraries, "cuda" and "nvidia-ml", if they are needed and this machine lacks
  // them. Each value names a library that needs it.
  std::map<std::string, std::string> drivers = {};

  bool empty() const { return with_code.empty() && joined.empty() && drivers.empty(); }
};

// A symbol that the link needs, and that a library of the toolkit may define.
struct ToolkitNeed {
  SymbolId symbol = 0;
  const Family* family = nullptr;  // This is the product that the name suggests, such as cuBLAS, if any.
  const Object* user = nullptr;    // This object needs the symbol. It is null if only -u asks for it.
  bool prefers_static = false;     // Whether the static form of the library is tried first.

  bool is_of_shared_library() const { return user != nullptr && user->is_shared(); }
};

// Returns the undefined symbols whose names look like the toolkit's. For Windows it also returns those that a
// toolkit library on the line defines, since MinGW may be unable to use that library.
std::vector<ToolkitNeed> find_toolkit_needs(const ResolvedInputs& resolved);

// Returns the library `name`, whose file is `path`, if it defines the symbol that is needed.
std::optional<Library> library_that_serves(const ResolvedInputs& resolved, const ToolkitNeed& need,
                                           const std::string& name, const std::string& path);

// Returns "cufft" for a member of libcufft_static.a, and nothing for any object that is not a member of a
// toolkit library. `object` may be null.
std::optional<std::string> static_toolkit_library_of(const Object* object);

// These return the first object that the link takes which has any CUDA code, and which has relocatable device
// code. They return null if there is none. Shared libraries do not count.
const Object* first_with_cuda(const Resolution& resolution);
const Object* first_with_modules(const Resolution& resolution);

// Whether the inputs alone show that it is a CUDA link, with no look at any toolkit.
bool is_plainly_cuda(const ResolvedInputs& resolved);

// Whether the line names a toolkit library, such as -lcublas, that the linker would not find.
bool lacks_toolkit_library(const Inputs& inputs);

}  // namespace gpu_ld
