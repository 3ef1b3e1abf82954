// What this process inherited: variables and standard streams.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// The value of an environment variable, or an empty string if it is not set.
std::string variable(const char* name);

// The folders in a list such as PATH or a run path. An empty entry means the working folder.
Strings folders_in_list(std::string_view list);
Strings folders_in_variable(const char* name);

// Sets a variable for this process and all that it starts. An empty value unsets the variable.
void set_variable(const char* name, const std::string& value);

// The whole environment, as NAME=VALUE.
Strings variables();

// Every executable file called `name` in the folders of PATH, in order. As in a shell, a name that includes a
// folder is not searched for: the result is that file, if it is executable.
Strings programs_on_path(std::string_view name);

// The program that a shell would run for `name`: the first of `programs_on_path`.
std::optional<std::string> first_on_path(std::string_view name);

// A path to the running executable.
std::string this_program();

// This machine's processor, as uname and toolkits name it: "x86_64" or "aarch64".
std::string this_machine();

// Call this before allocating megabytes. Taking fresh pages from the kernel, one at a time, would otherwise
// be most of what reading a large link costs.
void expect_large_heap();

// Occupies any closed standard stream, so that no file of ours is opened in its place and written to by
// mistake. A program that we `exec` still finds it closed. On Windows it readies the console for UTF-8.
void guard_standard_streams();
bool is_closed_stream(int stream);

// Reads all of standard input, and puts a rewound copy in its place, so that a source that is read from `-`
// can be compiled more than once.
std::string read_standard_input();

}  // namespace gpu_ld
