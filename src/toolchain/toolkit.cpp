#include "gpu_ld/toolchain/toolkit.hpp"

#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/overlay.hpp"

namespace gpu_ld {
namespace {

// nvcc works only when it is run from the folder that has its profile.
std::optional<std::string> folder_with_profile(const std::string& nvcc) {
  for (const std::string& folder : {parent_of(nvcc), parent_of(real_path(nvcc))}) {
    if (is_file(path_join(folder, "nvcc.profile"))) return folder;
  }
  return std::nullopt;
}

// All that can change where a wrapper leads: the wrapper itself, PATH, and, if it is a script, the variables
// that it names.
Strings influences_on(const std::string& wrapper) {
  Strings influences = {absolute_path(wrapper), fingerprint_of(wrapper), variable("PATH")};
  const auto file = MappedFile::open(wrapper);
  if (!file || !file->bytes().starts_with("#!")) return influences;
  for (const std::string& entry : variables()) {
    if (contains_word(file->bytes(), entry.substr(0, entry.find('=')))) influences.push_back(entry);
  }
  return influences;
}

// The folders under targets/ for this processor. NVIDIA calls the one for Arm servers sbsa.
Strings target_folders(const std::string& root, const std::string& machine) {
  Strings folders = {fmt::format("{}/targets/{}-linux", root, machine)};
  if (machine == "aarch64") folders.push_back(root + "/targets/sbsa-linux");
  return folders;
}

// The folders in which the HPC SDK keeps the math libraries and NCCL. Its toolkit is RELEASE/cuda/VERSION or
// RELEASE/cuda, and those folders have a version if the toolkit's has.
Strings hpc_sdk_library_folders(const std::string& real_root) {
  const std::string parent = parent_of(real_root);
  std::string release;
  std::string version;
  if (file_name_of(parent) == "cuda") {
    release = parent_of(parent);
    version = fmt::format("/{}", file_name_of(real_root));
  } else if (file_name_of(real_root) == "cuda") {
    release = parent;
  } else {
    return {};
  }
  return {fmt::format("{}/math_libs{}/lib64", release, version),
          fmt::format("{}/comm_libs{}/nccl/lib", release, version)};
}

// Tries the library folders of every layout, and returns those that exist. ROOT/lib64 is for the toolkit's
// own processor, so in a link for another it comes after the folders that are named for that one.
Strings library_folders(const std::string& root, const std::string& machine) {
  Strings folders;
  if (machine == this_machine()) folders.push_back(root + "/lib64");
  for (const std::string& target : target_folders(root, machine)) folders.push_back(target + "/lib");
  append(folders, {fmt::format("{}/lib/{}-linux-gnu", root, machine), root + "/lib64", root + "/lib/x64",
                   root + "/lib"});

  const std::string real = real_path(root);
  const std::string parent = parent_of(real);
  const bool is_wheel = file_name_of(parent) == "nvidia";
  if (is_wheel) append(folders, {parent + "/cudnn/lib", parent + "/nccl/lib"});
  append(folders, hpc_sdk_library_folders(real));
  std::erase_if(folders, [](const std::string& folder) { return !is_folder(folder); });
  return folders;
}

std::string include_folder(const Toolkit& toolkit, const std::string& machine) {
  Strings folders;
  for (const std::string& root : {toolkit.root, parent_of(toolkit.tools)}) {
    folders.push_back(root);
    append(folders, target_folders(root, machine));
    append(folders, target_folders(root, this_machine()));
  }
  const auto header = find_file(folders, {"include/fatbinary_section.h"});
  return header ? parent_of(*header) : "";
}

// Completes a toolkit whose parts have folders of their own, as under Nix and Spack, from nvcc's profile and
// the compiler's variables.
void add_parts_elsewhere(Toolkit& toolkit, Answers& answers) {
  NvccFolders folders = folders_in_nvcc_profile(toolkit, answers);
  append(folders.libraries, folders_in_variable("LIBRARY_PATH"));
  if (!toolkit.has_runtime()) append(toolkit.library_folders, folders.libraries);
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) append(folders.headers, folders_in_variable(name));
  if (toolkit.include.empty()) {
    if (const auto header = find_file(folders.headers, {"cuda_runtime.h"}))
      toolkit.include = absolute_path(parent_of(*header));
  }
  if (is_folder(folders.libdevice)) toolkit.nvvm = parent_of(real_path(folders.libdevice));
}

}  // namespace

