#include "gpu_ld/support/windows/command_line.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// Backslashes are special only before a quote, where each two stand for one and a last one escapes it.
std::string in_quotes(std::string_view argument) {
  std::string text(1, '"');
  std::size_t backslashes = 0;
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
  // cmd runs the batch file that the line names, and the name of a program knows no escapes.
  Strings words = {fmt::format("\"{}\"", replace_all(is_batch ? program : argv.front(), "/", "\\"))};
  for (const std::string& argument : std::span(argv).subspan(1)) {
    if (is_batch && argument.find_first_of("\"%!\r\n") != std::string::npos) {
      throw Error(fmt::format("cannot pass {} to {}, since cmd would misread it", argument, program),
                  {"name the program that the batch file runs"});
    }
    const bool is_bare =
        !argument.empty() && argument.find_first_of(" \t\n\v\"'*?&|<>^(),;=") == std::string::npos;
    words.push_back(is_bare ? argument : in_quotes(argument));
  }
  // cmd takes off an outer pair of quotes.
  return fmt::format(fmt::runtime(is_batch ? "cmd /d /s /c \"{}\"" : "{}"), join(words, " "));
}

std::string environment_block(const Command& command) {
  std::map<std::string, std::string> entries;  // By name, in which case does not count.
  for (const std::string& entry : variables())
    entries[lower_case(entry.substr(0, entry.find('=', 1)))] = entry;
  for (const std::string& name : command.unset) entries.erase(lower_case(name));
  for (const auto& [name, value] : command.set) {
    // Programs for Windows know TMPDIR by other names.
    for (const std::string& each : name == "TMPDIR" ? Strings{name, "TMP", "TEMP"} : Strings{name})
      entries[lower_case(each)] = fmt::format("{}={}", each, value);
  }
  std::string block;
  for (const auto& [name, entry] : entries) block.append(entry).push_back('\0');
  return block + '\0';
}

}  // namespace gpu_ld
