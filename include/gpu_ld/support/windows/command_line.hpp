// Windows hands a program one string, which the program itself cuts into arguments.
#pragma once

#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

// Whether `program` is a batch file, which only cmd can run.
bool is_batch_file(const std::string& program);

// The string that Microsoft's C runtime cuts into `argv` again. Throws if the program is a batch file and cmd
// would misread an argument.
std::string to_command_line(const std::string& program, const Strings& argv);

// Our environment with the command's changes, in the form that CreateProcess takes.
std::string environment_block(const Command& command);

}  // namespace gpu_ld
