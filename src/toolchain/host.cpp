#include "gpu_ld/toolchain/host.hpp"

#include "gpu_ld/cli/gpu_nvcc.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

// This variable lists the paths of the drivers that a gpu-ld above us has started, one on each line.
constexpr const char* callers_variable = "GPU_LD_INTERNAL_CALLERS";
// This variable is set if a gpu-ld above us has done all the work on the line.
constexpr const char* final_variable = "GPU_LD_INTERNAL_FINAL";

// By this section one gpu-ld knows another, even a copy of another version under another name.
[[gnu::used, gnu::section(".gpu_ld.driver")]] const char mark = 0;

std::string real_name(const std::string& path) { return program_name(real_path(path)); }

enum class Kind {
  compiler,
  gpu_ld,
  launcher,  // It is installed as links called gcc and so on, and runs the next program of that name on PATH.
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
  if (is_marked || is_same_file(path, this_program())) return Kind::gpu_ld;
  return Kind::compiler;
}

// The drivers that we stand in for under the name `program`, in the order in which they are tried.
Strings default_drivers(const std::string& program) {
  if (program == "gpu-ld" || program == "gpu-cc") {
    if (runs_on_windows) return {"gcc", "cc", "clang"};
    return Strings{"gcc", "cc"};
  }
  if (program == "gpu-c++" || is_nvccs_name(program)) {
    if (runs_on_windows) return {"g++", "c++", "clang++"};
    return Strings{"g++", "c++"};
  }
  if (program == "gpu-fc") return {"gfortran"};
  return {program};
}

// Whether this driver is already running above us, so that to run it would lead back to us again.
bool is_caller(const std::string& path) {
  const Strings callers = split(variable(callers_variable), "\n");
  return !callers.empty() && is_one_of(absolute_path(path), callers);
}

// A command that adds the driver to the list of callers, for any gpu-ld that the driver starts.
Command command_of(const std::string& path, const Strings& arguments) {
  Command command = Command::of(path, arguments);
  command.reads_response_files = true;
  command.set[callers_variable] = fmt::format("{}\n{}", variable(callers_variable), absolute_path(path));
  return command;
}

// Those of the programs `found` on PATH that do not lead back to us. The list ends at the first real
// compiler, since what follows it cannot matter. If there is a gpu-ld before that, a launcher might run it,
// so the launchers are dropped too:
//
//     ccache, /usr/bin/gcc            both are usable
//     ccache, gpu-ld, /usr/bin/gcc    only /usr/bin/gcc is usable
std::vector<Program> usable_programs(const Strings& found) {
  std::vector<Program> programs;
  bool has_gpu_ld = false;
  for (const std::string& path : found) {
    if (is_caller(path)) continue;
    const Kind kind = kind_of(path);
    if (kind == Kind::gpu_ld) {
      has_gpu_ld = true;
      continue;
    }
    programs.push_back({path, kind});
    if (kind == Kind::compiler) break;
  }
  if (has_gpu_ld) std::erase_if(programs, [](const Program& each) { return each.kind == Kind::launcher; });
  return programs;
}

// The program that does the compiling: the first that is not a launcher, if there is one.
const Program& behind_launchers(const std::vector<Program>& usable) {
  for (const Program& program : usable) {
    if (program.kind != Kind::launcher) return program;
  }
  return usable.front();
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
  // A real compiler is not listed as a caller. It cannot lead back to us by accident, so a gpu-ld that it
  // does start may run it again.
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
  // A path that leads back to us says only which kind of driver is meant.
  if (driver.empty() && has_folder(program) && leads_back_to_us(program))
    return find_host(file_name_of(program), {}, target_flags);
  const Strings names = driver.empty() ? default_drivers(program) : Strings{driver};
  bool leads_back = false;
  for (const std::string& name : names) {
    const Strings found = programs_on_path(name);
    const std::vector<Program> usable = usable_programs(found);
    if (usable.empty()) {
      // The chosen driver has called us back, as mpicxx may. It now needs the compiler that we stand in for.
      if (!driver.empty() && std::ranges::any_of(found, is_caller))
        return find_host(program, {}, target_flags);
      if (!found.empty()) leads_back = true;
      continue;
    }
    const std::string& path = usable.front().path;
    const Program& compiler = behind_launchers(usable);
    // gcc finds its own files by looking argv[0] up on PATH, so a bare name will do only if it leads to gcc.
    return {.name = path == found.front() ? name : path,
            .path = path,
            .compiler = absolute_path(compiler.path),
            .target_flags = target_flags,
            .is_script = compiler.kind == Kind::script};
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
