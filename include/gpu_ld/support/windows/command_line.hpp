// Windows hands a program one string, which the program itself cuts into arguments.
#pragma once

#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

// Only cmd can run one.
bool is_batch_file(const std::string& program);

// What Microsoft's C runtime cuts into `argv` again. Throws for what a batch file would misread.
std::string to_command_line(const std::string& program, const Strings& argv);

// The command's variables as CreateProcess takes them.
std::string environment_block(const Command& command);

}  // namespace gpu_ld
