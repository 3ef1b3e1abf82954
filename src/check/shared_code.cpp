#include "gpu_ld/check/shared_code.hpp"

#include <map>
#include <set>

#include "gpu_ld/sharing/ties.hpp"

namespace gpu_ld {
namespace {

// Compares recorded uses with the libraries as they are. It reads each library's device code at most once.
class CurrentLibraries {
 public:
  explicit CurrentLibraries(std::span<const LinkedFile> libraries) : libraries_(libraries) {}

  // A library that is not among those given counts as unchanged.
  bool has_changed_since(const sharing::Use& use) {
    const LinkedFile* library = find(use.library);
    return library != nullptr && !is_up_to_date(use, code_of(*library));
  }

 private:
  const LinkedFile* find(const std::string& loader_name) const {
    for (const LinkedFile& library : libraries_) {
      if (loader_name_of(library.name, elf::File(library.bytes)) == loader_name) return &library;
    }
    return nullptr;
  }

  const LibraryCode& code_of(const LinkedFile& library) {
    return code_.try_emplace(&library, library.name, library.bytes).first->second;
  }

  std::span<const LinkedFile> libraries_;
  std::map<const LinkedFile*, LibraryCode> code_;
};

}  // namespace

std::vector<Message> check_joins(const LinkedFile& output) {
  const elf::File file(output.bytes);
  std::vector<Message> findings;
  for (const sharing::Record& record : sharing::records_in(file)) {
    if (record.joined.empty()) continue;
    const std::set<std::string_view> exported = names_exported_by(file);
    const auto is_exported = [&](const std::string& name) { return exported.contains(name); };
    for (const sharing::Use& use : record.joined) {
      if (std::ranges::all_of(use.entries(), is_exported)) continue;
      findings.push_back(refusal(
          fmt::format("{} joins {}, since {}, but does not export the functions by which that would find it",
                      output.name, use.library, use.reason),
          {fmt::format("in its version script, make {}* and {}* global", sharing::hook_prefix,
                       cuda::register_prefix)}));
    }
  }
  return findings;
}

std::vector<Message> check_shared_code_is_current(const LinkedFile& user,
                                                  std::span<const LinkedFile> libraries) {
  CurrentLibraries current(libraries);
  const Strings cure = {fmt::format("link {} again", user.name)};
  std::vector<Message> findings;
  std::set<std::string> reported;  // A library may be used several times, but is reported once.
  for (const sharing::Record& record : sharing::records_in(elf::File(user.bytes))) {
    for (const sharing::Use& use : record.joined) {
      if (!current.has_changed_since(use) || reported.contains(use.library)) continue;
      reported.insert(use.library);
      findings.push_back(refusal(
          fmt::format(
              "the device code of {} has changed since {} joined it, so that will stop when it is loaded",
              use.library, user.name),
          cure));
    }
    for (const sharing::Use& use : record.borrowed) {
      if (!current.has_changed_since(use) || reported.contains(use.library)) continue;
      reported.insert(use.library);
      findings.push_back(
          {fmt::format("{} has a copy of device code that is older than {}, from which it was borrowed",
                       user.name, use.library),
           cure});
    }
  }
  return findings;
}

}  // namespace gpu_ld
