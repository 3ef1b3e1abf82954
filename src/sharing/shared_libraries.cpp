#include "gpu_ld/sharing/shared_libraries.hpp"

#include "gpu_ld/formats/sharing_record.hpp"
#include "gpu_ld/inputs/toolkit_library.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Whether `name` is that of the loader, or of a runtime library of C or C++, such as "libm.so.6".
bool is_named_like_a_language_runtime(std::string_view name) {
  if (name.starts_with("ld-linux") || name.starts_with("libstdc++.")) return true;
  constexpr std::string_view prefix = "lib";
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return is_c_runtime_library(name.substr(0, name.find(".so")));
}

// Extends a list of libraries by all that they need or have borrowed from, directly or not.
class DependencyFinder {
 public:
  // `folders` are searched first. `link_search` is the link's search for -l. It comes last, or is null.
  DependencyFinder(Strings folders, const LibrarySearch* link_search)
      : first_folders_(std::move(folders)), link_search_(link_search) {
    append(first_folders_, folders_in_variable("LD_LIBRARY_PATH"));
  }

  SharedLibraries find_all(std::vector<SharedLibrary> named) && {
    result_.found = std::move(named);
    // The loop appends to the list, which makes the search breadth first.
    for (std::size_t index = 0; index < result_.found.size(); ++index) {
      try {
        add_dependencies_of(index);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the linker reports a damaged library.
      }
    }
    mark_needs_of_loaded_libraries();
    return std::move(result_);
  }

 private:
  void add_dependencies_of(std::size_t index) {
    // This is a copy, because adding to the list moves its elements.
    const SharedLibrary user = result_.found[index];
    const elf::File file(user.bytes);
    const Strings folders = folders_for_dependencies(user.path, file);
    for (const std::string_view name : file.dynamic_strings(DT_NEEDED)) {
      append_unique(result_.found[index].needs, std::string(name));
      add_needed_library(std::string(name), folders, user.position);
    }
    for (const sharing::Record& record : sharing::records_in(file)) {
      for (const sharing::Use& use : record.borrowed) add_lender(use.library, folders);
    }
  }

  // Returns the folders in which to seek what the library at `path` depends on: those that serve every
  // library, then its run paths, and then its own folder.
  Strings folders_for_dependencies(const std::string& path, const elf::File& file) const {
    Strings folders = first_folders_;
    for (const std::int64_t tag : {DT_RUNPATH, DT_RPATH}) {
      for (const std::string_view list : file.dynamic_strings(tag)) append(folders, folders_in_list(list));
    }
    const std::string own_folder = parent_of(path);
    for (std::string& folder : folders) {
      for (const char* origin : {"$ORIGIN", "${ORIGIN}"}) folder = replace_all(folder, origin, own_folder);
    }
    folders.push_back(own_folder);
    return folders;
  }

  // `position` is that of the library that needs this one.
  void add_needed_library(const std::string& name, const Strings& folders,
                          std::optional<std::size_t> position) {
    const auto known = std::ranges::find(result_.found, name, &SharedLibrary::name);
    if (known != result_.found.end()) {
      // A library that was first found through a borrowing turns out to be needed from the line. It gets the
      // position, and passes it on to what it needs itself.
      if (position && !known->position) {
        known->position = position;
        add_dependencies_of(static_cast<std::size_t>(known - result_.found.begin()));
      }
      return;
    }
    if (const std::optional<std::string> path = locate(name, folders)) {
      add_file(*path, name, position);
    } else {
      append_unique(result_.missing, name);
    }
  }

  // A lender is not missing if there is no file for it, since its borrower has a copy of the code.
  void add_lender(const std::string& name, const Strings& folders) {
    if (std::ranges::find(result_.found, name, &SharedLibrary::name) != result_.found.end()) return;
    if (const std::optional<std::string> path = locate(name, folders)) add_file(*path, name, std::nullopt);
  }

  std::optional<std::string> locate(const std::string& name, const Strings& folders) const {
    if (contains(name, "/") && is_file(name)) return name;
    if (std::optional<std::string> path = find_file(folders, {name})) return path;
    // The link's search may have to ask the host compiler for its folders. That is not worth it for the
    // system's runtime libraries, some of which every library needs.
    if (link_search_ == nullptr || is_named_like_a_language_runtime(name)) return std::nullopt;
    return link_search_->find_file(name);
  }

