// A record is the digest of the files, the rule that names them, and the output, with a zero byte after each
// of the first two.
#include "gpu_ld/builds/remembered_compile.hpp"

#include <set>

#include <array>
#include "gpu_ld/compile/ingredients.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/log.hpp"

namespace gpu_ld {
namespace {

constexpr std::string_view separator("\0", 1);

// One build compiles a source with up to this many sets of flags: static or shared, profiled or not.
constexpr std::size_t most_records = 4;

// The files that an #include of one of the `files` could find in one of the `folders`. If there is a new one,
// it may come before the one that was read.
std::set<std::string> namesakes_of(const Strings& files, const std::set<std::string>& folders) {
  std::set<std::string> namesakes;
  for (const std::string& folder : folders) {
    const Strings names = names_in(folder);
    for (const std::string& file : files) {
      const Strings parts = split(file, "/");
      for (std::span<const std::string> tail = parts; !tail.empty(); tail = tail.subspan(1)) {
        if (!std::ranges::binary_search(names, tail.front())) continue;
        if (std::string path = path_join(folder, join(tail, "/")); is_file(path))
          namesakes.insert(std::move(path));
      }
    }
  }
  return namesakes;
}

// The package's own files have relative names.
bool is_of_the_package(const std::string& file) { return !file.starts_with('/'); }

// Then a file that was not read may matter too.
bool asks_for_other_files(const std::string& file) {
  return is_of_the_package(file) && contains(read_file(file).value_or(""), "__has_include");
}

}  // namespace

RememberedCompile::RememberedCompile(const std::string& folder, const std::string& settings,
                                     Strings include_folders)
    : path_(path_join(folder, settings)), include_folders_(std::move(include_folders)) {}

std::string RememberedCompile::digest_of_files(const Strings& files) const {
  Hasher hasher;
  std::set<std::string> folders(include_folders_.begin(), include_folders_.end());
  for (const std::string& file : files) {
    hasher.field(is_file(file) ? file : "").file(file);
    if (is_of_the_package(file)) folders.insert(parent_of(file));
  }
  for (const std::string& namesake : namesakes_of(files, folders)) hasher.field(namesake);
  return hasher.digest();
}

bool RememberedCompile::restore(const std::string& output) const {
  const auto record = MappedFile::open(path_);
  if (!record) return false;
  const Bytes bytes = record->bytes();
  const Bytes rule = text_after(bytes, separator, separator);
  const std::size_t output_at = Hasher::digest_length + rule.size() + 2;
  if (output_at > bytes.size()) return false;

  const Bytes made = bytes.substr(output_at);
  if (!bytes.starts_with(Hasher().field(digest_of_files(files_in_rule(rule))).field(made).digest()))
    return false;
  write_file(output, made);
  touch(path_);
  log::step("nothing that the source depends on has changed, so it is not compiled again");
  return true;
}

// The build folder's clock is that of the sources, also on a network.
void RememberedCompile::note_start() {
  make_folders(parent_of(path_));
  write_file(path_, "");
  start_ = status_of(path_).value_or(FileStatus{}).modified;
}

void RememberedCompile::remember(const std::string& output, const std::string& rule) const {
  const Strings files = files_in_rule(rule);
  const MappedFile made = MappedFile::require(output);
  const std::string digest = Hasher().field(digest_of_files(files)).field(made.bytes()).digest();
  const auto is_settled = [&](const std::string& file) {
    const auto status = status_of(file);
    return status && status->modified <= start_ && !asks_for_other_files(file);
  };
  if (!files.empty() && std::ranges::all_of(files, is_settled)) {
    replace_file(path_, std::array<Bytes, 5>{digest, separator, rule, separator, made.bytes()});
  }
  forget_old_ones();
}

void RememberedCompile::forget_old_ones() const {
  Strings records = glob_in(parent_of(path_), "*");
  std::ranges::sort(records, std::greater{},
                    [](const std::string& path) { return status_of(path).value_or(FileStatus{}).modified; });
  for (std::size_t i = most_records; i < records.size(); ++i) remove_file(records[i]);
}

}  // namespace gpu_ld
