#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

Command Command::of(const std::string& program, const Strings& arguments) {
  Command command{.program = program, .argv = {program}};
  append(command.argv, arguments);
  return command;
}

std::string to_shell(const Strings& argv) {
  Strings words;
  for (const std::string& argument : argv) words.push_back(shell_quote(argument));
  return join(words, " ");
}

std::string to_response_file(std::span<const std::string> arguments) {
  std::string text;
  for (const std::string& argument : arguments) {
    const std::string escaped = replace_all(replace_all(argument, "\\", "\\\\"), "\"", "\\\"");
    text += fmt::format("\"{}\"\n", escaped);
  }
  return text;
}

}  // namespace gpu_ld
