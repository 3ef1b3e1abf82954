#include "gpu_ld/inputs/library_search.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// `-l:libk.a` names a file exactly.
Strings file_names(const std::string& name, bool prefer_static, const TargetSystem& system) {
  if (name.starts_with(':')) return {name.substr(1)};
  return system.library_files(name, prefer_static);
}

}  // namespace

bool is_c_runtime_library(std::string_view name) {
  return is_one_of(name, {"c", "m", "dl", "rt", "pthread", "util", "gcc", "gcc_s", "gcc_eh"});
}

bool LibrarySearch::is_surely_of_libc(const std::string& name) const {
  if (!is_c_runtime_library(name)) return false;
  Strings folders = folders_in_variable("LIBRARY_PATH");
  append(folders, link_->linker_folders);
  append(folders, script_folders_);
  return !gpu_ld::find_file(folders, file_names(name, /*prefer_static=*/false, linux_system));
}

std::string LibrarySearch::in_sysroot(const std::string& path) const {
  for (const std::string_view mark : {"=", "$SYSROOT"}) {
    if (path.starts_with(mark)) return link_->sysroot + path.substr(mark.size());
  }
  return path;
}

std::string LibrarySearch::path_in_script(const std::string& script, const std::string& path) const {
  const std::string& sysroot = link_->sysroot;
  const bool is_inside = !sysroot.empty() && real_path(script).starts_with(real_path(sysroot) + "/");
  if (is_inside && path.starts_with('/')) return sysroot + path;
  return in_sysroot(path);
}

bool LibrarySearch::is_in_users_folder(const std::string& path) const {
  const auto holds_it = [&](const std::string& folder) {
    return is_same_file(in_sysroot(folder), parent_of(path));
  };
  return std::ranges::any_of(link_->driver_folders, holds_it) ||
         std::ranges::any_of(link_->linker_folders, holds_it);
}

const Strings& LibrarySearch::default_folders() const {
  if (!default_folders_) {
    default_folders_ = probes_->library_folders();
    std::erase_if(*default_folders_, [](const std::string& folder) { return !is_folder(folder); });
  }
  return *default_folders_;
}

// All names are tried in one folder before the next, so an earlier libk.a beats a later libk.so.
std::optional<std::string> LibrarySearch::find_in(const Strings& folders, const Strings& names,
                                                  const IsCompatible& is_compatible) const {
  for (const std::string& folder : folders) {
    const std::string_view separator = folder.ends_with('/') ? "" : "/";
    for (const std::string& name : names) {
      std::string path = fmt::format("{}{}{}", in_sysroot(folder), separator, name);
      if (is_file(path) && is_compatible(path)) return path;
    }
  }
  return std::nullopt;
}

std::optional<std::string> LibrarySearch::find_any(const Strings& names, const IsCompatible& is_compatible,
                                                   Steps steps) const {
  if (auto found = find_in(link_->driver_folders, names, is_compatible)) return found;
  if (steps == Steps::only_first || !may_ask_host_) return std::nullopt;

  Strings folders = default_folders();
  append(folders, link_->linker_folders);
  append(folders, script_folders_);
  // The built-in folders are in the linker's own script, which -r does without.
  if (link_->output_kind != OutputKind::relocatable) {
    append(folders, {fmt::format("=/usr/local/lib/{}-linux-gnu", this_machine()), "=/usr/local/lib64",
                     "=/usr/local/lib"});
  }
  return find_in(folders, names, is_compatible);
}

std::optional<std::string> LibrarySearch::find(const std::string& name, bool prefer_static,
                                               const TargetSystem& system,
                                               const IsCompatible& is_compatible) const {
  const Steps steps = is_surely_of_libc(name) ? Steps::only_first : Steps::all;
  return find_any(file_names(name, prefer_static, system), is_compatible, steps);
}

std::optional<std::string> LibrarySearch::find_file(const std::string& name) const {
  const auto accept_any = [](const std::string&) { return true; };
  return find_any({name}, accept_any, Steps::all);
}

}  // namespace gpu_ld
