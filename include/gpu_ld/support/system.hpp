// The conventions of the system that we run on, which need not be the system that we link for.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

extern const bool runs_on_windows;

// What stands between the folders of a list such as PATH.
extern const std::string_view folder_separator;

// The file that holds the program `path`. On Windows this adds ".exe" if it is missing.
std::string program_file(const std::string& path);

// The name of a program without its folder. On Windows it is also in lower case and without ".exe".
std::string program_name(std::string_view path);

// Where the user's programs keep their caches, or an empty string if there is no such place.
std::string user_cache_folder();

// Where the user's programs keep files that must last, or an empty string if there is no such place.
std::string user_data_folder();

}  // namespace gpu_ld
