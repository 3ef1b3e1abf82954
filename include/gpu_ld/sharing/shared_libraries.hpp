// Lists the shared libraries whose device code may matter to a link. They are the libraries on the line,
// those that they need in turn, and those that they have borrowed from. The toolkit's libraries are left out.
//
// Take `main.o -la`, where liba.so needs libb.so, and has borrowed from libh.so but does not need it:
//
//     name      position      is_loaded
//     liba.so   that of -la   yes, unless --as-needed drops it
//     libb.so   that of -la   whenever liba.so is
//     libh.so   none          no
#pragma once

#include <optional>

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

struct SharedLibrary {
  std::string path;
  std::string name;  // This is the name by which the loader knows it.
  Bytes bytes;
  // This is the index in `Inputs::sequence` of the library itself, or of the library on the line that needs
  // it, directly or not. It is unset if the library is known only because another has borrowed from it.
  std::optional<std::size_t> position = {};
  // Whether it will be in the process. Under --as-needed, the linker drops a library that no host code uses.
  bool is_loaded = true;
  Strings needs = {};  // These are its DT_NEEDED entries.
};

struct SharedLibraries {
  // These are in the loader's search order: first those on the line, and then their needs, breadth first.
  std::vector<SharedLibrary> found;
  // These names are needed by one of `found`, but no file was found for them.
  Strings missing;
  // These own the bytes of the libraries that are not on the line.
  std::vector<MappedFile> files;

  // Marks the library with this name as loaded, together with all that it needs.
  void mark_loaded(const std::string& name);
};

// Returns the libraries of a link. Those that are not on the line are sought much as the linker seeks them.
SharedLibraries shared_libraries_of(const ResolvedInputs& resolved);

// Returns the libraries of a linked file, with that file as the first. The system's folders are not searched.
SharedLibraries shared_libraries_of(const std::string& path, Bytes bytes);

// Returns the name by which the loader knows a library: its soname, or else the name of its file.
std::string loader_name_of(const std::string& path, const elf::File& file);

}  // namespace gpu_ld
