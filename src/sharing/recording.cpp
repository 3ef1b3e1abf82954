#include "gpu_ld/sharing/recording.hpp"

namespace gpu_ld {
namespace {

sharing::Module id_and_key_of(const cuda::Module& module) {
  return {.id = std::string(module.id), .key = sharing::key_of(module.code.bytes)};
}

// Whether another library has a module with the same id as one of `candidate`.
bool has_module_of_other_library(const LibraryImage& candidate, std::span<const LibraryImage> images) {
  for (const LibraryImage& other : images) {
    if (other.code == candidate.code) continue;
    const std::vector<cuda::Module>& others = other.code->object.cuda.closed_modules;
    for (const cuda::Module* module : candidate.image->modules) {
      if (std::ranges::find(others, module->id, &cuda::Module::id) != others.end()) return true;
    }
  }
  return false;
}

// Returns the record's entry for a join. It tells the stub which modules to expect, and how they will arrive.
sharing::Use describe_join(const LibraryImage& candidate, const std::string& reason,
                           std::span<const LibraryImage> images) {
  sharing::Use use{.library = candidate.library->name, .reason = reason};
  for (const cuda::Module* module : candidate.image->modules) use.modules.push_back(id_and_key_of(*module));

  if (candidate.image->stub == StubKind::with_hook) {
    use.hook = candidate.image->record->hook;
    return use;
  }

  // Without a hook, each module calls a function that the output exports under that module's id. A library
  // with no device link may need one for its own copy of cudadevrt too. The image does not take that module,
  // so it gets no key.
  for (const std::string_view id : candidate.code->undefined_ids) {
    if (cuda::is_device_runtime_id(id)) use.modules.push_back({.id = std::string(id)});
  }

  // The stub notices that the library has gained a module by counting the wrappers around one that calls in.
  // If a module is in two libraries, the loader gives both the wrapper of the first. The stub might then
  // count in the wrong library, so no count is recorded.
  if (!has_module_of_other_library(candidate, images))
    use.fatbins = candidate.code->object.cuda.fatbins().size();
  return use;
}

class SharingRecorder {
 public:
  SharingRecorder(const OwnCode& own, std::span<const LibraryImage> images, Sharing& result)
      : images_(images), result_(result) {
    for (const LocatedModule& located : own.modules) linked_ids_.insert(located.module->id);
  }

  void record_join(const LibraryImage& candidate, const std::string& reason) {
    for (const cuda::Module* module : candidate.image->modules) {
      if (!is_linked(*module)) add_to_device_link(candidate, *module, reason);
    }
    append_unique(result_.joined, candidate.code);

    // A library that holds only the device link of others has nothing to hand over.
    sharing::Use use = describe_join(candidate, reason, images_);
    if (!use.modules.empty() || !use.hook.empty()) result_.record.joined.push_back(std::move(use));
  }

  // Does nothing if the device link has the module already: from the output, a join or an earlier borrowing.
  void record_borrowing(const ReachedCode& needed) {
    const cuda::Module& module = *needed.where.module;
    if (is_linked(module)) return;
    const LibraryImage& holder = image_holding(needed.where, images_);
    const std::string reason = "device code " + needed.need_in_words();
    add_to_device_link(holder, module, reason);

    // For a copy of a copy, the record names the library that has the original.
    const std::string& lender =
        needed.where.is_borrowed_copy() ? holder.code->lender_of(module) : holder.library->name;
    result_.record.borrowed.push_back(
        {.library = lender, .reason = reason, .modules = {id_and_key_of(module)}});
    result_.copies.push_back(module.code.bytes);
  }

 private:
  bool is_linked(const cuda::Module& module) const { return linked_ids_.contains(module.id); }

  void add_to_device_link(const LibraryImage& holder, const cuda::Module& module, const std::string& reason) {
    linked_ids_.insert(module.id);
    result_.modules.push_back({.object = &holder.code->object,
                               .module = &module,
                               .position = holder.library->position.value_or(0),
                               .reason = reason});
  }

  const std::span<const LibraryImage> images_;
  Sharing& result_;
  // One module can be in several files, but the device link must take it only once.
  std::set<std::string_view> linked_ids_;
};

}  // namespace

void record_decisions(SharingDecisions decisions, const OwnCode& own, std::span<const LibraryImage> images,
                      Sharing& result) {
  // The joins come first, so that only the needed modules that no join has brought in are borrowed.
  SharingRecorder recorder(own, images, result);
  for (const LibraryImage& image : images) {
    const auto join = decisions.joined.find(image.image);
    if (join != decisions.joined.end()) recorder.record_join(image, join->second);
  }
  for (const ReachedCode& needed : decisions.needed_modules) recorder.record_borrowing(needed);

  // A link that borrows the copies in turn cannot tell from them which of their data is constant.
  if (!result.copies.empty()) {
    result.record.borrowed_tables.assign(decisions.tables.begin(), decisions.tables.end());
  }

  result.kept = std::move(decisions.kept);
  result.refusals = std::move(decisions.refusals);
  result.unresolved = std::move(decisions.unresolved);
}

}  // namespace gpu_ld
