#include "gpu_ld/sharing/shared_libraries.hpp"

#include "gpu_ld/formats/sharing_record.hpp"
#include "gpu_ld/inputs/toolkit_library.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Every library needs some of these. The system's own are not worth asking the host compiler for its folders.
bool is_named_like_a_language_runtime(std::string_view name) {
  return name.starts_with("ld-linux") || name.starts_with("libstdc++.") ||
         (name.starts_with("lib") && is_c_runtime_library(name.substr(3, name.find(".so") - 3)));
}

class Finder {
 public:
  Finder(Strings folders, const LibrarySearch* search) : folders_(std::move(folders)), search_(search) {
    append(folders_, folders_in_variable("LD_LIBRARY_PATH"));
  }

  SharedLibraries follow(std::vector<SharedLibrary> named) && {
    result_.found = std::move(named);
    Strings roots;
    for (std::size_t user = 0; user < result_.found.size(); ++user) {
      try {
        follow_needs_of(user);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a damaged library is the linker's to judge.
      }
    }
    for (SharedLibrary& library : result_.found) {
      if (std::exchange(library.is_loaded, false)) roots.push_back(library.name);
    }
    for (const std::string& name : roots) result_.load(name);
    return std::move(result_);
  }

 private:
  void follow_needs_of(std::size_t user) {
    const SharedLibrary library = result_.found[user];
    const elf::File file(library.bytes);
    Strings folders = folders_;
    for (const std::int64_t tag : {DT_RUNPATH, DT_RPATH}) {
      for (const std::string_view list : file.dynamic_strings(tag)) append(folders, folders_in_list(list));
    }
    for (std::string& folder : folders) {
      for (const char* origin : {"$ORIGIN", "${ORIGIN}"})
        folder = replace_all(folder, origin, parent_of(library.path));
    }
    folders.push_back(parent_of(library.path));
    for (const std::string_view name : file.dynamic_strings(DT_NEEDED)) {
      append_unique(result_.found[user].needs, std::string(name));
      add(std::string(name), folders, library, true);
    }
    for (const sharing::Record& record : sharing::records_in(file)) {
      for (const sharing::Use& use : record.borrowed) add(use.library, folders, library, false);
    }
  }

  void add(const std::string& name, const Strings& folders, const SharedLibrary& user, bool is_needed) {
    const auto known = std::ranges::find(result_.found, name, &SharedLibrary::name);
    if (known != result_.found.end()) {
      if (!is_needed || !user.position || known->position) return;
      known->position = user.position;
      return follow_needs_of(static_cast<std::size_t>(known - result_.found.begin()));
    }
    auto path = contains(name, "/") && is_file(name) ? name : find_file(folders, {name});
    if (!path && search_ != nullptr && !is_named_like_a_language_runtime(name))
      path = search_->find_file(name);
    if (!path && is_needed) append_unique(result_.missing, name);
    const auto file = path ? MappedFile::open(*path) : std::nullopt;
    if (!file || !elf::is_supported(file->bytes()) || toolkit_library_in(*path, file->bytes())) return;
    result_.files.push_back(*file);
    result_.found.push_back({*path, name, file->bytes(), is_needed ? user.position : std::nullopt, false});
  }

  Strings folders_;
  const LibrarySearch* search_;
  SharedLibraries result_;
};

bool is_loaded(const ResolvedInputs& resolved, const Input& input) {
  const auto is_used = [&](const Symbol& symbol) {
    const Resolution::State state = resolved.resolution[symbol.id];
    return state.definer == input.object && state.is_needed;
  };
  const std::optional<bool> as_needed = input.state.as_needed;
  return std::ranges::any_of(input.object->symbols, is_used) ||
         resolved.resolution.first_taken(&Object::is_unread) != nullptr ||
         !(as_needed ? *as_needed : resolved.context.probes.links_as_needed());
}

}  // namespace

void SharedLibraries::load(const std::string& name) {
  const auto library = std::ranges::find(found, name, &SharedLibrary::name);
  if (library == found.end() || std::exchange(library->is_loaded, true)) return;
  for (const std::string& need : library->needs) load(need);
}

std::string loader_name_of(const std::string& path, const elf::File& file) {
  const auto sonames = file.dynamic_strings(DT_SONAME);
  return sonames.empty() ? file_name_of(path) : std::string(sonames.front());
}

SharedLibraries shared_libraries_of(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::vector<SharedLibrary> named;
  // Device code may need a library that --as-needed drops, so this goes by the line.
  for (std::size_t position = 0; position < inputs.sequence.size(); ++position) {
    const Input& input = inputs.sequence[position];
    if (input.object == nullptr || !input.object->is_shared() || !input.toolkit_library.empty()) continue;
    const Object& object = *input.object;
    const std::string& path = object.origin.file;
    const std::string name = reading(path, [&] { return loader_name_of(path, elf::File(object.bytes)); });

    auto known = std::ranges::find(named, name, &SharedLibrary::name);
    if (known == named.end()) known = named.insert(known, {path, name, object.bytes, position, false});
    known->is_loaded = known->is_loaded || is_loaded(resolved, input);
  }
  const LinkLine& line = inputs.request().link;
  Strings folders = line.needed_folders;
  for (const RunPath& path : line.run_paths) append(folders, folders_in_list(path.list));
  return Finder(std::move(folders), &resolved.reader.search()).follow(std::move(named));
}

SharedLibraries shared_libraries_of(const std::string& path, Bytes bytes) {
  return Finder({}, nullptr).follow({{path, loader_name_of(path, elf::File(bytes)), bytes, 0}});
}

}  // namespace gpu_ld
