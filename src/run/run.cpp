#include "gpu_ld/run/run.hpp"

#include <deque>

#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/plan/host_link.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/watch.hpp"

namespace gpu_ld {
namespace {

Outcome outcome_of(const Step& step, const Finished& finished, Outcome::Tool tool,
                   std::span<const StandIn> stand_ins) {
  const std::string messages = with_users_names(finished.errors, stand_ins);
  log::relay(messages);
  return {finished.status, finished.signal, tool, step.purpose, messages};
}

Finished run_only_step(const Job& job) { return run_job(job, Capture::as_shown, 1).front().value(); }

void check_size(DeviceCodeSize size, const std::vector<DeviceLink>& links) {
  for (const DeviceLink& link : links) {
    const MappedFile file = MappedFile::require(link.image_object);
    if (const auto image = elf::File(file.bytes()).find_section(".nv_fatbin"))
      size.add(fatbin::read(image->data));
  }
  size.check();
}

void finish_output(const Plan& plan, const Options& options) {
  const auto file = plan.expected ? MappedFile::open(plan.output) : std::nullopt;
  if (!file) return;
  const auto findings = reading(plan.output, [&] {
    return check_output({plan.output, ElfView(file->bytes()).bytes()}, *plan.expected);
  });
  enforce(findings, options.lenient);
  for (const Message& finding : findings) log::warning(finding);
  if (plan.order_constructors && elf::is_supported(file->bytes())) {
    const std::vector<Patch> patches = plan.order_constructors(elf::File(file->bytes()));
    if (!patches.empty()) patch_file(plan.output, patches);
  }
  log::step("checked " + plan.output);
}

// make would find our temporary files gone, and link again every time.
void clean_dependency_file(const std::string& path, std::span<const StandIn> stand_ins,
                           const std::string& workspace) {
  const auto original = read_file(path);
  if (!original) return;
  std::string text = *original;
  for (const StandIn& stand_in : stand_ins) {
    if (!stand_in.file.empty()) {
      text = replace_all(text, stand_in.temporary, replace_all(stand_in.file, " ", "\\ "));
    }
  }
  // lld removes "/." from the paths that it writes.
  const std::string folder = (workspace.ends_with("/.") ? parent_of(workspace) : workspace) + "/";
  for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at)) {
    text.erase(at, text.find_first_of(" \n", at) - at);
  }
  write_file(path, text);
}

void deliver(const Delivery& delivery, const Compile& compile, Answers& answers) {
  std::string text =
      with_users_names(std::string(MappedFile::require(delivery.temporary).bytes()), delivery.stand_ins);
  if (!delivery.ingredients.empty()) {
    if (!is_file(delivery.ingredients)) return;  // The step that lists them has failed.
    text += ending_for_compiler_caches(text, compile.settings, delivery.ingredients, answers);
  }
  delivery.destination.empty() ? log::print(text) : write_file(delivery.destination, text);
}

}  // namespace

int exit_status_of(const Outcome& outcome, const Request& request) {
  // nvlink reports an undefined symbol as 255, which tells xargs to stop and looks like a signal to a shell.
  const bool is_255_of_nvlink = (outcome.status & 0xff) == 255 && outcome.tool == Outcome::Tool::nvlink;
  return is_255_of_nvlink && !request.rules.keeps_status_of_nvlink ? 1 : outcome.status;
}

Outcome run_compiles(const CompilePlan& plan, const Options& options, Answers& answers) {
  if (plan.compiles.empty()) return {};
  for (const Message& warning : plan.warnings) log::warning(warning);
  std::deque<FileGuard> guards;
  for (const Compile& compile : plan.compiles) guards.emplace_back(compile.output);
  const Results results = run_job(plan.job, Capture::errors, options.jobs);
  Outcome worst;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i]) continue;
    Finished finished = *results[i];
    if (plan.compiles[i].repeats_messages && (finished.status == 0 || worst.failed()))
      finished.errors.clear();
    const Outcome outcome =
        outcome_of(plan.job.steps[i], finished, Outcome::Tool::other, plan.compiles[i].stand_ins);
    if (outcome.failed()) {
      worst = outcome;
      continue;
    }
    for (const Delivery& delivery : plan.compiles[i].deliveries) deliver(delivery, plan.compiles[i], answers);
    guards[i].keep();
  }
  return worst;
}

Attempt attempt_as_typed(const Context& context, const std::string& output) {
  // A source on standard input is kept, in case it must be compiled again.
  if (is_one_of("-", possible_inputs(context.request))) read_standard_input();
  return {FileGuard(output), run_command(command_as_typed(context), Capture::as_shown)};
}

Outcome run_link(const Plan& plan, const Request& request, Workspace& workspace,
                 std::optional<Attempt> attempt) {
  if (!plan.is_as_typed()) attempt.reset();
  FileGuard guard = attempt ? std::move(attempt->output) : FileGuard(plan.output);
  if (plan.size) check_size(*plan.size, plan.device.links);
  const Job& job = plan.host_link;
  Outcome outcome = outcome_of(job.steps.front(), attempt ? attempt->finished : run_only_step(job),
                               Outcome::Tool::host_linker, job.stand_ins);
  if (!plan.is_as_typed())
    clean_dependency_file(request.link.dependency_file, job.stand_ins, workspace.folder());
  if (outcome.failed() && plan.is_as_typed()) guard.keep();
  if (outcome.failed()) return outcome;
  // An a.out that the link did not write is somebody else's: a spec file may have named another output.
  if (request.link.output.empty() && !guard.is_written()) return outcome;

  if (plan.seal && is_file(plan.output)) {
    const Job& seal = plan.seal->job;
    outcome = outcome_of(seal.steps.front(), run_only_step(seal), Outcome::Tool::other, seal.stand_ins);
    if (outcome.failed()) return outcome;
    write_file(plan.output, MappedFile::require(plan.seal->sealed).bytes());
  }
  if (!plan.is_as_typed()) require_unchanged_inputs();
  finish_output(plan, request.options);
  guard.keep();
  return outcome;
}

}  // namespace gpu_ld
