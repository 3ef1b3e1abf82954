// A record is one file: a digest, a zero byte, the rule for make that names the files that were read, another
// zero byte, and the output. The digest covers those files and the output, so a damaged record is not used.
#include "gpu_ld/builds/remembered_compile.hpp"

#include <array>
#include <set>

#include "gpu_ld/compile/ingredients.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

constexpr std::string_view separator("\0", 1);

// One build compiles a source with up to this many sets of flags: static or shared, profiled or not.
constexpr std::size_t most_records = 4;

// A header that is new can change a compile although no file that was read has changed: a new cbits/k.h may
// come before include/k.h in the search. We do not know how each #include was spelt, so every tail of a path
// counts. For a/b/k.h this looks for a/b/k.h, b/k.h and k.h in each of the `folders`, and returns the files
// that it finds.
std::set<std::string> include_candidates(const Strings& files, const std::set<std::string>& folders) {
  std::set<std::string> candidates;
  for (const std::string& folder : folders) {
    const Strings sorted_names = names_in(folder);
    for (const std::string& file : files) {
      const Strings parts = split(file, "/");
      for (std::span<const std::string> tail = parts; !tail.empty(); tail = tail.subspan(1)) {
        if (!std::ranges::binary_search(sorted_names, tail.front())) continue;
        std::string path = path_join(folder, join(tail, "/"));
        if (is_file(path)) candidates.insert(std::move(path));
      }
    }
  }
  return candidates;
}

// The package's own files have relative names.
bool is_of_the_package(const std::string& file) { return !file.starts_with('/'); }

// With __has_include the output may depend on a file that was not read, and so is not in the rule.
bool asks_for_other_files(const std::string& file) {
  return is_of_the_package(file) && contains(read_file(file).value_or(""), "__has_include");
}

std::int64_t modification_time(const std::string& path) {
  return status_of(path).value_or(FileStatus{}).modified;
}

}  // namespace

RememberedCompile::RememberedCompile(const std::string& folder, const std::string& settings,
                                     Strings include_folders)
    : record_path_(path_join(folder, settings)), include_folders_(std::move(include_folders)) {}

std::string RememberedCompile::digest_of_files(const Strings& files) const {
  Hasher hasher;
  std::set<std::string> folders(include_folders_.begin(), include_folders_.end());
  for (const std::string& file : files) {
    // The name is left out for a file that is gone, so that it differs from an empty file.
    hasher.field(is_file(file) ? file : "").file(file);
    // An #include in quotes also searches the folder of the file in which it stands.
    if (is_of_the_package(file)) folders.insert(parent_of(file));
  }
  for (const std::string& candidate : include_candidates(files, folders)) hasher.field(candidate);
  return hasher.digest();
}

std::string RememberedCompile::digest_of_record(const Strings& files, Bytes output) const {
  return Hasher().field(digest_of_files(files)).field(output).digest();
}

bool RememberedCompile::restore(const std::string& output) const {
  const auto record = MappedFile::open(record_path_);
  if (!record) return false;
  const Bytes bytes = record->bytes();
  const Bytes rule = text_after(bytes, separator, separator);
  const std::size_t output_offset = Hasher::digest_length + separator.size() + rule.size() + separator.size();
  if (output_offset > bytes.size()) return false;

  const Bytes contents = bytes.substr(output_offset);
  if (!bytes.starts_with(digest_of_record(files_in_rule(rule), contents))) return false;
  write_file(output, contents);
  touch(record_path_);  // `remove_old_records` keeps the records that were used last.
  log::step("nothing that the source depends on has changed, so it is not compiled again");
  return true;
}

// The time is that of a new file in the build folder. On a network file system, that is stamped by the same
// clock as the sources, which this machine's need not be.
void RememberedCompile::note_start() {
  make_folders(parent_of(record_path_));
  write_file(record_path_, "");
  start_time_ = modification_time(record_path_);
}

// Whether the digest of this file tells all that the compile got from it.
bool RememberedCompile::can_vouch_for(const std::string& file) const {
  const auto status = status_of(file);
  return status && status->modified <= start_time_ && !asks_for_other_files(file);
}

void RememberedCompile::remember(const std::string& output, const std::string& rule) const {
  const Strings files = files_in_rule(rule);
  const MappedFile contents = MappedFile::require(output);
  // The digest is taken before the times are checked, so that no edit can slip in between the two unseen.
  const std::string digest = digest_of_record(files, contents.bytes());
  const bool is_reliable = !files.empty() && std::ranges::all_of(files, [&](const std::string& file) {
    return can_vouch_for(file);
  });
  if (is_reliable)
    replace_file(record_path_, std::array<Bytes, 5>{digest, separator, rule, separator, contents.bytes()});
  remove_old_records();
}

void RememberedCompile::remove_old_records() const {
  Strings records = glob_in(parent_of(record_path_), "*");
  std::ranges::sort(records, std::greater{}, modification_time);
  for (std::size_t i = most_records; i < records.size(); ++i) remove_file(records[i]);
}

}  // namespace gpu_ld
