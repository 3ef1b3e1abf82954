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

std::vector<Argument> arguments_of_compiler(const Request& request) {
  if (!request.wrapped) return request.arguments;
  Arguments arguments;
  read_gcc_words(Expander().expand({request.wrapped->argv.begin() + 1, request.wrapped->argv.end()}),
                 arguments);
  return arguments.for_host;
}

// cabal's first three folders for headers are two of generated files, and then that of the objects.
std::string folder_of_objects(const Strings& include_folders) {
  const auto generated = std::ranges::find(include_folders, "global-autogen",
                                           [](const std::string& folder) { return file_name_of(folder); });
  return include_folders.end() - generated > 1 ? *(generated + 1) : "";
}

// gcc, and perhaps a script or two, stand between us.
std::optional<Ancestor> find_ghc() {
  for (const Ancestor& ancestor : ancestors(4)) {
    if (ancestor.name.starts_with("ghc")) return ancestor;
  }
  return std::nullopt;
}

std::string digest_of_settings(const Context& context, const CabalCompile& job) {
  Hasher hasher;
  hasher.field(fingerprint_of(this_program())).fields(job.flags);
  if (context.request.has_cuda_sources()) {
    return hasher.field(digest_of(plan_compiles(context).compiles.at(0).settings, context.answers)).digest();
  }
  hasher.field(fingerprint_of(context.request.wrapped.value().program));
  return hasher.field(digest_of({}, context.answers)).digest();
}

Request with_dependency_file(Request request, const std::string& path) {
  if (request.has_cuda_sources()) {
    append(request.arguments,
           {{{"-MD"}, Effect::write_dependencies}, {{"-MF", path}, Effect::dependency_file, path}});
    append(request.arguments, {{{"-MT", "object"}, Effect::dependency_target, "object"}});
  } else {
    append(request.wrapped.value().argv, {"-MD", path, "-MT", "object"});
  }
  return request;
}

int compile_unless_remembered(const Context& context, const CabalCompile& job,
                              const std::function<int(const Request&)>& compile) {
  const Request& request = context.request;
  if (job.has_side_files || job.output == "-") return compile(request);

  RememberedCompile remembered(path_join(job.objects, job.source + ".gpu-ld"),
                               digest_of_settings(context, job), job.include_folders);
  if (!request.wants_plan_aside() && remembered.restore(job.output)) return 0;

  remembered.note_start();
  const std::string rule_file = context.workspace.path("for-cabal.d");
  const int status = compile(with_dependency_file(request, rule_file));
  if (status != 0) return status;
  const std::string rule = read_file(rule_file).value_or("");
  remembered.remember(job.output, rule);
  if (request.has_cuda_sources()) {
    if (const auto warning = warning_of_unwatched(job.source, files_in_rule(rule), job.objects))
      log::warning(*warning);
  }
  return 0;
}

// GHC links a program only if an object is newer than it. Those of `app` are in `app-tmp`, beside it.
void backdate_program(const std::string& objects) {
  if (!objects.ends_with("-tmp")) return;
  for (const std::string& path : glob_in(parent_of(objects), "*")) {
    if (is_file(path) && is_executable(path)) backdate(path);
  }
}

}  // namespace

std::optional<CabalCompile> find_cabal_compile(const Request& request) {
  const bool is_ours = request.wrapped ? is_compiler_proper(*request.wrapped)
                                       : request.mode == Mode::compile && request.has_cuda_sources();
  const auto ghc = is_ours && request.options.explain == Explain::no ? find_ghc() : std::nullopt;
  if (!ghc) return std::nullopt;

  using enum Effect;
  CabalCompile job{.ghc = *ghc};
  const std::vector<Argument> arguments = arguments_of_compiler(request);
  for (const Argument& argument : arguments) {
    if (is_one_of(argument.effect, {preprocess, list_dependencies, list_user_dependencies, check_syntax}))
      return std::nullopt;
    if (argument.effect == output) job.output = argument.value;
    if (argument.effect == input && job.source.empty() && is_file(argument.value))
      job.source = argument.value;
    if (!is_one_of(argument.effect, {output, side_file_name})) append(job.flags, argument.words);
    job.has_side_files |=
        is_one_of(argument.effect, {side_file, write_dependencies, write_user_dependencies}) ||
        starts_with_any(argument.words.front(), {"-ftest-coverage", "--coverage", "-fprofile-"});
  }
  job.include_folders = include_folders(arguments);
  job.objects = folder_of_objects(job.include_folders);
  // GHC's own C files, such as those for `capi`, are in a temporary folder.
  if (job.objects.empty() || job.output.empty() || job.source.empty() || job.source.starts_with('/'))
    return std::nullopt;
  return job;
}

int compile_for_cabal(const Context& context, const CabalCompile& job,
                      const std::function<int(const Request&)>& compile) {
  const int status = compile_unless_remembered(context, job, compile);
  if (status != 0) return status;

  backdate_program(job.objects);
  // The object is not there until GHC has run the assembler, which it may do without us.
  after_end_of(job.ghc, [&] {
    for (const char* suffix : {".o", ".dyn_o", ".p_o", ".p_dyn_o"})
      backdate(path_join(job.objects, with_suffix(job.source, suffix)));
  });
  return 0;
}

}  // namespace gpu_ld
