// Runs a command in a console of its own, presses Ctrl-C once ./waiting exists, and prints the exit status.
#include <stdio.h>
#include <windows.h>

static BOOL WINAPI ignore(DWORD kind) { return TRUE; }

int main(int count, char** arguments) {
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  const HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  FreeConsole();
  AllocConsole();
  SetConsoleCtrlHandler(ignore, TRUE);
  if (!CreateProcessA(NULL, arguments[1], NULL, NULL, FALSE, 0, NULL, NULL, &startup, &child)) return 1;
  while (GetFileAttributesA("waiting") == INVALID_FILE_ATTRIBUTES && WaitForSingleObject(child.hProcess, 50) != 0) continue;
  GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
  WaitForSingleObject(child.hProcess, 20000);
  DWORD status = 0;
  GetExitCodeProcess(child.hProcess, &status);
  char text[32];
  WriteFile(output, text, sprintf(text, "status %lx\n", status), &status, NULL);
  return 0;
}
