// The shared libraries that will be in the process: those that are named, and those that they need in turn,
// found as the linker would find them. The toolkit's are left out.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct SharedLibrary {
  std::string path;
  std::string name;  // To the loader.
  Bytes bytes;
  // In `Inputs::sequence`, of the library itself or of the one that leads to it. Unset for one that only
  // lent device code to another.
  std::optional<std::size_t> position = {};
  bool is_loaded = true;  // Under --as-needed, one that the host does not use is dropped.
  Strings needs = {};     // The names of the libraries that are loaded with it.
};

struct SharedLibraries {
  std::vector<SharedLibrary> found;  // In the order in which the loader searches them.
  Strings missing;                   // The needs that no file meets.
  std::vector<MappedFile> files;

  // Marks it as loaded, with all that it needs.
  void load(const std::string& name);
};

SharedLibraries shared_libraries_of(const ResolvedInputs& resolved);

// The same for a linked file, which comes first. The system's folders are not searched.
SharedLibraries shared_libraries_of(const std::string& path, Bytes bytes);

// Its soname, or else its file's name.
std::string loader_name_of(const std::string& path, const elf::File& file);

}  // namespace gpu_ld
