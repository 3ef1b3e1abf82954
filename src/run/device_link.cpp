// Carries out a device link: nvlink for each target whose image is not in the cache.
#include <set>

#include "gpu_ld/cache/cache.hpp"
#include "gpu_ld/device/plain_stub.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/run/run.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

using Part = Cache::Part;

// That LTO is partial is not worth saying.
std::string messages_of(const Finished& finished) {
  std::string text;
  for (const std::string& line : split(finished.output + finished.errors, "\n")) {
    if (!contains(line, "so doing partial LTO")) text += line + "\n";
  }
  return text;
}

Outcome outcome_of(const Job& job, const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& result = results[i];
    if (!result || result->status == 0) continue;
    return {result->status, result->signal, Outcome::Tool::nvlink, job.steps[i].purpose,
            messages_of(*result)};
  }
  return {};
}

// The modules that nvlink added, which can only be cudadevrt's. One that it passed over is an error.
Strings added_modules(const DeviceLink& link, const std::string& list) {
  Strings ids = modules_listed_in(read_file(list).value_or(""));
  const std::set<std::string_view> taken(ids.begin(), ids.end());
  for (std::size_t i = 0; i < link.linked_ids.size(); ++i) {
    if (taken.contains(link.linked_ids[i]) || cuda::is_device_runtime_id(link.linked_ids[i])) continue;
    throw Error(fmt::format("nvlink left the device code of {} out of the link", link.job.stand_ins[i].name),
                {"the object may be damaged, or TMPDIR full"});
  }
  const std::set<std::string_view> given(link.linked_ids.begin(), link.linked_ids.end());
  std::erase_if(ids, [&](const std::string& id) { return given.contains(id); });
  return ids;
}

// The key was taken from the inputs as they are mapped, which a build can overwrite at any moment. An entry
// is stored only if the files that nvlink has read still give that key.
bool was_linked_from_its_key(const DeviceLink& link) {
  std::vector<MappedFile> files;
  std::vector<ElfView> views;
  auto objects = link.job.files.objects;
  for (auto& [path, object] : objects) {
    const elf::File written =
        views.emplace_back(files.emplace_back(MappedFile::require(path)).bytes()).file();
    for (std::uint32_t i = 0; i < object.sections.size(); ++i) {
      Bytes data = written.section(i + 1).data;
      for (Bytes& piece : object.sections[i].pieces)
        piece = std::exchange(data, data.substr(piece.size())).substr(0, piece.size());
    }
  }
  return key_of(link, objects) == link.key;
}

class Run {
 public:
  Run(const DeviceLink& link, const Context& context)
      : link_(link),
        probes_(context.probes),
        options_(context.request.options),
        answers_(context.answers),
        workspace_name_(context.workspace.folder()),
        cache_(options_.cache, options_.cache_size),
        parts_(link.job.steps.size()) {}

  Outcome run() && {
    make_folders(link_.folder);
    if (!link_.given_image.empty()) {
      write_our_stub({});
      write_image({link_.given_image});
      return {};
    }
    if (auto outcome = from_cache()) return std::move(*outcome);

    recall_parts();
    Outcome outcome = link_.job.has_threads ? link_missing_in_threads() : link_missing(link_.job.steps);
    // An error of nvlink's own would come again, unlike its death.
    if (outcome.failed() && !link_.steps_without_lto.empty() && !contains(outcome.messages, "signal") &&
        undefined_symbols_in(outcome.messages).empty())
      outcome = link_without_lto(outcome);
    if (!outcome.failed()) {
      // A warning is the same for each target, and is worth saying once.
      for (const Part& part : parts_) append_unique(messages_, part.messages);
      outcome = judge(join(messages_, ""));
    }
    if (outcome.failed() && !undefined_symbols_in(outcome.messages).empty())
      answers_.remember(question_of_failure(), fmt::format("{} {}", outcome.status, outcome.messages));
    if (outcome.failed() || is_trial()) return outcome;

    for (const std::size_t target : missing_) read_part(target);
    const std::string stub = stub_part();
    write_stub_from(stub);
    write_image_from_parts();
    if (!link_.key.empty() && (missing_.empty() || was_linked_from_its_key(link_)))
      store(stub, outcome.messages);
    return outcome;
  }

