#include "gpu_ld/job/runner.hpp"

#include <chrono>
#include <deque>
#include <map>

#include "gpu_ld/formats/object_writer.hpp"
#include "gpu_ld/support/cores.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/jobserver.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/signals.hpp"
#include "gpu_ld/support/workspace.hpp"

namespace gpu_ld {
namespace {

using namespace std::chrono_literals;

using Clock = std::chrono::steady_clock;
using Running = std::map<std::size_t, Child>;  // By the number of the step.

// Moves the children that have ended to `results`. Returns false once one has failed.
bool collect(const Job& job, Running& running, Results& results) {
  for (auto next = running.begin(); next != running.end();) {
    const auto child = next++;
    const std::optional<Finished>& result = results[child->first] = child->second.poll();
    if (!result) continue;
    if (const std::string& purpose = job.steps[child->first].purpose; !purpose.empty())
      log::step("finished " + purpose);
    running.erase(child);
    if (result->status != 0) return false;
  }
  return true;
}

void show_progress(const Job& job, const Running& running, Clock::duration waited) {
  if (waited < 2s || job.steps.front().purpose.empty()) return;
  Strings purposes;
  for (const auto& [index, child] : running) purposes.push_back(job.steps[index].purpose);
  log::progress(fmt::format("waiting for {} ({} s)", listing(purposes, 1), waited / 1s));
}

}  // namespace

Results run_job(const Job& job, Capture capture, std::size_t most) {
  for (const auto& [path, text] : job.files.texts) write_file(path, text);
  for (const auto& [path, bytes] : job.files.copies) write_file(path, bytes);
  for (const auto& [path, object] : job.files.objects) write_object(path, object);
  for (const auto& [path, target] : job.files.symlinks) make_symlink(target, path);

  const std::size_t count = job.steps.size();
  // The jobserver outlives the children, whose tokens it returns. Our own job slot covers the first child.
  auto jobserver = count > 1 || job.has_threads ? Jobserver::connect(variable("MAKEFLAGS")) : std::nullopt;
  if (most == 0) most = jobserver && !job.has_threads ? count : core_count();
  std::optional<CoreLimit> limit;
  if (job.has_threads) most = std::min(most, limit.emplace().cores());
  Running running;
  Results results(count);
  const auto start = Clock::now();
  for (std::size_t next = 0; collect(job, running, results) && (next < count || !running.empty());) {
    const std::size_t wanted = job.has_threads ? most : std::min(most, running.size() + count - next);
    const std::size_t slots = jobserver ? 1 + jobserver->hold_up_to(wanted - 1) : wanted;
    if (limit) limit->set(slots);
    for (; next < count && running.size() < slots; ++next)
      running.try_emplace(next, job.steps[next].command, capture);
    show_progress(job, running, Clock::now() - start);
    signals::wait_for_event(500ms,
                            slots < wanted ? jobserver->descriptor() : running.begin()->second.descriptor());
  }
  log::progress("");
  return results;
}

Finished run_command(const Command& command, Capture capture) {
  return run_job({.steps = {{"", command}}}, capture, 1).front().value();
}

Finished run_trial(const Command& command) { return run_trials({command}).front(); }

std::vector<Finished> run_trials(const std::vector<Command>& commands) {
  Workspace scratch;
  std::deque<Child> children;
  for (const Command& command : commands)
    children.emplace_back(in_private(command, scratch.folder()), Capture::everything);
  std::vector<Finished> results;
  for (Child& child : children) {
    std::optional<Finished> finished;
    while (!(finished = child.poll())) signals::wait_for_event(500ms);
    results.push_back(std::move(*finished));
  }
  return results;
}

}  // namespace gpu_ld
