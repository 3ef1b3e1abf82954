// Stands in for a compiler. It prints its arguments, with those of a response file unread, and does what ACTION says.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int wmain(int count, wchar_t** arguments) {
  for (int i = 1; i < count; ++i) {
    char text[40000];
    WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, text, sizeof text, NULL, NULL);
    printf("[%s]\n", text);
    if (text[0] == '@') CopyFileW(arguments[i] + 1, L"response.txt", FALSE);
  }
  const char* action = getenv("ACTION") ? getenv("ACTION") : "0";
  if (*action == 'w') {
    fclose(fopen("waiting", "w"));
    SetConsoleCtrlHandler(NULL, TRUE);
    Sleep(100000);
  }
  return atoi(action);
}
