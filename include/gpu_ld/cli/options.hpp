// gpu-ld's own options and their environment variables. A new one is a field here and a line in `Parser`.
#pragma once

#include <cstdint>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

enum class Explain { no, text, json };
enum class Fact { root, include, libdir, nvcc, targets, overlay };
enum class Cudart { static_library, shared_library, none };

// An option as it was written, and where, for --explain.
struct GivenOption {
  std::string text;
  std::string origin;  // "-wrapper", "GPU_LD_ARCH"

  bool operator==(const GivenOption&) const = default;
};

constexpr const char* the_command_line = "the command line";

struct Options {
  std::vector<GivenOption> given;  // Those of ours that are in force.
  Explain explain = Explain::no;
  std::string explain_to;
  std::string host;
  std::string toolkit;
  Strings architectures;  // As written: "sm_90", "native".
  bool architectures_are_from_variable = false;
  std::optional<Cudart> cudart;  // Unset for `auto`.
  bool headers = false;
  bool no_rpath = false;
  Strings device_link_arguments;
  bool no_device_link = false;
  bool lenient = false;
  bool seal = false;
  bool extern_c = false;
  bool compress = false;
  std::string cache;  // Empty if it is off.
  std::uint64_t cache_size = std::uint64_t{2} << 30;
  std::size_t jobs = 0;  // 0 for the default.
  bool verbose = false;
  std::string keep;

  // Requests other than to compile or link.
  bool cache_stats = false;
  bool cache_clear = false;
  std::optional<Fact> print;
  bool run = false;
  bool inspect = false;
  bool doctor = false;
  bool help = false;
  bool version = false;
};

// How many words at the start of `words` make one option of ours: 0, 1 or 2. A misspelt one is an error.
std::size_t own_option_length(std::span<const std::string> words);

// Reads the words that `own_option_length` picked. They win over `from_nvcc`, which nvcc's options have set,
// and that wins over the environment. `program` is the name that we were called by, which decides the
// variable for the host compiler.
Options parse_options(std::string_view program, const std::vector<GivenOption>& words,
                      const Options& from_nvcc = {});

// Only the host compiler and the cache, which it takes to learn whose options the others are. An option of
// nvcc's may yet win over a variable that has a bad value.
Options parse_host_options(std::string_view program, const std::vector<GivenOption>& words);

// The variable that does the same as one of our options, as in `--gpu-arch`; empty if there is none.
std::string variable_of_option(const std::string& name);

std::optional<Cudart> parse_cudart(const std::string& value);

std::string help_text();
std::string version_text();

}  // namespace gpu_ld
