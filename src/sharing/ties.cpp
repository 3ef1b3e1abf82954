#include "gpu_ld/sharing/ties.hpp"

namespace gpu_ld {
namespace {

// Returns the entry in the record of `joiner` that says that it has joined `candidate`, or null if it has
// not.
const sharing::Use* find_join(const LibraryImage& joiner, const LibraryImage& candidate) {
  if (joiner.image->record == nullptr) return nullptr;
  for (const sharing::Use& use : joiner.image->record->joined) {
    if (use.library != candidate.library->name) continue;
    // The ids are only needed to tell a library's images apart. They may have changed if it was rebuilt.
    if (candidate.code->images.size() == 1) return &use;
    for (const cuda::Module* module : candidate.image->modules) {
      if (std::ranges::find(use.modules, module->id, &sharing::Module::id) != use.modules.end()) return &use;
    }
  }
  return nullptr;
}

bool has_joined(const LibraryImage& joiner, const LibraryImage& candidate) {
  return find_join(joiner, candidate) != nullptr;
}

// Whether it is the loader that decides which stub the image's modules call.
bool is_bound_at_load(const ImageModules& image) {
  return image.stub == StubKind::interposable || image.stub == StubKind::missing;
}

// Whether a module of `caller` calls a stub function that the library of `other` exports, or calls too.
bool calls_stub_function_of(const LibraryImage& caller, const LibraryImage& other) {
  return std::ranges::any_of(caller.image->modules, [&](const cuda::Module* module) {
    return other.code->exported_ids.contains(module->id) || other.code->undefined_ids.contains(module->id);
  });
}

}  // namespace

bool are_tied(const LibraryImage& a, const LibraryImage& b) {
  if (a.code == b.code) return false;
  if (has_joined(a, b) || has_joined(b, a)) return true;

  // Libraries that gpu-ld did not link can be tied too: one holds the device link for the other's modules, or
  // both hold the same module. A joiner exports that module's stub function, and so takes it from both.
  if (!is_bound_at_load(*a.image) || !is_bound_at_load(*b.image)) return false;
  return calls_stub_function_of(a, b) || calls_stub_function_of(b, a);
}

bool is_up_to_date(const sharing::Use& use, const LibraryCode& library) {
  // The name of a hook is a digest of all the image's code.
  if (!use.hook.empty()) {
    return std::ranges::find(library.records, use.hook, &sharing::Record::hook) != library.records.end();
  }

  // A count or a key of 0 means that none was recorded.
  if (use.fatbins != 0 && use.fatbins != library.object.cuda.fatbins().size()) return false;
  std::set<std::uint64_t> keys;
  for (const cuda::Module& module : library.object.cuda.closed_modules) {
    keys.insert(sharing::key_of(module.code.bytes));
  }
  for (const cuda::Module& copy : library.copies) keys.insert(sharing::key_of(copy.code.bytes));
  return std::ranges::all_of(use.modules, [&](const sharing::Module& module) {
    return module.key == 0 || keys.contains(module.key);
  });
}

std::string why_earlier_joins_fail(const LibraryImage& candidate, std::span<const LibraryImage> loaded) {
  // A joiner that is joined in turn passes the modules on. These are the joiners that would keep them.
  Strings final_joiners;
  for (const LibraryImage& joiner : loaded) {
    const sharing::Use* use = find_join(joiner, candidate);
    if (use == nullptr) continue;
    const std::string& name = joiner.library->name;
    if (!is_up_to_date(*use, *candidate.code)) return fmt::format("it has changed since {} joined it", name);

    // If the loader searches the library before its joiner, it binds the modules to the library's own stub.
    // Both pointers are into one vector, which is in the loader's search order.
    const bool is_candidate_searched_first = candidate.library < joiner.library;
    if (candidate.image->stub == StubKind::interposable && is_candidate_searched_first) {
      return fmt::format("{} has joined it, but comes after it", name);
    }

    const bool is_joined_in_turn =
        std::ranges::any_of(loaded, [&](const LibraryImage& other) { return has_joined(other, joiner); });
    if (!is_joined_in_turn) final_joiners.push_back(name);
  }
  if (final_joiners.size() > 1) return fmt::format("{} have each joined it", listing(final_joiners));
  return "";
}

bool lacks_stub(const LibraryImage& candidate, std::span<const LibraryImage> loaded) {
  if (candidate.image->stub != StubKind::missing) return false;
  for (const std::string_view id : candidate.code->undefined_ids) {
    const auto exports_id = [&](const LibraryImage& other) { return other.code->exported_ids.contains(id); };
    if (std::ranges::none_of(loaded, exports_id)) return true;
  }
  return false;
}

}  // namespace gpu_ld
