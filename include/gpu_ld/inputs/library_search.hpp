// Where the linker looks for `-lname`: gcc's own -L folders, gcc's default ones with LIBRARY_PATH, the -L
// folders inside -Wl, those that scripts add, and last the linker's built-in ones.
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
  void reach_everywhere() { may_ask_host_ = true; }

  // `name` is what follows -l. The host compiler is asked for its folders only if the user's do not have it.
  std::optional<std::string> find(const std::string& name, bool prefer_static, const TargetSystem& system,
                                  const IsCompatible& is_compatible) const;

  // The same search for an exact file name.
  std::optional<std::string> find_file(const std::string& name) const;

  // Whether -l`name`, if gcc's own -L folders do not have it, can only be a part of the C library. That holds
  // no CUDA code, and is not worth a child process to find.
  bool is_surely_of_libc(const std::string& name) const;

  bool is_in_users_folder(const std::string& path) const;

  void add_folder(const std::string& folder) { script_folders_.push_back(folder); }

  // A leading `=` or `$SYSROOT` stands for the sysroot.
  std::string in_sysroot(const std::string& path) const;

  // Where an absolute path in `script` leads: a script inside the sysroot speaks of the sysroot.
  std::string seen_from(const std::string& script, const std::string& path) const;

 private:
  std::optional<std::string> find_any(const Strings& names, const IsCompatible& is_compatible,
                                      bool ask_host) const;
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