 private:
  // --explain runs a link only to learn what it lacks, and leaves the cache as it is.
  bool is_trial() const { return options_.explain != Explain::no; }

  // A link that lacks a symbol is planned again, and on every later build too. It need not fail twice for
  // that. Without a key, the workspace's name keeps the answer from counting beyond this run.
  Strings question_of_failure() const {
    if (!link_.key.empty()) return {"undefined on the device", link_.key, options_.lenient ? "lenient" : ""};
    return {"undefined on the device", key_of(link_, link_.job.files.objects), workspace_name_};
  }

  std::optional<Outcome> from_cache() const {
    if (!link_.key.empty()) {
      // Under --gpu-lenient even a link that lacks a variable is stored.
      if (is_trial() && !options_.lenient && cache_.state_of(link_.key) == Cache::State::stored)
        return Outcome{};
      if (const auto hit = is_trial() ? std::nullopt : cache_.restore(link_.key, link_.image_object)) {
        write_stub_from(hit->stub);
        return judge(hit->messages);
      }
    }
    const std::optional<std::string> failure = answers_.find(question_of_failure());
    if (!failure) return std::nullopt;
    return Outcome{
        .status = static_cast<int>(parse_number(failure->substr(0, failure->find(' '))).value_or(1)),
        .tool = Outcome::Tool::nvlink,
        .purpose = link_.job.steps.front().purpose,
        .messages = std::string(text_after(*failure, " ", ""))};
  }

  bool is_plain() const { return !link_.why_plain.empty(); }

  void recall_parts() {
    for (std::size_t target = 0; target < parts_.size(); ++target) {
      Part& part = parts_[target];
      if (!link_.key.empty() && !is_plain()) part.key = key_of_target(link_, target);
      auto stored = part.key.empty() ? std::nullopt : cache_.find_part(part.key);
      if (!stored) {
        missing_.push_back(target);
        continue;
      }
      log::step(fmt::format("cache: the code for {} is unchanged", link_.targets[target].name()));
      part = std::move(*stored);
    }
  }

  Outcome link_missing(const std::vector<Step>& steps) {
    if (missing_.empty()) return {};
    Job job = link_.job;
    job.steps.clear();
    for (const std::size_t target : missing_) job.steps.push_back(steps[target]);
    const Results results = run_job(job, Capture::everything, options_.jobs);
    for (std::size_t i = 0; i < results.size(); ++i)
      parts_[missing_[i]].messages = messages_of(results[i].value_or(Finished{}));
    if (Outcome outcome = outcome_of(job, results); outcome.failed() || link_.packing.empty()) return outcome;
    Job packing;
    for (const std::size_t target : missing_) packing.steps.push_back(link_.packing[target]);
    return outcome_of(packing, run_job(packing, Capture::everything, options_.jobs));
  }

  // Threads would change the code if the link takes cudadevrt, which is no LTO code. Whether it does shows
  // only afterwards, so such a program is linked twice the first time.
  Outcome link_missing_in_threads() {
    Strings question = {"does LTO take cudadevrt"};
    append(question, link_.linked_ids);
    const bool did_before = answers_.find(question) == "yes";
    std::vector<Step> on_one_core = link_.job.steps;
    for (Step& step : on_one_core) std::erase(step.command.argv, flag_for_threads);

    Outcome outcome = link_missing(did_before ? on_one_core : link_.job.steps);
    if (outcome.failed() || missing_.empty() || is_plain()) return outcome;
    const bool does = !added_modules(link_, link_.module_lists[missing_.front()]).empty();
    if (does != did_before) answers_.remember(question, does ? "yes" : "no");
    return does && !did_before ? link_missing(on_one_core) : outcome;
  }

