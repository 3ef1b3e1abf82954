// Errors and warnings, as values that carry their own explanation.
#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// What went wrong in one line, then notes that give details and the cure.
struct Message {
  std::string text;
  Strings notes = {};
  // A refusal is about a link that the host linker would accept, but whose output would not work. `enforce`
  // makes it an error.
  bool is_refusal = false;
};

inline Message refusal(std::string text, Strings notes) {
  return {.text = std::move(text), .notes = std::move(notes), .is_refusal = true};
}

// The one error type. `main` catches it and prints it.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& text, Strings notes = {})
      : std::runtime_error(text), notes_(std::move(notes)) {}

  Message message() const { return {what(), notes_}; }

 private:
  Strings notes_;
};

// Throws the first refusal among `findings`. Under --gpu-lenient it throws nothing, so that refusals are
// warnings like the other findings.
inline void enforce(std::span<const Message> findings, bool is_lenient) {
  for (const Message& finding : findings) {
    if (finding.is_refusal && !is_lenient) throw Error(finding.text, finding.notes);
  }
}

// Makes an error from errno, such as "cannot open a.o: No such file or directory".
inline Error system_error(std::string_view action) {
  return Error(fmt::format("{}: {}", action, std::strerror(errno)));
}

// Calls `read`, and adds the name of `file` to any error that it throws. The readers of formats see only
// bytes, so they cannot name the file themselves.
template <typename Function>
auto reading(std::string_view file, Function read) {
  try {
    return read();
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read {}: {}", file, error.what()),
                {"the file may be truncated or damaged; build it again"});
  }
}

}  // namespace gpu_ld
