// Carries out a device link: nvlink for each target, or else a hit in the cache.
#include <set>

#include "gpu_ld/cache/cache.hpp"
#include "gpu_ld/device/plain_stub.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/run/run.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

// A warning is the same for each target, and is worth saying once. That LTO is partial is not worth saying.
std::string messages_of(const Results& results) {
  Strings texts;
  for (const auto& result : results) {
    if (!result) continue;
    std::string text;
    for (const std::string& line : split(result->output + result->errors, "\n")) {
      if (!contains(line, "so doing partial LTO")) text += line + "\n";
    }
    append_unique(texts, text);
  }
  return join(texts, "");
}

Outcome outcome_of(const Job& job, const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& result = results[i];
    if (!result || result->status == 0) continue;
    const std::string messages = with_users_names(messages_of({result}), job.stand_ins);
    log::relay(messages);
    return {result->status, result->signal, Outcome::Tool::nvlink, job.steps[i].purpose, messages};
  }
  return {};
}

// A variable that LTO has made up would read as 0, whatever the host writes to the real one.
Outcome judge_warnings(const DeviceLink& link, const std::string& messages, const Options& options) {
  if (options.lenient || undefined_symbols_in(messages).empty()) return {};
  return {1, 0, Outcome::Tool::nvlink, link.job.steps.front().purpose, messages};
}

// The modules that nvlink added, which can only be cudadevrt's. One that it passed over is an error.
Strings added_modules(const DeviceLink& link) {
  const std::set<std::string_view> given(link.linked_ids.begin(), link.linked_ids.end());
  Strings added;
  for (const std::string& list : link.module_lists) {
    const Strings ids = modules_listed_in(read_file(list).value_or(""));
    const std::set<std::string_view> taken(ids.begin(), ids.end());
    for (std::size_t i = 0; i < link.linked_ids.size(); ++i) {
      if (taken.contains(link.linked_ids[i]) || cuda::is_device_runtime_id(link.linked_ids[i])) continue;
      throw Error(
          fmt::format("nvlink left the device code of {} out of the link", link.job.stand_ins[i].name),
          {"the object may be damaged, or TMPDIR full"});
    }
    for (const std::string& id : ids) {
      if (!given.contains(id)) append_unique(added, id);
    }
  }
  return added;
}

// The key was taken from the inputs as they are mapped, which a build can overwrite at any moment. An entry
// is stored only if the files that nvlink has read still give that key.
bool was_linked_from_its_key(const DeviceLink& link) {
  std::vector<MappedFile> files;
  auto objects = link.job.files.objects;
  for (auto& [path, object] : objects) {
    const elf::File written(files.emplace_back(MappedFile::require(path)).bytes());
    for (std::uint32_t i = 0; i < object.sections.size(); ++i) {
      Bytes data = written.section(i + 1).data;
      for (Bytes& piece : object.sections[i].pieces)
        piece = std::exchange(data, data.substr(piece.size())).substr(0, piece.size());
    }
  }
  return key_of(link, objects) == link.key;
}

void write_image(const DeviceLink& link) {
  std::vector<MappedFile> files;
  std::vector<Bytes> pieces(1);
  std::uint64_t size = 0;
  for (const std::string& path : link.images) {
    const Bytes bytes = files.emplace_back(MappedFile::require(path)).bytes();
    size += pieces.emplace_back(reading("nvcc's output", [&] { return fatbin::read(bytes).body(); })).size();
  }
  const std::string header = fatbin::header(size);
  pieces.front() = header;
  elf::NewObject image{link.stub.machine};
  if (!files.empty()) image = {link.stub.machine, {{".nv_fatbin", pieces}}, {{link.stub.image_symbol, 1}}};
  elf::write_object(link.image_object, image);
}

// What the cache keeps of the stub: plain nvcc's object, or the modules that ours has to add to its list.
std::string stub_part_of(const DeviceLink& link) {
  return link.why_plain.empty() ? join(added_modules(link), "\n")
                                : adapt_plain_stub(MappedFile::require(link.stub.object).bytes());
}

void write_stub_from(const DeviceLink& link, const std::string& stub_part) {
  link.why_plain.empty() ? write_stub(link.stub, split(stub_part, "\n"))
                         : write_file(link.stub.object, stub_part);
}

}  // namespace

Outcome run_device_link(const DeviceLink& link, const Options& options) {
  make_folders(link.folder);
  const Cache cache(options.cache, options.cache_size);
  if (const auto hit = link.key.empty() ? std::nullopt : cache.restore(link.key, link.image_object)) {
    write_stub_from(link, hit->stub);
    log::relay(with_users_names(hit->messages, link.job.stand_ins));
    return judge_warnings(link, hit->messages, options);
  }
  const Results results = run_job(link.job, Capture::everything, options.jobs);
  if (Outcome outcome = outcome_of(link.job, results); outcome.failed()) return outcome;

  const std::string messages = messages_of(results);
  log::relay(with_users_names(messages, link.job.stand_ins));
  // To nvlink this is a warning, and it still lists the module.
  if (contains(messages, "SM Arch (")) {
    throw Error("nvlink found no code in a module for one of the targets, so its kernels could not launch");
  }

  if (Outcome outcome = judge_warnings(link, messages, options); outcome.failed()) return outcome;
  const std::string stub = stub_part_of(link);
  write_stub_from(link, stub);
  write_image(link);
  if (link.key.empty() || !was_linked_from_its_key(link)) return {};
  const MappedFile image = MappedFile::require(link.image_object);
  cache.store(link.key, {image.bytes(), stub, messages});
  return {};
}

}  // namespace gpu_ld
