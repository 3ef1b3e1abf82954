// Finds the file for `-lname` as the linker would. The folders are searched in this order:
//
//  1. the -L folders that are given to gcc itself;
//  2. gcc's default folders, with those of LIBRARY_PATH;
//  3. the -L folders inside -Wl;
//  4. the folders that linker scripts add;
//  5. the linker's built-in folders.
#pragma once

#include <functional>

#include "gpu_ld/inputs/target_system.hpp"
#include "gpu_ld/probe/context.hpp"

namespace gpu_ld {

class LibrarySearch {
 public:
  // The linker passes over a library that is built for another processor.
  using IsCompatible = std::function<bool(const std::string& path)>;

  explicit LibrarySearch(const Context& context) : probes_(&context.probes), link_(&context.request.link) {}

  // Until this is called, only gcc's own -L folders are searched, and the host compiler is asked nothing.
  void allow_all_folders() { may_ask_host_ = true; }

  // `name` is what follows -l. The host compiler is asked for its folders only if the user's do not have it.
  std::optional<std::string> find(const std::string& name, bool prefer_static, const TargetSystem& system,
                                  const IsCompatible& is_compatible) const;

  // Does the same search for an exact file name.
  std::optional<std::string> find_file(const std::string& name) const;

  // Whether -l`name`, if gcc's own -L folders do not have it, can only be a part of the C library. That holds
  // no CUDA code, and is not worth a child process to find.
  bool is_surely_of_libc(const std::string& name) const;

  // Whether the file lies in a folder that the line names with -L.
  bool is_in_users_folder(const std::string& path) const;

  // Adds a folder that a script names with SEARCH_DIR.
  void add_folder(const std::string& folder) { script_folders_.push_back(folder); }

  // Replaces a leading `=` or `$SYSROOT` with the sysroot.
  std::string in_sysroot(const std::string& path) const;

  // Returns the file that `script` means by `path`. In a script that lies inside the sysroot, an absolute
  // path starts at the sysroot.
  std::string path_in_script(const std::string& script, const std::string& path) const;

 private:
  // The first step of the search needs no child process, and the others do.
  enum class Steps { only_first, all };

  std::optional<std::string> find_any(const Strings& names, const IsCompatible& is_compatible,
                                      Steps steps) const;
  std::optional<std::string> find_in(const Strings& folders, const Strings& names,
                                     const IsCompatible& is_compatible) const;
  const Strings& default_folders() const;

  const Probes* probes_;
  const LinkLine* link_;
  Strings script_folders_;
  bool may_ask_host_ = false;
  mutable std::optional<Strings> default_folders_;
};

// Whether the C library has a part of this name. A user's library may have the same.
bool is_c_runtime_library(std::string_view name);

}  // namespace gpu_ld
