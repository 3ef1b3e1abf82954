#include "gpu_ld/compile/gpu_nvcc_compiles.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/compile/nvcc_options.hpp"
#include "gpu_ld/compile/source_options.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/ancestors.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

// Under gpu-nvcc every source counts as `Language::cuda`, since nvcc compiles them all. This tells whether
// nvcc reads it as CUDA.
bool is_cuda_to_nvcc(const LinkerWord& word) {
  return word.language != Language::none && (word.text.ends_with(".cu") || word.explicit_language == "cu");
}

Toolkit toolkit_of_underlying_nvcc(const Request& request, Answers& answers) {
  const ToolkitRequest wanted{.folder = request.options.toolkit,
                              .machine = this_machine(),
                              .first_nvcc = request.underlying_nvcc.value().program};
  return require_toolkit(wanted, answers, "gpu-nvcc needs the real nvcc");
}

// What the pragmas of a source add to nvcc's line.
struct PragmaWords {
  std::vector<Pragma> in_force;
  Strings words;  // These go before the line's own words.
};

PragmaWords words_for_pragmas(const Request& request, const LinkerWord& source, Answers& answers) {
  if (!is_cuda_to_nvcc(source)) return {};
  const std::vector<Pragma> all = read_pragmas(request, source.text);
  if (all.empty()) return {};

  // A --gpu-arch on the line has no effect on nvcc's compiles, and so must not replace a pragma. The empty
  // request hides it.
  PragmaWords result{.in_force = pragmas_in_force(all, Request{}, request.gpu_nvcc_line->typed_options),
                     .words = {"-Xcompiler=-Wno-unknown-pragmas"}};
  for (const nvcc::Match& match : nvcc_options_of(result.in_force)) append(result.words, match.words);

  Request for_architectures;
  for_architectures.options.architectures = gpu_arch_values_of(result.in_force);
  if (!for_architectures.options.architectures.empty()) {
    const Toolkit toolkit = toolkit_of_underlying_nvcc(request, answers);
    append(result.words, architecture_flags(for_architectures, toolkit, NvccOutput::other, answers));
  }
  return result;
}

// One run of nvcc has one set of options, so all of its CUDA sources must agree in their pragmas. Returns
// nothing if the line has no CUDA source.
std::optional<PragmaWords> pragmas_of_whole_line(const Request& request, Answers& answers) {
  std::optional<PragmaWords> previous;
  for (const LinkerWord& source : request.link.words) {
    if (!is_cuda_to_nvcc(source)) continue;
    PragmaWords own = words_for_pragmas(request, source, answers);
    if (previous && previous->words != own.words) {
      throw Error(fmt::format("{} differs in #pragma gpu_ld from the source before it", source.text),
                  {"nvcc gives all sources of a line the same options; compile them one at a time"});
    }
    previous = std::move(own);
  }
  return previous;
}

// Takes -E, -o and the host compiler's -P off a line for nvcc.
Strings without_options_for_text(const Strings& words) {
  Strings kept;
  for (const NvccArgument& argument : nvcc_arguments_in(words)) {
    if (const auto& match = argument.match) {
      if (is_one_of(match->option->effect, {Effect::preprocess, Effect::output})) continue;
      if (match->value == "-P") continue;
    }
    append(kept, argument.words);
  }
  return kept;
}

}  // namespace

CompilePlan plan_gpu_nvcc_compiles(const Context& context) {
  const Request& request = context.request;
  CompilePlan plan;
  for (std::size_t i = 0; i < request.link.words.size(); ++i) {
    const LinkerWord& source = request.link.words[i];
    if (source.language == Language::none) continue;
    const PragmaWords pragmas = words_for_pragmas(request, source, context.answers);
    for (const Pragma& pragma : pragmas.in_force) plan.given.push_back(pragma.as_given());

    Command command = request.underlying_nvcc.value();
    command.set["TMPDIR"] = context.workspace.folder();
    // `for_sources` has the options of these variables already.
    command.unset = {nvcc::flag_variables.begin(), nvcc::flag_variables.end()};
    plan.objects[i] = context.workspace.unique_path(with_suffix(source.text, ".o"));
    append(command.argv, pragmas.words);
    append(command.argv, without_replaced(request.gpu_nvcc_line->for_sources, pragmas.in_force));
    append(command.argv, {"-c", source.text, "-o", plan.objects[i]});
    plan.job.steps.push_back({.purpose = "compiling " + source.text, .command = std::move(command)});
    plan.compiles.emplace_back();
  }
  return plan;
}

CompilePlan plan_for_nvcc_alone(const Request& request, Answers& answers) {
  const std::optional<PragmaWords> pragmas = pragmas_of_whole_line(request, answers);
  CompilePlan plan;
  Command nvcc = request.underlying_nvcc.value();
  if (pragmas) {
    append(nvcc.argv, pragmas->words);
    hide_replaced_variables(nvcc, pragmas->in_force);
    for (const Pragma& pragma : pragmas->in_force) plan.given.push_back(pragma.as_given());
  }
  append(nvcc.argv, request.gpu_nvcc_line->line);
  plan.job.steps.push_back({.purpose = "nvcc does it all, as " + request.gpu_nvcc_line->why_left_to_nvcc,
                            .command = std::move(nvcc)});
  return plan;
}

bool preprocesses_for_cache(const Request& request) {
  const auto is_preprocess = [](const nvcc::Match& match) {
    return match.option->effect == Effect::preprocess;
  };
  if (std::ranges::none_of(request.gpu_nvcc_line->typed_options, is_preprocess)) return false;
  if (std::ranges::none_of(request.link.words, is_cuda_to_nvcc)) return false;
  const std::vector<Ancestor> callers = ancestors(1);
  return !callers.empty() && is_compiler_cache(callers.front().name);
}

Finished preprocess_for_cache(const Request& request, const Command& nvcc, Workspace& workspace,
                              Answers& answers) {
  // A first run of nvcc, with -M in place of -E, lists the files that any of its passes reads.
  Command lister = nvcc;
  lister.argv = without_options_for_text(nvcc.argv);
  const CompileSettings settings{.programs = compilers_of(toolkit_of_underlying_nvcc(request, answers)),
                                 .words = lister.argv};
  const std::string rule_file = workspace.path("dependencies.d");
  append(lister.argv, {"-M", "-o", rule_file});
  Finished listed = run_command(lister);
  if (listed.status != 0) return listed;

  Finished finished = run_command(nvcc);
  if (finished.status != 0) return finished;
  const std::string& output = request.link.output;
  if (output.empty() || output == "-") {
    log::print(finished.output + ending_for_compiler_caches(finished.output, settings, rule_file, answers));
  } else {
    const MappedFile text = MappedFile::require(output);
    append_to_file(output, ending_for_compiler_caches(text.bytes(), settings, rule_file, answers));
  }
  return finished;
}

}  // namespace gpu_ld
