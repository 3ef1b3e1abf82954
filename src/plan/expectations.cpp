#include "gpu_ld/plan/expectations.hpp"
#include "gpu_ld/device/link_options.hpp"

namespace gpu_ld {
namespace {

std::vector<LinkedFile> users_libraries(const Link& link) {
  std::vector<LinkedFile> libraries;
  for (const SharedLibrary& library : link.sharing.libraries.found) {
    if (library.is_loaded) libraries.push_back({library.path, library.bytes});
  }
  return libraries;
}

bool has_sealed_code(const Link& link) {
  const auto is_sealed = [](const Object& object) { return !object.cuda.closed_modules.empty(); };
  return link.resolution().first_taken(is_sealed) != nullptr;
}

// This spares the second of CMake's two steps the unpacking of all device code.
bool is_one_complete_link(const Link& link, const DevicePlan& device) {
  if (!device.links.empty() || device.existing_links.size() != 1 || link.request().skips_device_link())
    return false;
  const ExistingLink& existing = device.existing_links.front();
  return existing.is_kept() && has_every_kernel(*existing.object) && !has_sealed_code(link);
}

// A device link's key stands for all the images only if it makes the only one.
std::string key_of_all_code(const Link& link, const DevicePlan& device) {
  const bool is_alone = device.links.size() == 1 &&
                        std::ranges::none_of(device.existing_links, &ExistingLink::is_kept) &&
                        !has_sealed_code(link);
  return is_alone ? device.links.front().key : "";
}

}  // namespace

Strings cuda_within_reach(const Link& link) {
  const Request& request = link.request();
  if (!request.is_final() || link.inputs().system->format != TargetSystem::Format::elf) return {};
  // In a program, code from `nvcc -c` without its runtime is an error of the linker's. A library may leave
  // that undefined, so there it is worth reading the members, and a script may name any file.
  const bool is_library = request.makes_shared_library();
  Strings files = is_library ? link.inputs().opaque_scripts : Strings{};
  for (const Archive* archive : link.inputs().archives()) {
    if (!archive->modules().empty() ||
        (is_library && archive->involvement() == Archive::Involvement::holds_cuda))
      files.push_back(archive->path());
  }
  return files;
}

Expectations expectations_of(const Link& link, const DevicePlan& device,
                             std::optional<Message> if_not_offloaded) {
  const Inputs& inputs = link.inputs();
  const auto file_of_module = [&](std::string_view id) {
    const Object* object =
        link.reader.first_definer(inputs.symbol(fmt::format("{}{}", cuda::wrapper_prefix, id)));
    return object != nullptr ? object->origin.name() : fmt::format("the module {}", id);
  };
  // The toolkit's libraries have kernels for some architectures only, and know which to launch.
  const auto used_by_host = [&] {
    Strings patterns;
    for (const Taken& taken : link.resolution().taken) {
      if (!static_toolkit_library_of(taken.object)) append(patterns, taken.object->cuda.used_by_host());
    }
    return patterns;
  };
  const auto is_named = [&](const std::string& name) {
    const auto symbol = inputs.symbols().find(name);
    return symbol && link.resolution()[*symbol].is_needed &&
           !static_toolkit_library_of(link.resolution()[*symbol].user);
  };
  return {
      .may_await_device_link = link.request().skips_device_link() && link.request().makes_shared_library(),
      .may_export_dropped_kernels = device.drops_exported_kernels,
      .unforeseen_sources =
          link.libraries.concern == Concern::cuda ? "" : listing(cuda_within_reach(link), 3),
      .if_not_offloaded = std::move(if_not_offloaded),
      .libraries = link.request().is_final() ? users_libraries(link) : std::vector<LinkedFile>{},
      .file_of_module = file_of_module,
      .used_by_host = used_by_host,
      .is_named = is_named,
      .has_no_gaps = is_one_complete_link(link, device),
      .answers = link.request().options.cache.empty() ? nullptr : &link.context().answers,
      .key = key_of_all_code(link, device)};
}

}  // namespace gpu_ld
