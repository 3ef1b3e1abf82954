// The habits of the system that we run on, which need not be the one that we link for.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

extern const bool runs_on_windows;

// What stands between the folders of a list such as PATH.
extern const std::string_view folder_separator;

// The file of the program `path`, and the other way round, the name of a program without its folder and
// ".exe".
std::string program_file(const std::string& path);
std::string program_name(std::string_view path);

// Where the user's programs keep their caches. Empty if there is no such place.
std::string user_cache_folder();

// The same for what they keep for good.
std::string user_data_folder();

}  // namespace gpu_ld
