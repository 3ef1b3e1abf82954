// gpu-ld stands in for gcc and links CUDA code. Data moves one way, and each stage only reads the earlier
// ones:
//
//     argv -> Call -> Request -> Inputs -> Link -> Plan -> printed by --explain, or run and checked
//
// A line that shows no CUDA leaves that road at the inputs, and goes to the host compiler as typed.
#include <variant>

#include "gpu_ld/builds/any_build.hpp"
#include "gpu_ld/builds/cabal.hpp"
#include "gpu_ld/cache/cache.hpp"
#include "gpu_ld/compile/as_nvcc.hpp"
#include "gpu_ld/compile/headers.hpp"
#include "gpu_ld/compile/headers_record.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/plan/glance.hpp"
#include "gpu_ld/report/causes.hpp"
#include "gpu_ld/report/doctor.hpp"
#include "gpu_ld/report/explain.hpp"
#include "gpu_ld/report/facts.hpp"
#include "gpu_ld/report/inspect.hpp"
#include "gpu_ld/run/run.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/signals.hpp"
#include "gpu_ld/support/system.hpp"
#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/toolchain/overlay.hpp"
#include "gpu_ld/toolchain/real_nvcc.hpp"

namespace gpu_ld {
namespace {

// An exit status; a command to become once everything is cleaned up; or how the host compiler ended, to be
// our end.
using Ending = std::variant<int, Command, Finished>;

Ending accept(Attempt attempt) {
  attempt.output.keep();
  return attempt.finished;
}

Link settle(const Context& context, const CompiledSources& compiled, std::optional<InputReader> named,
            const Strings& missed_by_nvlink) try {
  InputReader reader = named ? std::move(*named) : InputReader::named_by(context, compiled);
  return settle_link(std::move(reader).with_missed_by_nvlink(missed_by_nvlink));
} catch (const Error&) {
  report_other_processors(context, compiled);
  throw;
}

// `device` is how the plan's device links went.
Ending carry_out(const Link& link, const Plan& plan, const CompilePlan& compiles, const Outcome& device,
                 std::optional<Attempt> attempt) {
  const Context& context = link.context();
  // A link without CUDA leaves no more behind than gcc would, so it does not create the cache folder.
  const bool may_save = link.libraries.concern == Concern::cuda || is_folder(context.request.options.cache);
  if (plan.kind == LinkKind::host_alone) {
    if (may_save) context.answers.save();
    return attempt ? accept(std::move(*attempt)) : command_as_typed(context);
  }

  for (const Message& warning : plan.warnings) log::warning(warning);
  log::relay(device.messages);
  const Outcome outcome =
      device.failed() ? device : run_link(plan, context.request, context.workspace, std::move(attempt));
  if (may_save) context.answers.save();
  if (!outcome.failed()) return 0;
  require_unchanged_inputs();
  report_failure(outcome, link, compiles.objects);
  // nvlink reports an undefined symbol as 255, which tells xargs to stop and looks like a signal to a shell.
  const bool is_nvlinks = (outcome.status & 0xff) == 255 && outcome.tool == Outcome::Tool::nvlink;
  return is_nvlinks && !context.request.as_nvcc ? 1 : outcome.status;
}

// Nearly every link is planned once. But what LTO code needs shows only when nvlink misses it, and an archive
// or a shared library may then have it.
Ending link(const Context& context, const CompilePlan& compiles, std::optional<InputReader> named,
            std::optional<Attempt> attempt) try {
  const Explain explaining = context.request.options.explain;
  Strings missed_by_nvlink;
  for (;;) {
    const Link link = settle(context, compiles.objects, std::exchange(named, std::nullopt), missed_by_nvlink);
    const Plan plan = make_plan(link);
    const bool runs_nvlink = explaining == Explain::no || plan.may_change;
    const Outcome device = runs_nvlink ? run_device_links(plan.device.links, context) : Outcome{};

    const std::size_t known = missed_by_nvlink.size();
    for (const std::string& symbol : undefined_symbols_in(device.messages))
      append_unique(missed_by_nvlink, symbol);
    if (missed_by_nvlink.size() != known) continue;

    if (context.request.wants_plan_aside() && link.libraries.concern == Concern::cuda)
      tell_aside(explain(compiles, link, plan), context.request);
    if (explaining == Explain::no) return carry_out(link, plan, compiles, device, std::move(attempt));
    print(explain(compiles, link, plan), explaining);
    return 0;
  }
} catch (const std::exception&) {
  require_unchanged_inputs();  // Whatever else went wrong may be only a symptom.
  throw;
}

Ending build(const Context& context, std::optional<InputReader> named = {},
             std::optional<Attempt> attempt = {}) {
  const Request& request = context.request;
  const CompilePlan compiles = plan_compiles(context);
  if (request.mode == Mode::compile && request.options.explain != Explain::no) {
    print(explain(request, compiles), request.options.explain);
    return 0;
  }
  if (request.mode == Mode::compile && request.wants_plan_aside())
    tell_aside(explain(request, compiles), request);
  // A link's plan depends on what its .cu sources compile to, so these run under --explain too.
  if (const Outcome outcome = run_compiles(compiles, request.options, context.answers); outcome.failed()) {
    report_failure(outcome);
    if (compiles.nvcc_host && !compiles.nvcc_host->is_accepted)
      log::error({compiles.nvcc_host->reason,
                  {"install an older g++, such as Debian's g++-12, or name one with NVCC_CCBIN"}});
    return outcome.status;
  }
  if (request.mode == Mode::link) return link(context, compiles, std::move(named), std::move(attempt));
  return compiles.host ? Ending(*compiles.host) : Ending(0);
}

// The copies go with the workspace, so we must outlive whatever reads them.
Ending build_from_copies(const Context& context, const Strings& pipes) {
  const Request request = with_pipes_copied(context.request, pipes, context.workspace);
  Host host = context.host;
  host.target_flags = request.target_flags();
  const Probes probes(request, host, context.workspace, context.answers);
  const Ending ending = build(Context(probes));
  const Command* command = std::get_if<Command>(&ending);
  return command != nullptr ? run_command(*command, Capture::nothing) : ending;
}

Ending dispatch(const Context& context) {
  const Request& request = context.request;
  if (request.mode == Mode::probe || line_is_final())
    return request.wrapped ? *request.wrapped : context.host.command(request.plain_arguments());
  if (request.mode == Mode::version) {
    const int status = run_command(context.host.command(request.plain_arguments()), Capture::nothing).status;
    static_cast<void>(
        std::fputs(version_text().c_str(), stdout));  // Like gcc, it is no error if nobody can read it.
    return status;
  }

  Glance glance = glance_at(context);
  if (glance.sight == Glance::Sight::nothing) return command_as_typed(context);
  if (glance.sight == Glance::Sight::cuda)
    return glance.pipes.empty() ? build(context, std::move(glance.reader))
                                : build_from_copies(context, glance.pipes);

  Attempt attempt = attempt_as_typed(context, glance.output);
  if (!points_to_cuda(glance, attempt.finished)) return accept(std::move(attempt));
  if (glance.pipes.empty()) return build(context, std::move(glance.reader), std::move(attempt));
  log::relay(attempt.finished.errors);
  throw Error(fmt::format("this link turned out to need CUDA, but {} cannot be read a second time",
                          listing(glance.pipes)),
              {"use a regular file, or name -lcudart so that gpu-ld knows from the start"});
}

Ending compile_or_link(const Context& context) {
  Ending ending = dispatch(context);
  const Command* compiler = std::get_if<Command>(&ending);
  if (compiler == nullptr || !records_headers(context.request)) return ending;
  return compile_and_record_headers(context, *compiler);
}

int status_after(const Ending& ending) {
  if (const Command* command = std::get_if<Command>(&ending))
    return run_command(*command, Capture::nothing).status;
  const Finished* finished = std::get_if<Finished>(&ending);
  return finished != nullptr ? finished->status : std::get<int>(ending);
}

Ending start(const Probes& prober) {
  const Context context(prober);
  const auto for_cabal = find_cabal_compile(context.request);
  if (!for_cabal) return compile_or_link(context);
  return compile_for_cabal(context, *for_cabal, [&](const Request& request) {
    const Probes probes(request, context.host, context.workspace, context.answers);
    return status_after(compile_or_link(Context(probes)));
  });
}

Ending leave_to_nvcc(const Request& request, Workspace& workspace, Answers& answers) {
  const CompilePlan plan = plan_for_nvcc_alone(request, answers);
  if (request.options.explain != Explain::no) {
    print(explain(request, plan), request.options.explain);
    return 0;
  }
  if (request.wants_plan_aside() && request.has_sources()) tell_aside(explain(request, plan), request);
  const Command& nvcc = plan.job.steps.front().command;
  if (preprocesses_for_cache(request)) return preprocess_for_cache(request, nvcc, workspace, answers);
  return nvcc;
}

// A command that is not there ends with the status that a shell would give.
Ending run_build(const Strings& command, const Options& options, Answers& answers) {
  if (const auto build = prepare_build(command, options, answers)) return *build;
  log::error({fmt::format("--gpu-run cannot find the command {}", command.front())});
  return 127;
}

bool is_gcc_or_clang(const std::string& program, const Options& options) try {
  const Host host = find_host(program, options.host);
  const Request nothing;
  Workspace unused;
  Answers answers(options.cache);
  const Probes about(nothing, host, unused, answers);
  return about.host_is_gcc() || about.host_is_clang();
} catch (const Error&) {
  return true;  // There is no such compiler, but nvcc's -ccbin may yet name one.
}

Ending drive(const Call& call) {
  if (const auto answers = answers_for_nvcc(call.program)) {
    log::print(*answers);
    return 0;
  }
  const IsGccOrClang ask_host = [&](const Options& own) { return is_gcc_or_clang(call.program, own); };
  Request request = parse(call, Escaping::always, ask_host);
  const Options& options = request.options;
  if (options.verbose) log::enable_steps();
  Answers answers(options.cache);
  Workspace workspace(options.keep);

  if (options.run) return run_build(call.command, options, answers);
  if (options.inspect) return inspect(request, answers);
  if (options.doctor) return doctor(request, workspace);
  if (options.print) log::print(fact_for(options, answers));
  if (options.cache_clear) Cache(options.cache, options.cache_size).clear();
  if (options.cache_stats) log::print(cache_statistics(options));
  if (options.help) log::print(help_text());
  if (options.version) log::print(version_text());
  if (options.print || options.cache_clear || options.cache_stats || options.help || options.version)
    return 0;

  if (request.as_nvcc) {
    const std::string nvcc = nvcc_behind_overlay(call.called_as, options, answers).value_or(request.program);
    request.real_nvcc = find_real_nvcc(nvcc, options, answers);
    if (!request.as_nvcc->why_left.empty() || line_is_final())
      return leave_to_nvcc(request, workspace, answers);
  }
  // For nvcc, a project may well name gpu-c++ as the host compiler.
  if (request.nvcc && leads_back_to_us(options.host)) request.options.host.clear();
  if (options.host.empty() && runs_on_windows && request.links_haskell())
    request.options.host = compiler_of_ghc(request.link.driver_folders);
  const Host host = find_host(request.program, options.host, request.target_flags());
  // From version 15 on, gcc reads a backslash in a response file as a shell does.
  if (request.escaping_matters) {
    const Host bare = find_host(request.program, options.host);
    const Probes about(request, bare, workspace, answers);
    if (about.host_version() >= 15 && !about.host_is_clang())
      return start(
          {with_toolkit_headers(parse(call, Escaping::shell, ask_host), answers), host, workspace, answers});
  }
  return start({with_toolkit_headers(std::move(request), answers), host, workspace, answers});
}

int finish(const Ending& ending) {
  if (const Command* command = std::get_if<Command>(&ending)) exec(*command);
  signals::stop_deferring();
  const Finished* host = std::get_if<Finished>(&ending);
  if (host == nullptr) return std::get<int>(ending);
  log::relay(host->errors);
  if (host->signal != 0) signals::die_of(host->signal);
  return host->status;
}

int fail(const Message& message) {
  log::progress("");
  signals::stop_deferring();  // If the cause was a signal, we die of it here.
  log::error(message);
  return 1;
}

}  // namespace
}  // namespace gpu_ld

int main(int argc, char** argv) {
  using namespace gpu_ld;
  try {
    guard_standard_streams();

    return finish(drive(read_call({argv, argv + argc})));
  } catch (const Error& error) {
    return fail(error.message());
  } catch (const std::bad_alloc&) {
    return fail({"out of memory"});
  } catch (const std::exception& error) {
    return fail({fmt::format("internal error: {}", error.what())});
  }
}
