#include "gpu_ld/compile/for_windows.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/compile/dependency_rule.hpp"
#include "gpu_ld/compile/nvcc_options.hpp"
#include "gpu_ld/compile/output_names.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/toolchain/architecture_requests.hpp"

namespace gpu_ld {
namespace {

// Returns a header to use in place of the one that clang would include. It declares the runtime's API, the
// built-in variables, C's mathematics and printf.
std::string prelude_for_clang() {
  std::string text = "#pragma clang system_header\n";
  for (const char* name : {"cuda", "cuda_runtime", "limits", "math"})
    text += fmt::format("#include <{}.h>\n", name);
  // Those headers were read as for a host compiler, and so have defined __global__ and its kin as nothing.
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

// The variables that name nvcc's host compiler come before PATH. They may name cl.exe or its folder.
std::optional<std::string> find_msvc(const Toolkit& toolkit) {
  if (!toolkit.is_for_windows()) return std::nullopt;
  for (const char* name : {"NVCC_CCBIN", "CUDAHOSTCXX"}) {
    const std::string value = variable(name);
    const auto path = first_on_path(is_folder(value) ? path_join(value, "cl") : value);
    if (path && program_name(*path) == "cl") return path;
  }
  return first_on_path("cl");
}

// nvcc translates these flags for MSVC. The rest of gcc's would mean nothing to it.
bool is_translated_for_msvc(const Argument& argument) {
  if (argument.words.empty() || !argument.is_compiler_flag()) return false;
  const std::string& flag = argument.words.front();
  return starts_with_any(flag, {"-D", "-U", "-I", "-isystem", "-include", "-std=c++"}) ||
         is_one_of(flag, {"-g", "-w", "-O0", "-O1", "-O2", "-O3"});
}

Command nvcc_with_msvc(const std::string& msvc, const Context& context, const Toolkit& toolkit) {
  Command nvcc = Command::of(toolkit.nvcc(), {"-ccbin", msvc, "-x", "cu", "-dc"});
  nvcc.set["TMPDIR"] = context.workspace.folder();
  for (const Architecture target : targets_for(context, toolkit)) {
    nvcc.argv.push_back(
        fmt::format("-gencode=arch={0},code=[{1},{0}]", target.name("compute_"), target.name()));
  }
  for (const Argument& argument : context.request.arguments) {
    if (is_translated_for_msvc(argument)) append(nvcc.argv, argument.words);
  }
  for (const nvcc::Match& match : nvcc_options_for_compiling(context.request)) append(nvcc.argv, match.words);
  return nvcc;
}

Command clang_for_cuda(const Host& clang, const Context& context, const Toolkit& toolkit, Files& files) {
  const std::string prelude = context.workspace.path("cuda_for_mingw.h");
  files.texts.emplace_back(prelude, prelude_for_clang());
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
    const bool is_c_standard = argument.effect == Effect::standard && !contains(argument.value, "++");
    if (argument.is_compiler_flag() && !is_c_standard && argument.effect != Effect::lto)
      append(arguments, argument.words);
  }
  append(arguments, {"--no-offload-new-driver", "-x", "cuda", "-c"});
  Command command = clang.final_command(arguments);
  // conda keeps ptxas and fatbinary apart from the headers.
  command.set["PATH"] = fmt::format("{}{}{}", toolkit.tools, folder_separator, variable("PATH"));
  return command;
}

// Returns the command that compiles every CUDA source of the line, once it is given the source and the
// output.
Command compiler_for(const std::string& source, const Context& context, const Toolkit& toolkit,
                     Files& files) {
  if (const auto msvc = find_msvc(toolkit)) return nvcc_with_msvc(*msvc, context, toolkit);
  if (context.probes.host_is_clang()) return clang_for_cuda(context.host, context, toolkit, files);
  if (first_on_path("clang") && !leads_back_to_us("clang"))
    return clang_for_cuda(find_host({}, "clang"), context, toolkit, files);
  throw Error(
      fmt::format("compiling {} for Windows takes MSVC's cl.exe or clang, and neither is on PATH", source),
      {"on Windows, nvcc works only with cl.exe: run this from Visual Studio's x64 Native Tools prompt",
       "or install clang; or compile it elsewhere, and link the object here"});
}

// Throws if the line asks for anything but an object, or for a dependency file beside it.
void require_only_an_object(const Request& request, const std::string& source) {
  if (request.has(Effect::preprocess) || request.has(Effect::assemble) || request.has(Effect::check_syntax) ||
      only_lists_dependencies(request))
    throw Error(fmt::format("for Windows, {} can only be compiled to an object", source));
  for (const Argument& argument : with_preprocessor_options_unpacked(request.arguments)) {
    if (is_one_of(argument.effect, {Effect::write_dependencies, Effect::write_user_dependencies})) {
      throw Error(fmt::format("{} cannot be used with {} for Windows", argument.words.front(), source),
                  {"leave it out for CUDA sources, and name their headers in the build's own rules"});
    }
  }
}

// On Linux, --gpu-toolkit may name a toolkit for Windows, which serves the link but has no nvcc that runs
// here. The compile then searches for another.
Toolkit toolkit_to_compile_for_windows(const Context& context, const std::string& source) {
  const std::string& named = context.request.options.toolkit;
  const bool named_one_runs_here = runs_on_windows || has_nvcc(named);
  const ToolkitRequest wanted{.folder = named_one_runs_here ? named : "", .machine = this_machine()};
  return require_toolkit(wanted, context.answers, source + " needs a toolkit to compile it");
}

std::string object_for_windows(const Context& context, const std::string& source) {
  const Request& request = context.request;
  if (request.mode == Mode::link) return context.workspace.unique_path(usual_object_name(source));
  if (request.link.output.empty()) return usual_object_name(source);
  return request.link.output;
}

}  // namespace

CompilePlan plan_compiles_for_windows(const Context& context) {
  const Request& request = context.request;
  CompilePlan plan;
  Command compiler;
  std::vector<Replacement> removals;
  for (std::size_t i = 0; i < request.link.words.size(); ++i) {
    if (request.link.words[i].language != Language::cuda) continue;
    const std::string& source = request.link.words[i].text;
    require_only_an_object(request, source);
    if (!plan.toolkit) {
      plan.toolkit = toolkit_to_compile_for_windows(context, source);
      compiler = compiler_for(source, context, *plan.toolkit, plan.job.files);
    }

    const std::string output = object_for_windows(context, source);
    if (is_same_file(output, source)) throw Error(fmt::format("the output {} is also an input", source));
    Command command = compiler;
    append(command.argv, {source, "-o", output});
    plan.job.steps.push_back({.purpose = "compiling " + source, .command = std::move(command)});
    plan.compiles.push_back({.output = output});
    if (request.mode == Mode::link) plan.objects[i] = output;
    removals.push_back(removal_of_word(i));
  }
  plan.host = rest_for_host(context, removals);
  return plan;
}

}  // namespace gpu_ld
