#include "gpu_ld/device/device_link.hpp"

#include "gpu_ld/device/plain_stub.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

std::string why_uncached(const Request& request, const DeviceLinkFlags& flags) {
  if (request.options.cache.empty()) return "--gpu-cache=off, or there is no home folder";
  if (!request.options.keep.empty()) return "--gpu-keep wants the intermediate files";
  return flags.may_name_a_file ? "an argument for the device link may name a file" : "";
}

// Whether every module that offers LTO has machine code for every target too.
bool is_lto_optional(const NvlinkRequest& request) {
  return std::ranges::all_of(request.modules, [&](const NvlinkModule& input) {
    return !input.offers_lto() || std::ranges::all_of(request.targets, [&](Architecture target) {
      return input.module->code.has_machine_code_for(target);
    });
  });
}

// What every device link has: its two objects, and the stub's list.
DeviceLink with_stub_for(const Modules& modules, const Architectures& targets, const std::string& folder) {
  DeviceLink link;
  link.folder = folder;
  link.targets = targets;
  link.image_object = path_join(folder, "image.o");
  link.stub.object = path_join(folder, "stub.o");
  link.stub.machine = modules.front()->object->machine;
  for (const SelectedModule* selected : modules) {
    if (!selected->object->is_shared()) link.stub.ids.emplace_back(selected->module->id);
  }
  link.stub.image_symbol =
      fmt::format("{}{}", cuda::image_prefix, Hasher().fields(link.stub.ids).digest().substr(0, 16));
  return link;
}

// The job itself is the key, so that nothing which reaches a tool can be left out of it. The objects are the
// very files that nvlink reads: device code, ids and, where it uses that, host information.
std::string digest_of(const DeviceLink& link, std::span<const std::pair<std::string, elf::NewObject>> objects,
                      std::optional<std::size_t> only_for) {
  Hasher hasher;
  hasher.field(link.tools).field(bytes_of(link.stub.machine)).field(only_for ? "" : link.stub.image_symbol);
  const auto add = [&](const Step& step) {
    hasher.fields({step.command.argv.begin() + 1, step.command.argv.end()});
  };
  for (std::size_t i = 0; i < link.job.steps.size(); ++i) {
    if (only_for && i != *only_for) continue;
    add(link.job.steps[i]);
    if (!link.packing.empty()) add(link.packing[i]);
  }
  for (const auto& [path, text] : link.job.files.texts) hasher.field(text);
  for (const auto& [path, object] : objects) {
    hasher.field(file_name_of(path));
    for (const elf::NewSection& section : object.sections) {
      hasher.field(section.name);
      const bool is_narrowed = only_for && section.name == cuda::modules_section;
      for (const Bytes piece : is_narrowed
                                   ? fatbin::read(section.pieces.front()).parts_for(link.targets[*only_for])
                                   : section.pieces)
        hasher.field(piece);
    }
  }
  return hasher.digest();
}

}  // namespace

std::string key_of(const DeviceLink& link, std::span<const std::pair<std::string, elf::NewObject>> objects) {
  return digest_of(link, objects, std::nullopt);
}

std::string key_of_target(const DeviceLink& link, std::size_t target) {
  return digest_of(link, link.job.files.objects, target);
}

DeviceLink plan_new_stub(const ExistingLink& existing, const std::string& folder) {
  DeviceLink link = with_stub_for(existing.modules, existing.targets, folder);
  link.given_image = existing.object->cuda.images.front().bytes;
  // It may list cudadevrt too.
  for (const std::string_view id : existing.object->cuda.registered_ids)
    append_unique(link.stub.ids, std::string(id));
  return link;
}

DeviceLink plan_device_link(const InputReader& reader, const Toolkit& toolkit, const Modules& modules,
                            const Architectures& targets, const LinkOptions& options, bool prunes,
                            const std::string& folder) {
  const Request& request = reader.inputs().request();
  DeviceLink link = with_stub_for(modules, targets, folder);
  link.why_plain = why_stub_does_not_fit(toolkit, link.stub.machine);
  if (!link.why_plain.empty() && !reader.inputs().system->has_plain_device_link)
    throw Error(fmt::format("cannot link device code for Windows, because {}", link.why_plain),
                {"name another toolkit with --gpu-toolkit=DIR"});
  NvlinkRequest wanted{
      .product = link.why_plain.empty() ? NvlinkRequest::Product::images : NvlinkRequest::Product::object,
      .machine = link.stub.machine,
      .targets = targets,
      .prunes = options.flags.decides_pruning || prunes,
      .compresses = options.compresses,
      .flags = options.flags};
  bool has_merge = false;
  for (const SelectedModule* selected : modules) {
    has_merge |= selected->module->is_merge;
    if (selected->module->is_merge) continue;
    link.linked_ids.emplace_back(selected->module->id);
    wanted.modules.push_back({selected->name(), selected->module, selected->object->cuda.host_info});
  }
  Answers& answers = reader.context().answers;
  const bool has_choice = wanted.uses_lto() && is_lto_optional(wanted);
  wanted.avoids_lto = has_choice && (options.declines_lto || !find_libnvvm(toolkit));
  Nvlink nvlink = plan_nvlink(toolkit, reader.context().host, answers, folder, wanted);
  if (has_choice && !std::exchange(wanted.avoids_lto, true))
    link.steps_without_lto = plan_nvlink(toolkit, reader.context().host, answers, folder, wanted).job.steps;
  link.job = std::move(nvlink.job);
  link.packing = std::move(nvlink.packing);
  link.images = std::move(nvlink.images);
  link.module_lists = std::move(nvlink.module_lists);

  if (!link.why_plain.empty() && has_merge) {
    throw Error(fmt::format("objects from `nvcc -r` cannot be linked, because {}", link.why_plain),
                {"link the objects that they were made from"});
  }

  link.why_uncached = why_uncached(request, options.flags);
  if (link.why_uncached.empty()) {
    link.tools = remembered_digest_of(nvlink.tools, answers);
    if (!link.why_plain.empty()) link.tools += join(reader.context().probes.host_identity(), "\n");
    link.key = key_of(link, link.job.files.objects);
  }
  return link;
}

}  // namespace gpu_ld
