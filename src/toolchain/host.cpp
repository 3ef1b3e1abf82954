#include "gpu_ld/toolchain/host.hpp"

#include "gpu_ld/cli/gpu_nvcc.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

// Lists the drivers that are running us, one a line.
constexpr const char* callers_variable = "GPU_LD_INTERNAL_CALLERS";
constexpr const char* final_variable = "GPU_LD_INTERNAL_FINAL";

// By this section one gpu-ld knows another, even a copy of another version under another name.
[[gnu::used, gnu::section(".gpu_ld.driver")]] const char mark = 0;

std::string real_name(const std::string& path) { return program_name(real_path(path)); }

enum class Kind {
  compiler,
  gpu_ld,
  launcher,  // Installed as links called gcc and so on; it runs the next program of that name on PATH.
  script,
};

struct Program {
  std::string path;
  Kind kind = Kind::compiler;
};

bool has_mark(Bytes program) {
  if (elf::is_supported(program)) return elf::File(program).find_section(".gpu_ld.driver").has_value();
  const auto is_mark = [](const coff::Section& section) { return section.name.starts_with(".gpu_ld."); };
  return coff::is_image(program) && std::ranges::any_of(coff::File(program).sections(), is_mark);
}

Kind kind_of(const std::string& path) {
  const std::string name = real_name(path);
  if (is_compiler_cache(name) || is_one_of(name, {"distcc", "icecc"})) return Kind::launcher;
  const auto file = MappedFile::open(path);
  if (file && file->bytes().starts_with("#!")) return Kind::script;
  const bool is_marked = file && reading(path, [&] { return has_mark(file->bytes()); });
  return is_marked || is_same_file(path, this_program()) ? Kind::gpu_ld : Kind::compiler;
}

Strings default_drivers(const std::string& program) {
  if (program == "gpu-ld" || program == "gpu-cc")
    return runs_on_windows ? Strings{"gcc", "cc", "clang"} : Strings{"gcc", "cc"};
  if (program == "gpu-c++" || is_nvccs_name(program))
    return runs_on_windows ? Strings{"g++", "c++", "clang++"} : Strings{"g++", "c++"};
  if (program == "gpu-fc") return {"gfortran"};
  return {program};
}

bool is_caller(const std::string& path) {
  const Strings callers = split(variable(callers_variable), "\n");
  return !callers.empty() && is_one_of(absolute_path(path), callers);
}

Command command_of(const std::string& path, const Strings& arguments) {
  Command command = Command::of(path, arguments);
  command.reads_response_files = true;
  command.set[callers_variable] = fmt::format("{}\n{}", variable(callers_variable), absolute_path(path));
  return command;
}

// The programs that do not lead back to us. What follows a real compiler cannot matter, and is not looked at.
std::vector<Program> usable_programs(const Strings& found) {
  std::vector<Program> programs;
  for (const std::string& path : found) {
    if (is_caller(path)) continue;
    if (programs.emplace_back(Program{path, kind_of(path)}).kind == Kind::compiler) break;
  }
  if (std::erase_if(programs, [](const Program& program) { return program.kind == Kind::gpu_ld; }) != 0) {
    std::erase_if(programs, [](const Program& program) { return program.kind == Kind::launcher; });
  }
  return programs;
}

}  // namespace

bool is_compiler_cache(std::string_view program) {
  return is_one_of(program, {"ccache", "sccache", "buildcache"});
}

bool leads_back_to_us(const std::string& name) {
  const Strings found = programs_on_path(name);
  return !found.empty() && usable_programs(found).empty();
}

bool is_ourselves(const std::string& path) { return is_caller(path) || kind_of(path) == Kind::gpu_ld; }

std::optional<Command> command_for_program(const std::string& name) {
  const std::vector<Program> usable = usable_programs(programs_on_path(name));
  if (usable.empty()) return std::nullopt;
  const auto& [path, kind] = usable.front();
  // A real compiler cannot come back by accident, and its children must not think that it has.
  Command command = kind == Kind::compiler ? Command::of(path, {}) : command_of(path, {});
  command.reads_response_files = false;
  return command;
}

std::string compiler_of_ghc(const Strings& library_folders) {
  for (const std::string& named : library_folders) {
    if (!file_name_of(named).starts_with("rts")) continue;
    for (std::string folder = absolute_path(named); folder != parent_of(folder); folder = parent_of(folder)) {
      if (auto path = find_file(Strings{folder + "/mingw/bin"}, {"clang.exe", "gcc.exe"}))
        return std::move(*path);
    }
  }
  return {};
}

Host find_host(const std::string& program, const std::string& driver, const Strings& target_flags) {
  if (driver.empty() && has_folder(program) && leads_back_to_us(program))
    return find_host(file_name_of(program), {}, target_flags);
  const Strings names = driver.empty() ? default_drivers(program) : Strings{driver};
  bool leads_back = false;
  for (const std::string& name : names) {
    const Strings found = programs_on_path(name);
    const std::vector<Program> usable = usable_programs(found);
    leads_back |= !found.empty();
    if (usable.empty() && !driver.empty() && std::ranges::any_of(found, is_caller))
      return find_host(program, {}, target_flags);
    if (usable.empty()) continue;
    const std::string& path = usable.front().path;
    const auto behind =
        std::ranges::find_if(usable, [](const Program& each) { return each.kind != Kind::launcher; });
    const Program& real = behind != usable.end() ? *behind : usable.front();
    // gcc finds its own files by looking argv[0] up on PATH, so a bare name must lead to it.
    return {path == found.front() ? name : path, path, absolute_path(real.path), target_flags,
            real.kind == Kind::script};
  }
  throw Error(fmt::format("cannot find the host compiler {}", join(names, " or ")),
              {leads_back ? "that name leads back to gpu-ld; name a real compiler with --gpu-host=DRIVER"
                          : "install it, or name another with --gpu-host=DRIVER"});
}

bool line_is_final() { return !variable(final_variable).empty(); }

Command Host::command(const Strings& arguments) const {
  Command command = command_of(path, arguments);
  command.argv.front() = name;
  return command;
}

Command Host::final_command(const Strings& arguments) const {
  Command result = command(arguments);
  result.set[final_variable] = name;
  return result;
}

Command Host::own_command(const Strings& arguments) const {
  Command command = command_of(compiler, target_flags);
  command.set[final_variable] = name;
  append(command.argv, arguments);
  return command;
}

}  // namespace gpu_ld
