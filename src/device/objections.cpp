#include "gpu_ld/device/objections.hpp"

namespace gpu_ld {

std::vector<const fatbin::Entry*> JudgedLink::cubins() const {
  std::vector<const fatbin::Entry*> found;
  for (const fatbin::Fatbin& image : object.cuda.images) {
    for (const fatbin::Entry& entry : image.entries) {
      if (entry.kind == fatbin::Kind::cubin) found.push_back(&entry);
    }
  }
  return found;
}

std::set<std::string_view> JudgedLink::definitions() const {
  std::set<std::string_view> defined;
  for (const SelectedModule* module : inside)
    defined.merge(inputs().device_definitions(*module->object, *module->module));
  return defined;
}

bool JudgedLink::claims_device_runtime() const {
  if (std::ranges::any_of(object.cuda.registered_ids, cuda::is_device_runtime_id)) return true;
  // With no module outside there is no other image to want it, and we need not decompress any code.
  if (outside.empty()) return false;
  return std::ranges::any_of(inside, [](const SelectedModule* module) {
    return std::ranges::any_of(module->device_symbols().undefined, device_code::is_device_runtime_symbol);
  });
}

bool JudgedLink::can_be_left_out() const {
  const Taken* taken = selection.resolution.find(&object);
  const bool is_from_archive = taken == nullptr || taken->for_symbol || object.origin.member;
  if (is_from_archive) return true;
  // An input has words only if the command line names it.
  return inputs().sequence[taken->position].words.has_value();
}

}  // namespace gpu_ld
