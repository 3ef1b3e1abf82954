// The files of the cache folder, which many links on many machines use at once with no lock.
//
//     v1/links/KEY      a device link
//     v1/answers/KEY    what a tool once answered
//     v1/hits           a counter, as is v1/misses
//
// A link or an answer appears by rename, is never changed afterwards, and ends in a digest of its key and
// contents, so a damaged or misplaced one counts as missing. "v1" is the version of all these formats: a
// release that changes one takes the next number and leaves this folder to the releases that use it.
#pragma once

#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld::store {

constexpr std::string_view links = "links";
constexpr std::string_view answers = "answers";

// Returns `cache_folder`/v1/`subfolder`/`key`. Without a key it is the path of the subfolder, or of a
// counter.
std::string path_of(std::string_view cache_folder, std::string_view subfolder, std::string_view key = {});

// The digest that follows `pieces` in a stored file.
std::string checksum(std::string_view key, std::span<const Bytes> pieces);

// A stored file's contents, if it is whole and was stored under `key`.
std::optional<Bytes> verify(std::string_view key, Bytes file);

// Whether a file has the name of a stored one, or of one that is being written.
bool has_our_name(const std::string& path);

// Whether a file may be removed. The user may name any folder as the cache, so a name is not enough, and the
// checksum must be right too. Only a file that is being written, which has none yet, is judged by its name.
bool is_ours(const std::string& path);

// Stores `pieces` as `subfolder`/`key`. Returns false if the folder is unusable or the disk is full.
bool put(const std::string& cache_folder, std::string_view subfolder, std::string_view key,
         std::vector<Bytes> pieces);

}  // namespace gpu_ld::store
