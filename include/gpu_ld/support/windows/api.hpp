// Windows' functions. The program's manifest makes UTF-8 its code page and lifts the limit on paths, so the
// narrow forms take every name.
#pragma once

#include <windows.h>

#include <system_error>

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

inline HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }
inline HANDLE handle_of(const Descriptor& descriptor) { return handle_of(descriptor.get()); }

// Functions differ in which of two values means failure.
inline Descriptor own(HANDLE handle) { return Descriptor(handle != nullptr ? HandleToLong(handle) : -1); }

// As `system_error`, from GetLastError.
inline Error windows_error(std::string_view action) {
  return Error(
      fmt::format("{}: {}", action, std::system_category().message(static_cast<int>(GetLastError()))));
}

// Others may do anything to a file while we have it open, as on other systems.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Ends the wait of `signals::wait_for_event`.
void wake_up();

// For what an ended child has left running, should that child turn out to have died of our Ctrl-C.
void end_on_interruption(Descriptor job);

}  // namespace gpu_ld
