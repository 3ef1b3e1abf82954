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
constexpr auto longest_wait = 500ms;
constexpr auto time_without_progress_line = 2s;

void write_files(const Files& files) {
  for (const auto& [path, text] : files.texts) write_file(path, text);
  for (const auto& [path, bytes] : files.copies) write_file(path, bytes);
  for (const auto& [path, object] : files.objects) write_object(path, object);
  for (const auto& [path, target] : files.symlinks) make_symlink(target, path);
}

// One step without threads needs only the slot that make has given us, and so no jobserver.
std::optional<Jobserver> jobserver_for(const Job& job) {
  if (job.steps.size() <= 1 && !job.has_threads) return std::nullopt;
  return Jobserver::connect(variable("MAKEFLAGS"));
}

// Runs the steps of one job. A *slot* is the right to keep one core busy. We have one slot of our own, and
// under make each token of the jobserver is one more. Ordinarily each running step takes a slot. Steps with
// threads can use any number, so for them we ask for all the slots that we may have, and restrict the steps
// to that many cores.
class JobRunner {
 public:
  JobRunner(const Job& job, Capture capture, std::size_t most)
      : job_(job),
        capture_(capture),
        most_slots_(most),
        jobserver_(jobserver_for(job)),
        results_(job.steps.size()) {
    if (most_slots_ == 0) {
      const bool make_sets_the_limit = jobserver_ && !job.has_threads;
      most_slots_ = make_sets_the_limit ? job.steps.size() : core_count();
    }
    if (job.has_threads) {
      core_limit_.emplace();
      most_slots_ = std::min(most_slots_, core_limit_->cores());
    }
  }

  Results run() {
    const auto start = Clock::now();
    for (;;) {
      const bool has_failed = !collect_finished();
      if (has_failed || unfinished_steps() == 0) break;
      const std::size_t wanted = job_.has_threads ? most_slots_ : std::min(most_slots_, unfinished_steps());
      const std::size_t slots = take_slots(wanted);
      start_steps(slots);
      show_progress(Clock::now() - start);
      // If make has given us too few slots, a new token ends the wait. Otherwise a child's messages do.
      const int descriptor =
          slots < wanted ? jobserver_->descriptor() : running_.begin()->second.descriptor();
      signals::wait_for_event(longest_wait, descriptor);
    }
    log::progress("");
    return std::move(results_);
  }

 private:
  std::size_t unfinished_steps() const { return running_.size() + job_.steps.size() - next_step_; }

  // Records the results of the children that have ended. Returns false as soon as one has failed.
  bool collect_finished() {
    auto child = running_.begin();
    while (child != running_.end()) {
      const std::size_t step = child->first;
      results_[step] = child->second.poll();
      if (!results_[step]) {
        ++child;
        continue;
      }
      const std::string& purpose = job_.steps[step].purpose;
      if (!purpose.empty()) log::step("finished " + purpose);
      child = running_.erase(child);
      if (results_[step]->status != 0) return false;
    }
    return true;
  }

  // Returns how many slots we have, which is from one to `wanted`.
  std::size_t take_slots(std::size_t wanted) {
    const std::size_t slots = jobserver_ ? 1 + jobserver_->hold_up_to(wanted - 1) : wanted;
    if (core_limit_) core_limit_->set(slots);
    return slots;
  }

  void start_steps(std::size_t slots) {
    while (next_step_ < job_.steps.size() && running_.size() < slots) {
      running_.try_emplace(next_step_, job_.steps[next_step_].command, capture_);
      ++next_step_;
    }
  }

  void show_progress(Clock::duration waited) const {
    if (waited < time_without_progress_line || job_.steps.front().purpose.empty()) return;
    Strings purposes;
    for (const auto& [step, child] : running_) purposes.push_back(job_.steps[step].purpose);
    log::progress(fmt::format("waiting for {} ({} s)", listing(purposes, 1), waited / 1s));
  }

  const Job& job_;
  Capture capture_;
  std::size_t most_slots_;
  // The jobserver is declared before the children, so that it returns their tokens only after they have
  // ended.
  std::optional<Jobserver> jobserver_;
  std::optional<CoreLimit> core_limit_;
  std::map<std::size_t, Child> running_;  // The key is the index of the step.
  std::size_t next_step_ = 0;
  Results results_;
};

Finished wait_for(Child& child) {
  for (;;) {
    if (std::optional<Finished> finished = child.poll()) return std::move(*finished);
    signals::wait_for_event(longest_wait);
  }
}

}  // namespace

Results run_job(const Job& job, Capture capture, std::size_t most) {
  write_files(job.files);
  return JobRunner(job, capture, most).run();
}

Finished run_command(const Command& command, Capture capture) {
  const Job job{.steps = {Step{.purpose = "", .command = command}}};
  return run_job(job, capture, 1).front().value();
}

Finished run_trial(const Command& command) { return run_trials({command}).front(); }

std::vector<Finished> run_trials(const std::vector<Command>& commands) {
  Workspace scratch;
  std::deque<Child> children;
  for (const Command& command : commands)
    children.emplace_back(isolated_command(command, scratch.folder()), Capture::everything);
  std::vector<Finished> results;
  for (Child& child : children) results.push_back(wait_for(child));
  return results;
}

}  // namespace gpu_ld
