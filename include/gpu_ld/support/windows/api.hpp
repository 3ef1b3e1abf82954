// Helpers for calling the Windows API. The program's manifest makes UTF-8 its code page and lifts the limit
// on paths, so the narrow functions, whose names end in A, take every file name.
#pragma once

#include <windows.h>

#include <system_error>

#include "gpu_ld/support/descriptor.hpp"

namespace gpu_ld {

// No path is longer than this, in characters.
constexpr std::size_t longest_path = 1 << 15;

inline HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }
inline HANDLE handle_of(const Descriptor& descriptor) { return handle_of(descriptor.get()); }

// Takes ownership of a handle. Some functions return null on failure and others INVALID_HANDLE_VALUE, which
// is -1. Both give an empty Descriptor.
inline Descriptor own(HANDLE handle) { return Descriptor(handle != nullptr ? HandleToLong(handle) : -1); }

// Like `system_error`, but takes the reason from GetLastError.
inline Error windows_error(std::string_view action) {
  return Error(
      fmt::format("{}: {}", action, std::system_category().message(static_cast<int>(GetLastError()))));
}

// With this mode others may do anything to a file while we have it open, as on other systems.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Ends the wait of `signals::wait_for_event`.
void wake_up();

// Takes the job object of a child that has ended. If we are interrupted, the processes that are left in it
// are ended too, since the child may have died of our Ctrl-C before it could end them.
void end_on_interruption(Descriptor job);

}  // namespace gpu_ld
