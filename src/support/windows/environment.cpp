#include "gpu_ld/support/environment.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>

#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/windows/api.hpp"

namespace gpu_ld {
namespace {

// The console is the shell's too, so it gets its settings back.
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

}  // namespace

void set_variable(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

Strings variables() {
  Strings all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

// Unlike cmd, it does not look in the working folder. PATHEXT also lists scripts that only their own programs
// run.
Strings programs_on_path(std::string_view name) {
  Strings suffixes = {""};
  append(suffixes,
         split(variable("PATHEXT").empty() ? ".com;.exe;.bat;.cmd" : lower_case(variable("PATHEXT")), ";"));
  Strings found;
  for (const std::string& folder : has_folder(name) ? Strings{""} : folders_in_variable("PATH")) {
    const std::string stem = path_join(replace_all(folder, "\"", ""), name);
    const auto suffix =
        std::ranges::find_if(suffixes, [&](const std::string& each) { return is_executable(stem + each); });
    if (suffix != suffixes.end()) found.push_back(stem + *suffix);
  }
  return found;
}

std::string this_program() {
  std::string path(1 << 15, '\0');
  path.resize(GetModuleFileNameA(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

std::string this_machine() { return "x86_64"; }

void expect_large_heap() {}

// What we pass on has its line ends already.
void guard_standard_streams() {
  static const Console console;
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
