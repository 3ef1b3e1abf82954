#include "gpu_ld/compile/gpu_nvcc_compiles.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/compile/source_options.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/ancestors.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

bool is_cuda_to_nvcc(const LinkerWord& word) {
  return word.language != Language::none && (word.text.ends_with(".cu") || word.explicit_language == "cu");
}

Toolkit toolkit_of_real_nvcc(const Request& request, Answers& answers) {
  const ToolkitRequest wanted{.folder = request.options.toolkit,
                              .machine = this_machine(),
                              .first_nvcc = request.underlying_nvcc.value().program};
  return require_toolkit(wanted, answers, "gpu-nvcc needs the real nvcc");
}

struct PragmaWords {
  std::vector<Pragma> in_force;
  Strings words;  // To go before the line's own.
};

PragmaWords words_for_pragmas(const Request& request, const LinkerWord& source, Answers& answers) {
  const std::vector<Pragma> all =
      is_cuda_to_nvcc(source) ? read_pragmas(request, source.text) : std::vector<Pragma>{};
  if (all.empty()) return {};

  // --gpu-arch says nothing to nvcc's compiles, so it replaces no pragma either.
  PragmaWords result{.in_force = pragmas_in_force(all, {}, request.gpu_nvcc_line->typed_options),
                     .words = {"-Xcompiler=-Wno-unknown-pragmas"}};
  Request for_architectures;
  for (const Pragma& pragma : result.in_force) {
    if (pragma.match.option != nullptr) {
      append(result.words, pragma.match.words);
    } else {
      append(for_architectures.options.architectures, split(pragma.match.value, ",;"));
    }
  }
  if (!for_architectures.options.architectures.empty()) {
    append(result.words,
           architecture_flags(for_architectures, toolkit_of_real_nvcc(request, answers), false, answers));
  }
  return result;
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
    command.unset = {nvcc::flag_variables.begin(), nvcc::flag_variables.end()};
    plan.objects[i] = context.workspace.unique_path(with_suffix(source.text, ".o"));
    append(command.argv, pragmas.words);
    append(command.argv, without_replaced(request.gpu_nvcc_line->for_sources, pragmas.in_force));
    append(command.argv, {"-c", source.text, "-o", plan.objects[i]});
    plan.job.steps.push_back({"compiling " + source.text, std::move(command)});
    plan.compiles.emplace_back();
  }
  return plan;
}

CompilePlan plan_for_nvcc_alone(const Request& request, Answers& answers) {
  std::optional<PragmaWords> pragmas;
  for (const LinkerWord& source : request.link.words) {
    if (!is_cuda_to_nvcc(source)) continue;
    PragmaWords own = words_for_pragmas(request, source, answers);
    if (pragmas && pragmas->words != own.words) {
      throw Error(fmt::format("{} differs in #pragma gpu_ld from the source before it", source.text),
                  {"nvcc gives all sources of a line the same options; compile them one at a time"});
    }
    pragmas = std::move(own);
  }

  CompilePlan plan;
  Command nvcc = request.underlying_nvcc.value();
  if (pragmas) {
    append(nvcc.argv, pragmas->words);
    hide_replaced_variables(nvcc, pragmas->in_force);
    for (const Pragma& pragma : pragmas->in_force) plan.given.push_back(pragma.as_given());
  }
  append(nvcc.argv, request.gpu_nvcc_line->line);
  plan.job.steps.push_back({"nvcc does it all, as " + request.gpu_nvcc_line->why_left, std::move(nvcc)});
  return plan;
}

bool preprocesses_for_cache(const Request& request) {
  const auto is_preprocess = [](const nvcc::Match& match) {
    return match.option->effect == Effect::preprocess;
  };
  if (std::ranges::none_of(request.gpu_nvcc_line->typed_options, is_preprocess)) return false;
  const std::vector<Ancestor> callers = ancestors(1);
  return std::ranges::any_of(request.link.words, is_cuda_to_nvcc) && !callers.empty() &&
         is_compiler_cache(callers.front().name);
}

Finished preprocess_for_cache(const Request& request, const Command& nvcc, Workspace& workspace,
                              Answers& answers) {
  Command lister = nvcc;
  lister.argv.clear();
  for (std::span<const std::string> rest = nvcc.argv; !rest.empty();) {
    const auto match = nvcc::match(rest);
    const std::span<const std::string> option = rest.first(match ? match->words.size() : 1);
    const bool shapes_the_text =
        match &&
        (is_one_of(match->option->effect, {Effect::preprocess, Effect::output}) || match->value == "-P");
    if (!shapes_the_text) lister.argv.insert(lister.argv.end(), option.begin(), option.end());
    rest = rest.subspan(option.size());
  }
  const CompileSettings settings{.programs = compilers_of(toolkit_of_real_nvcc(request, answers)),
                                 .words = lister.argv};
  const std::string rule_file = workspace.path("dependencies.d");
  append(lister.argv, {"-M", "-o", rule_file});
  if (Finished listed = run_command(lister); listed.status != 0) return listed;

  Finished finished = run_command(nvcc);
  if (finished.status != 0) return finished;
  const std::string& output = request.link.output;
  if (output.empty() || output == "-") {
    log::print(finished.output + ending_for_compiler_caches(finished.output, settings, rule_file, answers));
  } else {
    append_to_file(output, ending_for_compiler_caches(MappedFile::require(output).bytes(), settings,
                                                      rule_file, answers));
  }
  return finished;
}

}  // namespace gpu_ld
