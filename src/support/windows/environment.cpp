#include "gpu_ld/support/environment.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>

#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {
namespace {

// Makes the console show UTF-8 and colours. The shell uses the same console, so the destructor restores its
// settings.
class Console {
 public:
  Console() {
    SetConsoleOutputCP(CP_UTF8);
    if (GetConsoleMode(errors_, &mode_) != 0)
      SetConsoleMode(errors_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() {
    SetConsoleOutputCP(code_page_);
    SetConsoleMode(errors_, mode_);
  }

 private:
  HANDLE errors_ = GetStdHandle(STD_ERROR_HANDLE);
  UINT code_page_ = GetConsoleOutputCP();
  DWORD mode_ = 0;
};

// The file `stem` if it is a program, or else the first program that a suffix from PATHEXT makes of it.
// PATHEXT also lists scripts that only their own interpreters run, and `is_executable` rejects those.
std::optional<std::string> program_with_stem(const std::string& stem) {
  if (is_executable(stem)) return stem;
  std::string suffixes = lower_case(variable("PATHEXT"));
  if (suffixes.empty()) suffixes = ".com;.exe;.bat;.cmd";
  for (const std::string& suffix : split(suffixes, ";")) {
    if (is_executable(stem + suffix)) return stem + suffix;
  }
  return std::nullopt;
}

}  // namespace

void set_variable(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

Strings variables() {
  Strings all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

// Unlike cmd, we do not look in the working folder.
Strings programs_on_path(std::string_view name) {
  const Strings folders = has_folder(name) ? Strings{""} : folders_in_variable("PATH");
  Strings found;
  for (const std::string& folder : folders) {
    const std::string unquoted = replace_all(folder, "\"", "");
    if (auto program = program_with_stem(path_join(unquoted, name))) found.push_back(std::move(*program));
  }
  return found;
}

std::string this_program() {
  std::string path(longest_path, '\0');
  path.resize(GetModuleFileNameA(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

std::string this_machine() { return "x86_64"; }

void expect_large_heap() {}

void guard_standard_streams() {
  static const Console console;
  // The text that we pass on has its line ends already, so the C runtime must not translate them.
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

std::string read_standard_input() {
  static const Descriptor copy =
      Descriptor::in_memory(read_to_end(HandleToLong(GetStdHandle(STD_INPUT_HANDLE))));
  std::string text = copy.contents();
  SetFilePointer(handle_of(copy), 0, nullptr, FILE_BEGIN);
  SetStdHandle(STD_INPUT_HANDLE, handle_of(copy));
  return text;
}

}  // namespace gpu_ld
