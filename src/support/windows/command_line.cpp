#include "gpu_ld/support/windows/command_line.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// Backslashes are special only before a quote. There each pair stands for one backslash, and an odd one at
// the end escapes the quote. So a\"b is written as "a\\\"b", and dir\ as "dir\\".
std::string in_quotes(std::string_view argument) {
  std::string text(1, '"');
  std::size_t backslashes = 0;  // How many came just before this character.
  for (const char c : argument) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace

bool is_batch_file(const std::string& program) {
  return is_one_of(lower_case(suffix_of(program)), {".bat", ".cmd"});
}

std::string to_command_line(const std::string& program, const Strings& argv) {
  const bool is_batch = is_batch_file(program);
  // cmd runs the batch file that the line names, so its path must stand there. The first word of a line is
  // read without escapes, so it only gets quotes.
  const std::string& name = is_batch ? program : argv.front();
  Strings words = {fmt::format("\"{}\"", replace_all(name, "/", "\\"))};
  for (const std::string& argument : std::span(argv).subspan(1)) {
    if (is_batch && argument.find_first_of("\"%!\r\n") != std::string::npos) {
      throw Error(fmt::format("cannot pass {} to {}, since cmd would misread it", argument, program),
                  {"name the program that the batch file runs"});
    }
    const bool is_bare =
        !argument.empty() && argument.find_first_of(" \t\n\v\"'*?&|<>^(),;=") == std::string::npos;
    words.push_back(is_bare ? argument : in_quotes(argument));
  }
  if (!is_batch) return join(words, " ");
  // cmd takes off the outer pair of quotes.
  return fmt::format("cmd /d /s /c \"{}\"", join(words, " "));
}

std::string environment_block(const Command& command) {
  // Each NAME=VALUE is kept under its name in lower case, since Windows ignores the case of names.
  std::map<std::string, std::string> entries;
  for (const std::string& entry : variables()) {
    const std::string name = entry.substr(0, entry.find('=', 1));  // A name may begin with "=".
    entries[lower_case(name)] = entry;
  }
  for (const std::string& name : command.unset) entries.erase(lower_case(name));
  for (const auto& [name, value] : command.set) {
    entries[lower_case(name)] = fmt::format("{}={}", name, value);
    if (name == "TMPDIR") {
      // Programs for Windows know this variable by other names.
      entries["tmp"] = "TMP=" + value;
      entries["temp"] = "TEMP=" + value;
    }
  }
  std::string block;
  for (const auto& [name, entry] : entries) block.append(entry).push_back('\0');
  return block + '\0';
}

}  // namespace gpu_ld
