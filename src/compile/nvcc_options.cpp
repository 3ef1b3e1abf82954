#include "gpu_ld/compile/nvcc_options.hpp"

namespace gpu_ld {

std::span<const nvcc::Match> nvcc_options_for_compiling(const Request& request) {
  if (!request.nvcc_options) return {};
  return request.nvcc_options->for_compiling;
}

bool includes_nvcc_option(std::span<const nvcc::Match> options, std::string_view long_name) {
  return std::ranges::any_of(options,
                             [&](const nvcc::Match& match) { return match.option->long_name == long_name; });
}

std::vector<NvccArgument> nvcc_arguments_in(std::span<const std::string> words) {
  std::vector<NvccArgument> arguments;
  while (!words.empty()) {
    std::optional<nvcc::Match> match = nvcc::match(words);
    const std::span<const std::string> own = words.first(match ? match->words.size() : 1);
    arguments.push_back({.words = Strings(own.begin(), own.end()), .match = std::move(match)});
    words = words.subspan(own.size());
  }
  return arguments;
}

}  // namespace gpu_ld
