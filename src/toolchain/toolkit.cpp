#include "gpu_ld/toolchain/toolkit.hpp"

#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/overlay.hpp"

namespace gpu_ld {
namespace {

std::string output_of(const std::string& program, const Strings& arguments) {
  const Finished finished = run_trial(Command::of(program, arguments));
  return finished.status == 0 ? finished.output : "";
}

struct Abilities {
  std::string release;  // "13.0.88"
  std::string architectures;
};

// Nearly every link needs both answers, so the two questions are asked side by side.
Abilities abilities_of(const Toolkit& toolkit, Answers& answers) {
  const std::string& text = answers.recall({fingerprint_of(toolkit.tool("nvcc")), "abilities"}, [&] {
    const std::vector<Finished> said = run_trials(
        {Command::of(toolkit.nvcc(), {"--version"}), Command::of(toolkit.nvcc(), {"--list-gpu-code"})});
    const std::string_view release = said[0].status == 0 ? text_after(said[0].output, ", V", "\r\n") : "";
    return release.empty() ? "" : fmt::format("{} {}", release, said[1].status == 0 ? said[1].output : "");
  });
  return {text.substr(0, text.find(' ')), std::string(text_after(text, " ", ""))};
}

// nvcc works only when it is run from the folder that has its profile.
std::optional<std::string> folder_with_profile(const std::string& nvcc) {
  for (const std::string& folder : {parent_of(nvcc), parent_of(real_path(nvcc))}) {
    if (is_file(path_join(folder, "nvcc.profile"))) return folder;
  }
  return std::nullopt;
}

// What can change where a wrapper leads: itself, PATH, and the variables that it names if it is a script.
Strings influences_on(const std::string& wrapper) {
  Strings influences = {absolute_path(wrapper), fingerprint_of(wrapper), variable("PATH")};
  const auto file = MappedFile::open(wrapper);
  if (!file || !file->bytes().starts_with("#!")) return influences;
  for (const std::string& entry : variables()) {
    if (contains_word(file->bytes(), entry.substr(0, entry.find('=')))) influences.push_back(entry);
  }
  return influences;
}

Strings target_folders(const std::string& root, const std::string& machine) {
  Strings folders = {fmt::format("{}/targets/{}-linux", root, machine)};
  if (machine == "aarch64") folders.push_back(root + "/targets/sbsa-linux");
  return folders;
}

Strings library_folders(const std::string& root, const std::string& machine) {
  Strings folders;
  if (machine == this_machine()) folders.push_back(root + "/lib64");
  for (const std::string& target : target_folders(root, machine)) folders.push_back(target + "/lib");
  append(folders, {fmt::format("{}/lib/{}-linux-gnu", root, machine), root + "/lib64", root + "/lib/x64",
                   root + "/lib"});

  const std::string real = real_path(root);
  const std::string parent = parent_of(real);
  if (file_name_of(parent) == "nvidia") append(folders, {parent + "/cudnn/lib", parent + "/nccl/lib"});
  if (file_name_of(parent) == "cuda" || file_name_of(real) == "cuda") {
    const bool is_versioned = file_name_of(parent) == "cuda";
    const std::string release = is_versioned ? parent_of(parent) : parent;
    const std::string version = is_versioned ? fmt::format("/{}", file_name_of(real)) : "";
    append(folders, {fmt::format("{}/math_libs{}/lib64", release, version),
                     fmt::format("{}/comm_libs{}/nccl/lib", release, version)});
  }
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

void add_parts_elsewhere(Toolkit& toolkit, Answers& answers) {
  NvccFolders folders = folders_of_nvcc(toolkit, answers);
  append(folders.libraries, folders_in_variable("LIBRARY_PATH"));
  if (!toolkit.has_runtime()) append(toolkit.library_folders, folders.libraries);
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) append(folders.headers, folders_in_variable(name));
  if (const auto header = find_file(folders.headers, {"cuda_runtime.h"}); header && toolkit.include.empty())
    toolkit.include = absolute_path(parent_of(*header));
  if (is_folder(folders.libdevice)) toolkit.nvvm = parent_of(real_path(folders.libdevice));
}

Architectures parse_capabilities(const std::string& text) {
  Architectures found;
  for (const std::string& word : split(replace_all(text, ".", ""), ", \r\n")) {
    if (const auto architecture = Architecture::parse(word)) found.push_back(*architecture);
  }
  return sorted_unique(found);
}

}  // namespace

std::string Toolkit::nvcc() const {
  return wrapper.empty() ? program_file(path_join(tools, "nvcc")) : wrapper;
}

bool Toolkit::is_home_of_nvcc() const { return is_file(path_join(root, "bin/nvcc.profile")); }

std::string Toolkit::name() const { return fmt::format("CUDA {} in {}", version.name(), root); }

std::optional<std::string> Toolkit::find_library(const std::string& name) const {
  for (const std::string_view subfolder : {"", "stubs/"}) {
    for (const std::string& folder : library_folders) {
      const Strings found = glob_in(folder, std::string(subfolder) + name);
      if (!found.empty()) return found.back();  // libx.so.13 rather than libx.so.13.0.88
    }
  }
  return std::nullopt;
}

std::string Toolkit::tool(const std::string& name) const {
  const std::string file = program_file(name);
  return find_file(Strings{tools, root + "/bin"}, {file}).value_or(path_join(tools, file));
}

std::string identity_of(const Strings& files, Answers& answers) {
  Strings question = {"identity"};
  for (const std::string& path : files) question.push_back(fingerprint_of(path));
  return answers.recall(question, [&] {
    Hasher hasher;
    for (const std::string& path : files) hasher.file(path);
    return hasher.digest();
  });
}

std::string home_of_nvcc(const std::string& nvcc, Answers& answers) {
  if (auto folder = folder_with_profile(nvcc)) return std::move(*folder);
  // It shows its settings before it misses its input.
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
  toolkit.root = toolkit_behind(root).empty() ? absolute_path(root) : toolkit_behind(root);
  while (toolkit.root.size() > 1 && toolkit.root.ends_with('/')) toolkit.root.pop_back();
  const std::string nvcc = program_file(path_join(toolkit.root, "bin/nvcc"));
  if (!is_executable(nvcc) || is_ourselves(nvcc)) return std::nullopt;
  toolkit.tools = home_of_nvcc(nvcc, answers);
  if (!is_same_file(nvcc, toolkit.nvcc())) toolkit.wrapper = nvcc;

  toolkit.release = abilities_of(toolkit, answers).release;
  const auto version = CudaVersion::parse(toolkit.release);
  if (!version) return std::nullopt;
  toolkit.version = *version;
  toolkit.library_folders = library_folders(toolkit.root, machine);
  toolkit.include = include_folder(toolkit, machine);
  if (toolkit.is_home_of_nvcc() && (!toolkit.has_runtime() || toolkit.include.empty()))
    add_parts_elsewhere(toolkit, answers);
  return toolkit;
}

NvccFolders folders_of_nvcc(const Toolkit& toolkit, Answers& answers) {
  // The profile adds to these variables. nvcc shows its settings before it misses its input.
  const Strings question = {
      "settings",    fingerprint_of(toolkit.nvcc()), fingerprint_of(path_join(toolkit.tools, "nvcc.profile")),
      toolkit.tools, variable("INCLUDES"),           variable("LIBRARIES")};
  const std::string& settings = answers.recall(question, [&] {
    return run_trial(Command::of(toolkit.nvcc(), {"-v", "no-input"})).errors;
  });
  // It shows a setting each time that the profile changes it.
  const auto setting = [&](std::string_view name) {
    const std::string label = fmt::format("#$ {}=", name);
    const std::size_t last = settings.rfind(label);
    return last == std::string::npos ? "" : text_after(std::string_view(settings).substr(last), label, "\n");
  };
  const auto values = [&](std::string_view name, std::string_view option) {
    Strings found;
    for (const std::string& word : split_response_file(setting(name), Escaping::shell)) {
      if (word.starts_with(option)) found.push_back(word.substr(option.size()));
    }
    return found;
  };
  return {.headers = values("INCLUDES", "-I"),
          .libraries = values("LIBRARIES", "-L"),
          .libdevice = std::string(setting("NVVMIR_LIBRARY_DIR"))};
}

std::vector<unsigned> supported_architectures(const Toolkit& toolkit, Answers& answers) {
  const std::string list = abilities_of(toolkit, answers).architectures;
  std::vector<unsigned> numbers;
  for (const Architecture architecture : parse_capabilities(replace_all(list, "sm_", ""))) {
    append_unique(numbers, architecture.number);
  }
  if (numbers.empty()) throw Error(fmt::format("`{} --list-gpu-code` lists no architecture", toolkit.nvcc()));
  return numbers;
}

// Its oldest, but that CUDA 12 passes over sm_50.
Architecture default_architecture(const Toolkit& toolkit, Answers& answers) {
  return {std::max(52U, supported_architectures(toolkit, answers).front())};
}

bool has_option(const Toolkit& toolkit, std::string_view long_name, Answers& answers) {
  const std::string& names = answers.recall({fingerprint_of(toolkit.tool("nvcc")), "options"}, [&] {
    std::string found;
    for (const std::string& line : split(output_of(toolkit.nvcc(), {"--help"}), "\r\n")) {
      if (line.starts_with("--")) found += line.substr(0, line.find(' ')) + " ";
    }
    return found;
  });
  return is_one_of(long_name, split(names, " "));
}

bool ptxas_has_threads(const Toolkit& toolkit, Answers& answers) {
  const std::string ptxas = toolkit.tool("ptxas");
  return is_executable(ptxas) && "yes" == answers.recall({fingerprint_of(ptxas), "threads"}, [&] {
    return contains(output_of(ptxas, {"--help"}), "--split-compile") ? "yes" : "no";
  });
}

Architectures installed_architectures(const Toolkit& toolkit) {
  if (const std::string query = toolkit.tool("__nvcc_device_query"); is_executable(query)) {
    if (Architectures found = parse_capabilities(output_of(query, {})); !found.empty()) return found;
  }
  const auto smi = first_on_path("nvidia-smi");
  return parse_capabilities(smi ? output_of(*smi, {"--query-gpu=compute_cap", "--format=csv,noheader"}) : "");
}

}  // namespace gpu_ld