std::string Toolkit::nvcc() const {
  return wrapper.empty() ? program_file(path_join(tools, "nvcc")) : wrapper;
}

bool Toolkit::has_nvcc_profile() const { return is_file(path_join(root, "bin/nvcc.profile")); }

std::string Toolkit::name() const { return fmt::format("CUDA {} in {}", version.name(), root); }

std::optional<std::string> Toolkit::find_library(const std::string& name) const {
  for (const std::string_view subfolder : {"", "stubs/"}) {
    for (const std::string& folder : library_folders) {
      const Strings found = glob_in(folder, std::string(subfolder) + name);
      // The last has the lowest version, so this prefers libx.so.13 to libx.so.13.0.88.
      if (!found.empty()) return found.back();
    }
  }
  return std::nullopt;
}

std::string Toolkit::tool(const std::string& name) const {
  const std::string file = program_file(name);
  return find_file(Strings{tools, root + "/bin"}, {file}).value_or(path_join(tools, file));
}

std::string remembered_digest_of(const Strings& files, Answers& answers) {
  Strings question = {"identity"};
  for (const std::string& path : files) question.push_back(fingerprint_of(path));
  return answers.recall(question, [&] {
    Hasher hasher;
    for (const std::string& path : files) hasher.file(path);
    return hasher.digest();
  });
}

std::string real_folder_of_nvcc(const std::string& nvcc, Answers& answers) {
  if (auto folder = folder_with_profile(nvcc)) return std::move(*folder);
  // `nvcc -v` prints its own folder as _HERE_ before it finds that the input is missing.
  const std::string& home = answers.recall(influences_on(nvcc), [&] {
    return std::string(
        text_after(run_trial(Command::of(nvcc, {"-v", "no-input"})).errors, "#$ _HERE_=", "\n"));
  });
  if (home.empty() || !is_executable(program_file(path_join(home, "nvcc")))) return parent_of(nvcc);
  return absolute_path(home);
}

bool has_nvcc(const std::string& root) {
  return !root.empty() && is_executable(program_file(path_join(root, "bin/nvcc")));
}

std::optional<Toolkit> open_toolkit(const std::string& root, const std::string& machine, Answers& answers) {
  Toolkit toolkit;
  toolkit.root = toolkit_behind(root);
  if (toolkit.root.empty()) toolkit.root = absolute_path(root);
  while (toolkit.root.size() > 1 && toolkit.root.ends_with('/')) toolkit.root.pop_back();
  const std::string nvcc = program_file(path_join(toolkit.root, "bin/nvcc"));
  if (!is_executable(nvcc) || is_ourselves(nvcc)) return std::nullopt;
  toolkit.tools = real_folder_of_nvcc(nvcc, answers);
  if (!is_same_file(nvcc, toolkit.nvcc())) toolkit.wrapper = nvcc;

  toolkit.release = release_of(toolkit, answers);
  const auto version = CudaVersion::parse(toolkit.release);
  if (!version) return std::nullopt;
  toolkit.version = *version;
  toolkit.library_folders = library_folders(toolkit.root, machine);
  toolkit.include = include_folder(toolkit, machine);
  const bool lacks_parts = toolkit.has_nvcc_profile() && (!toolkit.has_runtime() || toolkit.include.empty());
  if (lacks_parts) add_parts_elsewhere(toolkit, answers);
  return toolkit;
}

}  // namespace gpu_ld
