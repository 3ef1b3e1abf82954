// nvlink's errors other than a missing or a repeated definition. Each is a fixed sentence with mangled
// names and hexadecimal sizes in it. An `NvlinkError` pairs the sentence with a function that finds the files
// and the cure.
#pragma once

#include "gpu_ld/formats/device_variables.hpp"
#include "gpu_ld/plan/link.hpp"

namespace gpu_ld {

struct NvlinkError {
  std::string_view sentence;  // This is a part of nvlink's line, with `{}` for what varies.
  // `blanks` has what the line holds in place of each `{}`, in order.
  Message (*explain)(const Link& link, const Strings& blanks);
};

// These errors are about what the modules together have too much of. See device_limit_causes.cpp.
std::span<const NvlinkError> nvlink_errors_for_limits();

// These errors are about what modules disagree on. See device_mismatch_causes.cpp.
std::span<const NvlinkError> nvlink_errors_for_mismatches();

// Tries each of those errors on each line of nvlink's messages.
std::vector<Message> explain_nvlink_errors(const Link& link, std::string_view messages);

// ---- Helpers for the functions that explain ----

Modules modules_defining(const Link& link, std::string_view symbol);

// Returns the names of the modules' files, each once.
Strings names_of(const Modules& modules);

// Returns the readable name of a symbol with the files that define it, such as "step(float*) in bounded.o".
std::string name_and_files(const Link& link, std::string_view symbol);

// Returns the modules that define `kernel`, and those that they call, however indirectly.
Modules modules_reached_from(const Link& link, std::string_view kernel);

std::vector<device_code::Variable> variables_of(const SelectedModule& module);

}  // namespace gpu_ld
