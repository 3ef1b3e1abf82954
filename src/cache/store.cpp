#include "gpu_ld/cache/store.hpp"

#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld::store {

namespace {

bool is_hex(std::string_view text, std::size_t length) {
  return text.size() == length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

std::string path_of(std::string_view cache_folder, std::string_view subfolder, std::string_view key) {
  if (key.empty()) return path_join(cache_folder, fmt::format("v1/{}", subfolder));
  return path_join(cache_folder, fmt::format("v1/{}/{}", subfolder, key));
}

std::string checksum(std::string_view key, std::span<const Bytes> pieces) {
  Hasher hasher;
  hasher.field(key);
  for (const Bytes piece : pieces) hasher.raw(piece);
  return hasher.digest();
}

std::optional<Bytes> verify(std::string_view key, Bytes file) {
  if (file.size() < Hasher::digest_length) return std::nullopt;
  const Bytes contents = file.substr(0, file.size() - Hasher::digest_length);
  if (file.substr(contents.size()) != checksum(key, {&contents, 1})) return std::nullopt;
  return contents;
}

// A stored file is called KEY. While `replace_file` writes it, it is called KEY.RANDOM.tmp.
bool has_our_name(const std::string& path) {
  constexpr std::size_t random_length = 16;
  const Strings parts = split(file_name_of(path), ".");
  const bool is_partial = parts.size() == 3 && is_hex(parts[1], random_length) && parts[2] == "tmp";
  return (parts.size() == 1 || is_partial) && is_hex(parts[0], Hasher::digest_length);
}

bool is_ours(const std::string& path) {
  if (!has_our_name(path)) return false;
  const auto file = MappedFile::open(path);
  if (!file) return false;
  return path.ends_with(".tmp") || verify(file_name_of(path), file->bytes()).has_value();
}

bool put(const std::string& cache_folder, std::string_view subfolder, std::string_view key,
         std::vector<Bytes> pieces) {
  const std::string path = path_of(cache_folder, subfolder, key);
  const std::string digest = checksum(key, pieces);
  pieces.emplace_back(digest);
  try {
    make_private_folder(cache_folder);
    make_folders(parent_of(path));
    replace_file(path, pieces);
    return true;
  } catch (const Error& error) {
    log::step(fmt::format("cache: {}", error.what()));
    return false;
  }
}

}  // namespace gpu_ld::store
