#include "gpu_ld/compile/for_windows.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/architecture_requests.hpp"

namespace gpu_ld {
namespace {

// In place of the header that clang would include: the runtime's API, the built-in variables, C's mathematics
// and printf.
std::string prelude_for_clang() {
  std::string text = "#pragma clang system_header\n";
  for (const char* name : {"cuda", "cuda_runtime", "limits", "math"})
    text += fmt::format("#include <{}.h>\n", name);
  // Those were read as for a host compiler, to which these words mean nothing.
  for (const char* name : {"host", "device", "global", "shared", "constant"})
    text += fmt::format("#undef __{0}__\n#define __{0}__ __attribute__(({0}))\n", name);
  for (const char* name : {"builtin_vars", "libdevice_declares", "device_functions", "math"})
    text += fmt::format("#include <__clang_cuda_{}.h>\n", name);
  return text + R"(extern "C" __device__ int vprintf(const char*, const char*);
extern "C" __device__ int printf(const char*, ...);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = 0);
)";
}

Architectures targets_for(const Context& context, const Toolkit& toolkit) {
  Strings names = architectures_to_compile(context.request, toolkit);
  names = expand_all(names, supported_architectures(toolkit, context.answers));
  const Architectures targets = architectures_in(parse_architectures(names, &toolkit));
  return targets.empty() ? Architectures{default_architecture(toolkit, context.answers)} : targets;
}

std::optional<std::string> find_msvc(const Toolkit& toolkit) {
  if (!toolkit.is_for_windows()) return std::nullopt;
  for (const char* name : {"NVCC_CCBIN", "CUDAHOSTCXX"}) {
    const std::string value = variable(name);
    const auto path = first_on_path(is_folder(value) ? path_join(value, "cl") : value);
    if (path && program_name(*path) == "cl") return path;
  }
  return first_on_path("cl");
}

// nvcc translates these for MSVC. The rest of gcc's flags would mean nothing to it.
Command nvcc_with(const std::string& msvc, const Context& context, const Toolkit& toolkit) {
  Command nvcc = Command::of(toolkit.nvcc(), {"-ccbin", msvc, "-x", "cu", "-dc"});
  nvcc.set["TMPDIR"] = context.workspace.folder();
  for (const Architecture target : targets_for(context, toolkit))
    nvcc.argv.push_back(
        fmt::format("-gencode=arch={0},code=[{1},{0}]", target.name("compute_"), target.name()));
  for (const Argument& argument : context.request.arguments) {
    const std::string flag =
        argument.words.empty() || !argument.is_compiler_flag() ? "" : argument.words.front();
    if (starts_with_any(flag, {"-D", "-U", "-I", "-isystem", "-include", "-std=c++"}) ||
        is_one_of(flag, {"-g", "-w", "-O0", "-O1", "-O2", "-O3"}))
      append(nvcc.argv, argument.words);
  }
  if (context.request.nvcc_options) {
    for (const nvcc::Match& match : context.request.nvcc_options->for_compiling)
      append(nvcc.argv, match.words);
  }
  return nvcc;
}

Command clang_with(const Host& clang, const Context& context, const Toolkit& toolkit, Files& files) {
  const std::string& prelude =
      files.texts.emplace_back(context.workspace.path("cuda_for_mingw.h"), prelude_for_clang()).first;
  Strings arguments = {"--target=x86_64-w64-mingw32",
                       "--cuda-path=" + parent_of(toolkit.include),
                       "-Wno-unknown-cuda-version",
                       "-fgpu-rdc",
                       "-nogpuinc",
                       "-isystem",
                       toolkit.include,
                       "-include",
                       prelude};
  for (const Architecture target : targets_for(context, toolkit))
    arguments.push_back("--cuda-gpu-arch=" + target.name());
  for (const Argument& argument : context.request.arguments) {
    const bool is_for_c = argument.effect == Effect::standard && !contains(argument.value, "++");
    if (argument.is_compiler_flag() && !is_for_c && argument.effect != Effect::lto)
      append(arguments, argument.words);
  }
  append(arguments, {"--no-offload-new-driver", "-x", "cuda", "-c"});
  Command command = clang.final_command(arguments);
  // conda keeps ptxas and fatbinary apart from the headers.
  command.set["PATH"] = fmt::format("{}{}{}", toolkit.tools, folder_separator, variable("PATH"));
  return command;
}

Command compiler_for(const std::string& source, const Context& context, const Toolkit& toolkit,
                     Files& files) {
  if (const auto msvc = find_msvc(toolkit)) return nvcc_with(*msvc, context, toolkit);
  if (context.probes.host_is_clang()) return clang_with(context.host, context, toolkit, files);
  if (first_on_path("clang") && !leads_back_to_us("clang"))
    return clang_with(find_host({}, "clang"), context, toolkit, files);
  throw Error(
      fmt::format("compiling {} for Windows takes MSVC's cl.exe or clang, and neither is on PATH", source),
      {"on Windows, nvcc works only with cl.exe: run this from Visual Studio's x64 Native Tools prompt",
       "or install clang; or compile it elsewhere, and link the object here"});
}

}  // namespace

CompilePlan plan_compiles_for_windows(const Context& context) {
  const Request& request = context.request;
  const bool is_link = request.mode == Mode::link;
  CompilePlan plan;
  Command compiler;
  std::vector<Replacement> removed;
  for (std::size_t i = 0; i < request.link.words.size(); ++i) {
    const std::string& source = request.link.words[i].text;
    if (request.link.words[i].language != Language::cuda) continue;
    if (request.last_of({Effect::preprocess, Effect::assemble, Effect::check_syntax,
                         Effect::list_dependencies, Effect::list_user_dependencies}) != nullptr)
      throw Error(fmt::format("for Windows, {} can only be compiled to an object", source));
    for (const Argument& argument : with_preprocessor_options_opened(request.arguments)) {
      if (!is_one_of(argument.effect, {Effect::write_dependencies, Effect::write_user_dependencies}))
        continue;
      throw Error(fmt::format("{} cannot be used with {} for Windows", argument.words.front(), source),
                  {"leave it out for CUDA sources, and name their headers in the build's own rules"});
    }
    if (removed.empty()) {
      const std::string& named = request.options.toolkit;
      plan.toolkit = require_toolkit({runs_on_windows || has_nvcc(named) ? named : "", this_machine()},
                                     context.answers, source + " needs a toolkit to compile it");
      compiler = compiler_for(source, context, *plan.toolkit, plan.job.files);
    }
    const std::string object = with_suffix(file_name_of(source), ".o");
    const std::string output = is_link                       ? context.workspace.unique_path(object)
                               : request.link.output.empty() ? object
                                                             : request.link.output;
    if (is_same_file(output, source)) throw Error(fmt::format("the output {} is also an input", source));
    append(plan.job.steps.emplace_back(Step{"compiling " + source, compiler}).command.argv,
           {source, "-o", output});
    plan.compiles.push_back({output, {}, {}});
    if (is_link) plan.objects[i] = output;
    removed.push_back({{i, 1}, {}});
  }
  plan.host = rest_for_host(context, removed);
  return plan;
}

}  // namespace gpu_ld