  void add_file(const std::string& path, const std::string& name, std::optional<std::size_t> position) {
    const std::optional<MappedFile> file = MappedFile::open(path);
    if (!file || !elf::is_supported(file->bytes()) || toolkit_library_in(path, file->bytes())) return;
    result_.files.push_back(*file);
    result_.found.push_back(
        {.path = path, .name = name, .bytes = file->bytes(), .position = position, .is_loaded = false});
  }

  // Only named libraries are marked as loaded so far. `mark_loaded` stops at a library that has the mark, so
  // the marks are first taken off.
  void mark_needs_of_loaded_libraries() {
    Strings loaded_names;
    for (SharedLibrary& library : result_.found) {
      if (library.is_loaded) loaded_names.push_back(library.name);
      library.is_loaded = false;
    }
    for (const std::string& name : loaded_names) result_.mark_loaded(name);
  }

  Strings first_folders_;
  const LibrarySearch* link_search_;
  SharedLibraries result_;
};

// Whether the host linker will make the shared library `input` a need of the output.
bool is_kept_by_host_linker(const ResolvedInputs& resolved, const Input& input) {
  const auto is_needed_from_it = [&](const Symbol& symbol) {
    const Resolution::State state = resolved.resolution[symbol.id];
    return state.definer == input.object && state.is_needed;
  };
  if (std::ranges::any_of(input.object->symbols, is_needed_from_it)) return true;

  // An input whose symbols we have not read may use it.
  if (resolved.resolution.first_taken(&Object::is_unread) != nullptr) return true;

  // Nothing uses it, so --as-needed decides. If the line does not say, the host compiler's default holds.
  if (input.state.as_needed.has_value()) return !*input.state.as_needed;
  return !resolved.context.probes.links_as_needed();
}

// Device code may need a library that --as-needed drops, so this goes by the line and not by what the host
// linker takes. A library that is named twice is listed once, with its first position.
std::vector<SharedLibrary> shared_libraries_on_line(const ResolvedInputs& resolved) {
  const std::vector<Input>& sequence = resolved.inputs.sequence;
  std::vector<SharedLibrary> named;
  for (std::size_t position = 0; position < sequence.size(); ++position) {
    const Input& input = sequence[position];
    if (input.object == nullptr || !input.object->is_shared() || !input.toolkit_library.empty()) continue;
    const Object& object = *input.object;
    const std::string& path = object.origin.file;
    const std::string name = reading(path, [&] { return loader_name_of(path, elf::File(object.bytes)); });

    const auto known = std::ranges::find(named, name, &SharedLibrary::name);
    if (known == named.end()) {
      named.push_back({.path = path,
                       .name = name,
                       .bytes = object.bytes,
                       .position = position,
                       .is_loaded = is_kept_by_host_linker(resolved, input)});
    } else if (!known->is_loaded) {
      known->is_loaded = is_kept_by_host_linker(resolved, input);
    }
  }
  return named;
}

}  // namespace

void SharedLibraries::mark_loaded(const std::string& name) {
  const auto library = std::ranges::find(found, name, &SharedLibrary::name);
  if (library == found.end() || library->is_loaded) return;
  library->is_loaded = true;
  for (const std::string& need : library->needs) mark_loaded(need);
}

std::string loader_name_of(const std::string& path, const elf::File& file) {
  const auto sonames = file.dynamic_strings(DT_SONAME);
  return sonames.empty() ? file_name_of(path) : std::string(sonames.front());
}

SharedLibraries shared_libraries_of(const ResolvedInputs& resolved) {
  std::vector<SharedLibrary> named = shared_libraries_on_line(resolved);

  // The folders of -rpath-link come first, and then those of -rpath.
  const LinkLine& line = resolved.inputs.request().link;
  Strings folders = line.rpath_link_folders;
  for (const RunPath& path : line.run_paths) append(folders, folders_in_list(path.list));
  return DependencyFinder(std::move(folders), &resolved.reader.search()).find_all(std::move(named));
}

SharedLibraries shared_libraries_of(const std::string& path, Bytes bytes) {
  const SharedLibrary itself{
      .path = path, .name = loader_name_of(path, elf::File(bytes)), .bytes = bytes, .position = 0};
  return DependencyFinder({}, nullptr).find_all({itself});
}

}  // namespace gpu_ld
