#include "gpu_ld/device/link_options.hpp"

namespace gpu_ld {
namespace {

constexpr std::string_view end_of_word("\0", 1);
constexpr const char* without_lto = "-fno-lto";
constexpr const char* with_every_kernel = "every-kernel";

// The image of nvcc's LTO link tells what ptxas was given, as in "-maxrregcount 64 -O 2 -arch sm_90 -m 64".
Strings options_in_image(const fatbin::Entry& cubin) {
  const Strings words = device_code::options_of_ptxas(cubin);
  Strings options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& name = words[i];
    const bool has_value = i + 1 < words.size() && !words[i + 1].starts_with('-');
    const std::string value = has_value ? words[++i] : "";
    if (name == "-maxrregcount") {
      options.push_back("-maxrregcount=" + value);
    } else if (!is_one_of(name, {"-arch", "-m", "-c", "-split-compile"})) {
      options.push_back(fmt::format("-Xptxas={}{}{}", name, has_value ? "," : "", value));
    }
  }
  return options;
}

Strings options_of(const Object& link) {
  if (const auto record = elf::File(link.bytes).find_section(cuda::options_section))
    return split(record->data, end_of_word);
  for (const fatbin::Fatbin& image : link.cuda.images) {
    const auto cubin = std::ranges::find(image.entries, fatbin::Kind::cubin, &fatbin::Entry::kind);
    if (cubin != image.entries.end())
      return reading(link.origin.name(), [&] { return options_in_image(*cubin); });
  }
  return {};
}

bool is_compressed(const Object& link) {
  return std::ranges::any_of(link.cuda.images, [](const fatbin::Fatbin& image) {
    return std::ranges::any_of(image.entries,
                               [](const fatbin::Entry& entry) { return entry.codec != fatbin::Codec::none; });
  });
}

// nvcc hands its options to a shell, and these come from a file.
bool is_safe_for_nvcc(const nvcc::Match& match) {
  using enum nvcc::Use;
  return is_one_of(match.option->use, {device_link, nvlink_list, warnings_as_errors}) &&
         std::ranges::all_of(match.words, [](const std::string& word) { return shell_quote(word) == word; });
}

}  // namespace

LinkOptions choose_link_options(const Request& request, std::span<const Object* const> replaced) {
  LinkOptions options{.flags = {},
                      .compresses = request.options.compress,
                      .declines_lto = request.lto_wish() == Effect::no_lto};
  // nvcc does no LTO unless it is asked to, be it in an earlier step.
  if (request.rules.does_lto_only_if_asked)
    options.declines_lto = !request.nvcc_options->device_lto && replaced.empty();

  // nvcc warns of an option that is given two values. The items of lists add up, and the later ones win.
  const Strings& of_line = request.device_link_flags.words;
  std::set<const nvcc::Option*> settled;
  for (const nvcc::Match& match : nvcc::matches_in(of_line)) settled.insert(match.option);

  Strings words;
  for (const Object* link : replaced) {
    const Strings inherited = options_of(*link);
    options.compresses |= is_compressed(*link);
    options.declines_lto |= is_one_of(without_lto, inherited) && request.lto_wish() != Effect::lto;
    for (const nvcc::Match& match : nvcc::matches_in(inherited)) {
      const bool is_new = match.option->takes == nvcc::Takes::list || settled.insert(match.option).second;
      if (is_new && is_safe_for_nvcc(match)) append(words, match.words);
    }
  }
  append(words, of_line);
  options.flags = read_device_link_flags(words);
  return options;
}

bool has_every_kernel(const Object& link) {
  const auto record = elf::File(link.bytes).find_section(cuda::options_section);
  return record && is_one_of(with_every_kernel, split(record->data, end_of_word));
}

std::string record_of(const LinkOptions& options, bool has_every_kernel) {
  Strings words = options.flags.words;
  if (has_every_kernel) words.emplace_back(with_every_kernel);
  if (options.declines_lto) words.emplace_back(without_lto);
  return join(words, end_of_word).append(end_of_word);
}

}  // namespace gpu_ld
