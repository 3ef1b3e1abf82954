#include "gpu_ld/inputs/library_search.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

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
  return !gpu_ld::find_file(folders, file_names(name, false, linux_system));
}

std::string LibrarySearch::in_sysroot(const std::string& path) const {
  for (const std::string_view mark : {"=", "$SYSROOT"}) {
    if (path.starts_with(mark)) return link_->sysroot + path.substr(mark.size());
  }
  return path;
}

std::string LibrarySearch::seen_from(const std::string& script, const std::string& path) const {
  const std::string& sysroot = link_->sysroot;
  const bool is_inside = !sysroot.empty() && real_path(script).starts_with(real_path(sysroot) + "/");
  return is_inside && path.starts_with('/') ? sysroot + path : in_sysroot(path);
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

std::optional<std::string> LibrarySearch::find_any(const Strings& names, const IsCompatible& is_compatible,
                                                   bool ask_host) const {
  const auto look_in = [&](const Strings& folders) -> std::optional<std::string> {
    for (const std::string& folder : folders) {
      for (const std::string& name : names) {
        std::string path = fmt::format("{}{}{}", in_sysroot(folder), folder.ends_with('/') ? "" : "/", name);
        if (is_file(path) && is_compatible(path)) return path;
      }
    }
    return std::nullopt;
  };
  if (auto found = look_in(link_->driver_folders); found || !ask_host || !may_ask_host_) return found;
  Strings folders = default_folders();
  append(folders, link_->linker_folders);
  append(folders, script_folders_);
  // These are in the linker's own script, which -r does without.
  if (link_->output_kind != OutputKind::relocatable)
    append(folders, {fmt::format("=/usr/local/lib/{}-linux-gnu", this_machine()), "=/usr/local/lib64",
                     "=/usr/local/lib"});
  return look_in(folders);
}

std::optional<std::string> LibrarySearch::find(const std::string& name, bool prefer_static,
                                               const TargetSystem& system,
                                               const IsCompatible& is_compatible) const {
  return find_any(file_names(name, prefer_static, system), is_compatible, !is_surely_of_libc(name));
}

std::optional<std::string> LibrarySearch::find_file(const std::string& name) const {
  return find_any(
      {name}, [](const std::string&) { return true; }, true);
}

}  // namespace gpu_ld
