#include "gpu_ld/support/files.hpp"

#include <chrono>
#include <fstream>
#include <random>
#include <sstream>

#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/native_path.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/signals.hpp"

namespace gpu_ld {
namespace {

namespace fs = std::filesystem;

void require_success(const std::error_code& error, std::string_view action, const std::string& path) {
  if (error) throw Error(fmt::format("cannot {} {}: {}", action, path, error.message()));
}

// Renames a file in one step, in place of any that is at `to`.
void move_into_place(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::rename(native(from), native(to), error);
  require_success(error, "write", to);
}

std::string temporary_name_beside(const std::string& path) {
  std::random_device random;  // A process id is not unique among the machines that share a folder.
  return fmt::format("{}.{:08x}{:08x}.tmp", path, random(), random());
}

}  // namespace

MappedFile MappedFile::require(const std::string& path) {
  errno = 0;
  if (std::optional<MappedFile> file = open(path)) return std::move(*file);
  if (errno == 0) throw Error(fmt::format("cannot open {}: it is not a regular file", path));
  throw system_error("cannot open " + path);
}

std::optional<std::string> read_file(const std::string& path) {
  std::filebuf file;
  if (!is_file(path) || file.open(path, std::ios::in | std::ios::binary) == nullptr) return std::nullopt;
  return (std::ostringstream() << &file).str();
}

void for_each_part(Bytes bytes, const std::function<void(Bytes)>& use) {
  constexpr std::size_t part_size = 4 << 20;
  static std::size_t bytes_since_limit = 0;  // It is static so that many small calls add up.
  for (std::size_t at = 0; at < bytes.size(); at += part_size) {
    const Bytes part = bytes.substr(at, part_size);
    use(part);
    bytes_since_limit += part.size();
    if (bytes_since_limit >= part_size) {
      limit_mapped_memory();
      bytes_since_limit = 0;
    }
  }
}

void write_file(const std::string& path, std::span<const Bytes> pieces) {
  std::ofstream file(path, std::ios::binary);
  for (const Bytes piece : pieces) for_each_part(piece, [&](Bytes part) { file << part; });
  file.close();  // A network folder may report a full disk only now.
  if (!file) throw system_error("cannot write " + path);
}

void write_file(const std::string& path, Bytes contents) { write_file(path, {&contents, 1}); }

void replace_file(const std::string& path, std::span<const Bytes> pieces) {
  signals::defer_interruptions();
  FileGuard partial(temporary_name_beside(path));
  write_file(partial.path(), pieces);
  move_into_place(partial.path(), path);
}

void patch_file(const std::string& path, std::span<const Patch> patches) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  for (const auto& [offset, bytes] : patches) {
    file.seekp(static_cast<std::streamoff>(offset));
    file << bytes;
  }
  file.close();
  if (!file) throw system_error("cannot write " + path);
}

bool append_to_file(const std::string& path, Bytes contents) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  file << contents << std::flush;
  return !file.fail();
}

void link_or_copy(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::create_hard_link(native(from), native(to), error);
  if (error) write_file(to, MappedFile::require(from).bytes());
}

void replace_symlink(const std::string& target, const std::string& path) {
  if (target_of_symlink(path) == target) return;
  const std::string partial = temporary_name_beside(path);
  make_symlink(target, partial);
  move_into_place(partial, path);
}

void backdate(const std::string& path) {
  // A zip archive can hold no time before 1980.
  constexpr std::chrono::sys_days long_ago = std::chrono::January / 2 / 1980;
  std::error_code error;
  fs::last_write_time(native(path), std::chrono::file_clock::from_sys(std::chrono::sys_seconds(long_ago)),
                      error);
}

void make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(native(path), error);
  require_success(error, "create", path);
}

void make_private_folder(const std::string& path) {
  if (is_folder(path)) return;
  make_folders(path);
  std::error_code error;
  fs::permissions(native(path), fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                  error);
}

void remove_file(const std::string& path) {
  std::error_code error;
  if (fs::is_regular_file(fs::symlink_status(native(path), error))) fs::remove(native(path), error);
}

bool remove_tree(const std::string& path) {
  std::error_code error;
  fs::remove_all(native(path), error);
  // These errors only mean that another process has added or removed files meanwhile.
  return !error || error == std::errc::directory_not_empty || error == std::errc::no_such_file_or_directory ||
         error == std::errc::not_a_directory;
}

}  // namespace gpu_ld
