// gpu-ld starts once for every compile, and loading libspdlog, libfmt and libstdc++ would cost more
// than all its work. So spdlog and fmt are compiled from their headers, in this file alone.
#include "gpu_ld/support/log.hpp"

// A note takes the place of the level `info`.
#define SPDLOG_LEVEL_NAMES \
  { "trace", "step", "note", "warning", "error", "critical", "off" }

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/stopwatch.h>

#include <cstdio>

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld::log {
namespace {

// Makes the compiler emit the one function that fmt::format needs in the other files.
[[gnu::used]] std::string (*const emit_vformat)(fmt::string_view, fmt::format_args) = &fmt::vformat;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it only reads the clock.
const spdlog::stopwatch clock_of_steps;
bool progress_is_shown = false;

bool is_terminal() { return spdlog::details::os::in_terminal(stderr) && variable("TERM") != "dumb"; }

spdlog::logger make_logger(const std::string& pattern) {
  using enum spdlog::color_mode;
  auto sink = std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>(uses_colour() ? always : never);
  sink->set_color(spdlog::level::warn, "\033[1;35m");  // These two are gcc's colours.
  sink->set_color(spdlog::level::info, "\033[1;36m");
  sink->set_pattern(pattern);
  return {"gpu-ld", std::move(sink)};
}

std::optional<spdlog::logger> steps;  // It is empty until `enable_steps`.

void show(spdlog::level::level_enum level, const Message& message) {
  static spdlog::logger messages = make_logger("%n: %^%l:%$ %v");
  progress("");
  messages.log(level, "{}", trim(message.text));
  for (const std::string& note : message.notes) messages.info("{}", trim(note));
}

}  // namespace

void error(const Message& message) { show(spdlog::level::err, message); }

void warning(const Message& message) { show(spdlog::level::warn, message); }

void enable_steps() {
  steps.emplace(make_logger("%n: %v"));
  steps->set_level(spdlog::level::debug);
}

void step(std::string_view text) {
  if (!steps) return;
  progress("");
  steps->debug("[{:7.1f} ms] {}", clock_of_steps.elapsed().count() * 1000, text);
}

void progress(std::string_view text) {
  constexpr const char* erase_line = "\r\033[K";
  if (text.empty()) {
    if (progress_is_shown) std::fputs(erase_line, stderr);
    progress_is_shown = false;
  } else if (is_terminal()) {
    std::fputs(fmt::format("{}gpu-ld: {}", erase_line, text).c_str(), stderr);
    progress_is_shown = true;
  }
}

void relay(std::string_view text) {
  if (text.empty()) return;
  progress("");
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw system_error("cannot write to standard output");
  }
}

bool uses_colour() { return is_terminal() && variable("NO_COLOR").empty(); }

}  // namespace gpu_ld::log
