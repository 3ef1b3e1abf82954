#include "gpu_ld/cache/cache.hpp"

#include "gpu_ld/cache/store.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// A counter is a file that grows by a byte, which needs no lock.
constexpr std::string_view hits = "hits";
constexpr std::string_view misses = "misses";

struct StoredFile {
  std::string path;
  FileStatus status;
};

std::vector<StoredFile> files_on(const std::string& cache_folder, std::string_view shelf) {
  std::vector<StoredFile> files;
  for (const std::string& name : names_in(store::path_of(cache_folder, shelf))) {
    std::string path = store::path_of(cache_folder, shelf, name);
    if (const auto status = store::has_our_name(path) ? status_of(path) : std::nullopt)
      files.push_back({std::move(path), *status});
  }
  return files;
}

std::optional<CacheEntry> read_entry(const std::string& key, const std::optional<MappedFile>& file) {
  const auto contents = file ? store::verify(key, file->bytes()) : std::nullopt;
  return contents ? decode_entry(*contents) : std::nullopt;
}

bool write_entry(const std::string& cache_folder, std::string_view shelf, const std::string& key,
                 const CacheEntry& entry) {
  return store::put(cache_folder, shelf, key,
                    {entry.image_object, entry.stub, entry.messages, encode_footer(entry)});
}

}  // namespace

Cache::State Cache::state_of(const std::string& key) const {
  const auto file = MappedFile::open(store::path_of(folder_, store::links, key));
  if (!file) return State::missing;
  return read_entry(key, file) ? State::stored : State::damaged;
}

std::optional<Cache::Hit> Cache::restore(const std::string& key, const std::string& image_object) const {
  const std::string path = store::path_of(folder_, store::links, key);
  try {
    // Linked first and checked after, so that another process can evict or replace it at any time.
    if (is_file(path)) link_or_copy(path, image_object);
    const auto file = MappedFile::open(image_object);
    if (const auto entry = read_entry(key, file)) {
      touch(path);
      append_to_file(store::path_of(folder_, hits), ".");
      log::step("cache: hit " + key);
      return Hit{std::string(entry->stub), std::string(entry->messages)};
    }
  } catch (const Error& error) {
    log::step(fmt::format("cache: {}", error.what()));
  }
  remove_file(image_object);  // Writing to a hard link would write to the cache.
  log::step("cache: miss " + key);
  return std::nullopt;
}

std::optional<Cache::Part> Cache::find_part(const std::string& key) const {
  const auto record = MappedFile::open(store::path_of(folder_, store::answers, key));
  const auto found = read_entry(key, record);
  const Strings place = split(found ? found->image_object : "", " ");
  if (!found || place.size() != 3) return std::nullopt;
  const auto file = MappedFile::open(store::path_of(folder_, store::links, place[0]));
  const auto whole = read_entry(place[0], file);
  const std::uint64_t offset = parse_number(place[1]).value_or(0);
  if (!whole || offset > whole->image_object.size()) return std::nullopt;
  const Bytes code = whole->image_object.substr(offset, parse_number(place[2]).value_or(0));
  return Part{key, code, std::string(found->stub), std::string(found->messages), *file};
}

void Cache::store(const std::string& key, const CacheEntry& entry, std::span<const Part> parts) const {
  const std::uint64_t size = entry.image_object.size() + entry.stub.size();
  if (size < limit_ && write_entry(folder_, store::links, key, entry)) {
    for (const Part& part : parts) {
      const std::string place =
          fmt::format("{} {} {}", key, part.code.data() - entry.image_object.data(), part.code.size());
      write_entry(folder_, store::answers, part.key, {place, part.stub, part.messages});
    }
  }
  append_to_file(store::path_of(folder_, misses), ".");

  // Measuring a folder of very many entries would take longer than a small link, so those do it in turns.
  constexpr std::size_t many = 2000;
  const bool can_wait = size < limit_ / many && !key.ends_with('0');
  if (!can_wait || names_in(store::path_of(folder_, store::links)).size() < many) trim();
}

void Cache::trim() const {
  std::vector<StoredFile> files = files_on(folder_, store::links);
  append(files, files_on(folder_, store::answers));
  std::uint64_t size = 0;
  for (const StoredFile& file : files) size += file.status.size;
  std::ranges::sort(files, {}, [](const StoredFile& file) { return file.status.modified; });
  for (const StoredFile& file : files) {
    if (size <= limit_) return;
    if (store::is_ours(file.path)) remove_file(file.path);
    size -= file.status.size;
  }
}

Cache::Statistics Cache::statistics() const {
  Statistics statistics;
  for (const StoredFile& file : files_on(folder_, store::links)) {
    if (!file.path.ends_with(".tmp")) ++statistics.entries;
    statistics.size += file.status.size;
  }
  statistics.hits = status_of(store::path_of(folder_, hits)).value_or(FileStatus{}).size;
  statistics.misses = status_of(store::path_of(folder_, misses)).value_or(FileStatus{}).size;
  return statistics;
}

void Cache::clear() const {
  if (folder_.empty()) return;
  Strings ours;
  for (const std::string_view shelf : {store::links, store::answers}) {
    for (const StoredFile& file : files_on(folder_, shelf)) {
      if (store::is_ours(file.path)) ours.push_back(file.path);
    }
  }
  for (const std::string_view counter : {hits, misses}) {
    const std::string path = store::path_of(folder_, counter);
    const std::string dots = read_file(path).value_or("");
    if (!dots.empty() && dots.find_first_not_of('.') == std::string::npos) ours.push_back(path);
  }
  for (const std::string& path : ours) {
    if (!remove_tree(path)) throw Error(fmt::format("cannot empty the cache in {}", folder_));
  }
}

}  // namespace gpu_ld
