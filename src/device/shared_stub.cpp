#include "gpu_ld/device/shared_stub.hpp"

#include "gpu_ld/formats/shadows.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

void hash_shared_modules(Hasher& hasher, const std::vector<sharing::Module>& modules) {
  for (const auto& [id, key] : modules) hasher.field(id).field(bytes_of(key));
}

// A file that joins the library defines a function of this name, to which the library's stub hands its
// modules at load. The name changes with any of the image's code, so a library that was edited and linked
// again never hands its modules to a program whose image has the old code.
std::string name_of_hook(const std::string& library, const sharing::Record& record) {
  Hasher hasher;
  hasher.field(std::to_string(sharing::version)).field(library);
  hash_shared_modules(hasher, record.modules);
  for (const sharing::Use& use : record.joined) hash_shared_modules(hasher, use.modules);
  for (const sharing::Use& use : record.borrowed) hash_shared_modules(hasher, use.modules);
  return fmt::format("{}{}", sharing::hook_prefix, hasher.digest());
}

// Returns the names of the modules' constant data; see formats/shadows.hpp.
device_code::Names tables_of(const Modules& modules) {
  std::vector<elf::File> files;
  for (const SelectedModule* module : modules) files.emplace_back(module->object->bytes);
  return cuda::tables_in(files);
}

// Records the modules that another file may join, and the hook through which it gets them.
void offer_for_joining(Stub& stub, const Modules& own) {
  for (const SelectedModule* selected : own) {
    const cuda::Module& module = *selected->module;
    if (module.is_device_runtime()) continue;
    stub.shared.modules.push_back({.id = std::string(module.id), .key = sharing::key_of(module.code.bytes)});
  }
  stub.shared.hook = name_of_hook(stub.output_name, stub.shared);
}

}  // namespace

void add_sharing_to_stub(DeviceLink& link, const Inputs& inputs, const Modules& own, const Sharing& sharing,
                         Joinable joinable) {
  // The stub from plain nvcc can neither take code of other files nor offer any.
  if (!link.why_plain.empty()) {
    if (!sharing.is_used()) return;
    throw Error(fmt::format("the device code of {} cannot be linked, because {}",
                            sharing.modules.front().name(), link.why_plain),
                {"link the objects that it was made from"});
  }
  const Request& request = inputs.request();
  Stub& stub = link.stub;
  stub.shared = sharing.record;
  stub.borrowed_code = sharing.copies;
  stub.output_name = request.link.soname.empty() ? file_name_of(inputs.output()) : request.link.soname;

  // Only a shared library has code for later links to take.
  if (!request.makes_shared_library()) return;
  std::ranges::copy(tables_of(own), std::back_inserter(stub.shared.tables));
  if (joinable == Joinable::yes) offer_for_joining(stub, own);
}

}  // namespace gpu_ld
