#include "gpu_ld/builds/cabal.hpp"

#include "gpu_ld/builds/cabal_file.hpp"
#include "gpu_ld/builds/remembered_compile.hpp"
#include "gpu_ld/cli/wrapper.hpp"
#include "gpu_ld/compile/compile.hpp"
#include "gpu_ld/compile/flags.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

// Behind gcc, these are the arguments of the compiler proper.
std::vector<Argument> arguments_of_compiler(const Request& request) {
  if (!request.wrapped) return request.arguments;
  const Strings& argv = request.wrapped->argv;
  Arguments arguments;
  read_gcc_words(ResponseFileExpander().expand(Strings(argv.begin() + 1, argv.end())), arguments);
  return arguments.for_host;
}

// cabal's first three folders for headers are two of generated files, of which the second is global-autogen,
// and then the folder of the objects. The result is empty if the folders are not cabal's.
std::string find_object_folder(const Strings& include_folders) {
  for (std::size_t i = 1; i < include_folders.size(); ++i) {
    if (file_name_of(include_folders[i - 1]) == "global-autogen") return include_folders[i];
  }
  return "";
}

std::optional<Ancestor> find_ghc() {
  // gcc, and perhaps a script or two, stand between GHC and us.
  constexpr std::size_t most_generations = 4;
  for (const Ancestor& ancestor : ancestors(most_generations)) {
    if (ancestor.name.starts_with("ghc")) return ancestor;
  }
  return std::nullopt;
}

bool writes_side_file(const Argument& argument) {
  return is_one_of(argument.effect, {Effect::write_dependencies, Effect::write_user_dependencies}) ||
         argument.writes_side_file() ||
         starts_with_any(argument.words.front(), {"-ftest-coverage", "--coverage", "-fprofile-"});
}

// The digest covers all that the output depends on, except the files that the compile reads.
std::string digest_of_settings(const Context& context, const CabalCompile& job) {
  Hasher hasher;
  hasher.field(fingerprint_of(this_program())).fields(job.flags);
  if (context.request.has_cuda_sources()) {
    const CompilePlan plan = plan_compiles(context);
    hasher.field(digest_of(plan.compiles.at(0).settings, context.answers));
  } else {
    hasher.field(fingerprint_of(context.request.wrapped.value().program));
    hasher.field(digest_of(CompileSettings{}, context.answers));  // This adds the environment variables.
  }
  return hasher.digest();
}

// Makes the compile list the files that it reads, in a rule at `path`.
Request with_dependency_file(Request request, const std::string& path) {
  if (request.has_cuda_sources()) {
    request.arguments.push_back({.words = {"-MD"}, .effect = Effect::write_dependencies});
    request.arguments.push_back({.words = {"-MF", path}, .effect = Effect::dependency_file, .value = path});
    request.arguments.push_back(
        {.words = {"-MT", "object"}, .effect = Effect::dependency_target, .value = "object"});
  } else {
    // The compiler proper takes the file as the value of -MD.
    append(request.wrapped.value().argv, {"-MD", path, "-MT", "object"});
  }
  return request;
}

int compile_unless_remembered(const Context& context, const CabalCompile& job,
                              const std::function<int(const Request&)>& compile) {
  const Request& request = context.request;
  if (job.has_side_files || job.output == "-") return compile(request);

  RememberedCompile remembered(path_join(job.object_folder, job.source + ".gpu-ld"),
                               digest_of_settings(context, job), job.include_folders);
  if (!request.explains_and_runs() && remembered.restore(job.output)) return 0;

  remembered.note_start();
  const std::string rule_file = context.workspace.path("for-cabal.d");
  const int status = compile(with_dependency_file(request, rule_file));
  if (status != 0) return status;
  const std::string rule = read_file(rule_file).value_or("");
  remembered.remember(job.output, rule);
  if (request.has_cuda_sources()) {
    if (const auto warning = warning_of_unwatched(job.source, files_in_rule(rule), job.object_folder))
      log::warning(*warning);
  }
  return 0;
}

// GHC links a program again only if an object is newer than it, which a backdated object never is. So the
// program is backdated too. The objects of `app` are in `app-tmp`, beside it.
void backdate_program(const std::string& object_folder) {
  if (!object_folder.ends_with("-tmp")) return;
  for (const std::string& path : glob_in(parent_of(object_folder), "*")) {
    if (is_file(path) && is_executable(path)) backdate(path);
  }
}

bool compiles_behind_gcc_or_with_nvcc(const Request& request) {
  if (request.wrapped) return is_compiler_proper(*request.wrapped);
  return request.mode == Mode::compile && request.has_cuda_sources();
}

}  // namespace

std::optional<CabalCompile> find_cabal_compile(const Request& request) {
  if (!compiles_behind_gcc_or_with_nvcc(request) || request.options.explain != Explain::no)
    return std::nullopt;
  const std::optional<Ancestor> ghc = find_ghc();
  if (!ghc) return std::nullopt;

  using enum Effect;
  CabalCompile job{.ghc = *ghc};
  const std::vector<Argument> arguments = arguments_of_compiler(request);
  for (const Argument& argument : arguments) {
    const bool makes_no_code =
        is_one_of(argument.effect, {preprocess, list_dependencies, list_user_dependencies, check_syntax});
    if (makes_no_code) return std::nullopt;
    if (argument.effect == output) job.output = argument.value;
    if (argument.effect == input && job.source.empty() && is_file(argument.value))
      job.source = argument.value;
    if (!is_one_of(argument.effect, {output, side_file_name})) append(job.flags, argument.words);
    if (writes_side_file(argument)) job.has_side_files = true;
  }
  job.include_folders = include_folders(arguments);
  job.object_folder = find_object_folder(job.include_folders);
  if (job.object_folder.empty() || job.output.empty() || job.source.empty()) return std::nullopt;
  // GHC's own C files, such as those for `capi`, are in a temporary folder and not in the package.
  if (job.source.starts_with('/')) return std::nullopt;
  return job;
}

int compile_for_cabal(const Context& context, const CabalCompile& job,
                      const std::function<int(const Request&)>& compile) {
  const int status = compile_unless_remembered(context, job, compile);
  if (status != 0) return status;

  backdate_program(job.object_folder);
  // The object is not there until GHC has run the assembler, which it may do without us. So we wait for GHC
  // to end. It may have made a static or a shared object, profiled or not.
  after_end_of(job.ghc, [&] {
    for (const char* suffix : {".o", ".dyn_o", ".p_o", ".p_dyn_o"})
      backdate(path_join(job.object_folder, with_suffix(job.source, suffix)));
  });
  return 0;
}

}  // namespace gpu_ld