  // For all targets, or the result would depend on what the cache had.
  Outcome link_without_lto(const Outcome& with_lto) {
    const Strings lines = split(with_lto.messages, "\n");
    messages_ = {"gpu-ld: warning: device LTO failed, so the modules are linked as they were compiled\n",
                 lines.empty() ? "" : fmt::format("gpu-ld: note: {}\n", lines.front())};
    missing_.clear();
    for (Part& part : parts_) {
      part = {};
      missing_.push_back(missing_.size());
    }
    return link_missing(link_.steps_without_lto);
  }

  Outcome judge(const std::string& messages) const {
    // To nvlink this is a warning, and it still lists the module.
    if (contains(messages, "SM Arch (")) {
      log::relay(with_users_names(messages, link_.job.stand_ins));
      throw Error("nvlink found no code in a module for one of the targets, so its kernels could not launch");
    }
    // A variable that LTO has made up would read as 0, whatever the host writes to the real one.
    const bool has_failed = !options_.lenient && !undefined_symbols_in(messages).empty();
    return {.status = has_failed ? 1 : 0,
            .tool = Outcome::Tool::nvlink,
            .purpose = link_.job.steps.front().purpose,
            .messages = messages};
  }

  void read_part(std::size_t target) {
    if (is_plain()) return;
    Part& part = parts_[target];
    part.stub = join(added_modules(link_, link_.module_lists[target]), "\n");
    part.file = MappedFile::require(link_.images[target]);
    part.code = reading("nvcc's output", [&] { return fatbin::read(part.file.bytes()).body(); });
  }

  // What the cache keeps of the stub: plain nvcc's object, or the modules that ours has to add to its list.
  std::string stub_part() const {
    if (is_plain()) return adapt_plain_stub(MappedFile::require(link_.stub.object).bytes());
    Strings added;
    for (const Part& part : parts_) {
      for (const std::string& id : split(part.stub, "\n")) append_unique(added, id);
    }
    return join(added, "\n");
  }

  void write_our_stub(const Strings& added_ids) const {
    write_stub(link_.stub, added_ids, probes_.object_of(embedded::stub, link_.stub.machine));
  }

  void write_stub_from(const std::string& stub_part) const {
    if (is_plain()) {
      write_file(link_.stub.object, stub_part);
    } else {
      write_our_stub(split(stub_part, "\n"));
    }
  }

  void write_image_from_parts() const {
    std::uint64_t size = 0;
    for (const Part& part : parts_) size += part.code.size();
    const std::string header = fatbin::header(size);
    std::vector<Bytes> pieces = {header};
    for (const Part& part : parts_) pieces.push_back(part.code);
    write_image(pieces);
  }

  void write_image(const std::vector<Bytes>& pieces) const {
    elf::NewObject image{link_.stub.machine};
    if (!is_plain()) image = {link_.stub.machine, {{".nv_fatbin", pieces}}, {{link_.stub.image_symbol, 1}}};
    write_object(link_.image_object, image);
  }

  void store(const std::string& stub, const std::string& messages) {
    const MappedFile image = MappedFile::require(link_.image_object);
    if (parts_.front().key.empty()) parts_.clear();
    Bytes rest =
        parts_.empty() ? "" : fatbin::read(image.bytes().substr(image.bytes().find(fatbin::magic))).body();
    for (Part& part : parts_)
      part.code = std::exchange(rest, rest.substr(part.code.size())).substr(0, part.code.size());
    cache_.store(link_.key, {image.bytes(), stub, messages}, parts_);
  }

  const DeviceLink& link_;
  const Probes& probes_;
  const Options& options_;
  Answers& answers_;
  std::string workspace_name_;
  const Cache cache_;
  std::vector<Part> parts_;  // One for each step.
  std::vector<std::size_t> missing_;
  Strings messages_;
};

}  // namespace

Outcome run_device_links(const std::vector<DeviceLink>& links, const Context& context) {
  Outcome outcome;
  std::string messages;
  for (const DeviceLink& link : links) {
    outcome = Run(link, context).run();
    messages += with_users_names(outcome.messages, link.job.stand_ins);
    if (outcome.failed()) break;
  }
  outcome.messages = std::move(messages);
  return outcome;
}

}  // namespace gpu_ld
