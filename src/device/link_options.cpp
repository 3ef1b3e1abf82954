#include "gpu_ld/device/link_options.hpp"

#include <set>

namespace gpu_ld {
namespace {

// `cuda::options_section` holds nvcc's flags for the link, and perhaps these two words of our own.
constexpr const char* word_for_no_lto = "-fno-lto";
constexpr const char* word_for_every_kernel = "every-kernel";
constexpr std::string_view end_of_word("\0", 1);

// Returns nothing if the device link is not from `gpu-ld -dlink`.
std::optional<Strings> recorded_words_of(const Object& link) {
  const auto section = elf::File(link.bytes).find_section(cuda::options_section);
  if (!section) return std::nullopt;
  return split(section->data, end_of_word);
}

// The image of nvcc's LTO link tells what ptxas was given. This turns that back into options of nvcc, and
// leaves out those that the new link sets for itself. So "-maxrregcount 64 -O 2 -arch sm_90 -m 64" becomes
// "-maxrregcount=64 -Xptxas=-O,2".
Strings options_in_image(const fatbin::Entry& cubin) {
  const Strings words = device_code::options_of_ptxas(cubin);
  Strings options;
  std::size_t next = 0;
  while (next < words.size()) {
    const std::string& name = words[next];
    const bool has_value = next + 1 < words.size() && !words[next + 1].starts_with('-');
    const std::string value = has_value ? words[next + 1] : "";
    next += has_value ? 2 : 1;

    if (is_one_of(name, {"-arch", "-m", "-c", "-split-compile"})) continue;
    if (name == "-maxrregcount") {
      options.push_back("-maxrregcount=" + value);
    } else if (has_value) {
      options.push_back(fmt::format("-Xptxas={},{}", name, value));
    } else {
      options.push_back("-Xptxas=" + name);
    }
  }
  return options;
}

// Returns the options that a device link on the line was made with, as far as it tells them.
Strings options_of_existing_link(const Object& link) {
  if (auto recorded = recorded_words_of(link)) return std::move(*recorded);
  for (const fatbin::Fatbin& image : link.cuda.images) {
    const auto cubin = std::ranges::find(image.entries, fatbin::Kind::cubin, &fatbin::Entry::kind);
    if (cubin != image.entries.end())
      return reading(link.origin.name(), [&] { return options_in_image(*cubin); });
  }
  return {};
}

bool has_compressed_image(const Object& link) {
  for (const fatbin::Fatbin& image : link.cuda.images) {
    for (const fatbin::Entry& entry : image.entries) {
      if (entry.codec != fatbin::Codec::none) return true;
    }
  }
  return false;
}

// nvcc hands its options to a shell, and inherited options come from an input file. So we pass on only those
// that belong to a device link, and in which a shell would see nothing special.
bool is_safe_to_inherit(const nvcc::Match& match) {
  using enum nvcc::Use;
  if (!is_one_of(match.option->use, {device_link, nvlink_list, warnings_as_errors})) return false;
  return std::ranges::all_of(match.words, [](const std::string& word) { return shell_quote(word) == word; });
}

// Adds to `words` those of the `inherited` options that are not `already_given`. nvcc warns of an option that
// gets two values, but one that takes a list may be repeated, since its items add up.
void inherit_options(const Strings& inherited, std::set<const nvcc::Option*>& already_given, Strings& words) {
  for (const nvcc::Match& match : nvcc::matches_in(inherited)) {
    if (match.option->takes != nvcc::Takes::list) {
      if (already_given.contains(match.option)) continue;
      already_given.insert(match.option);
    }
    if (is_safe_to_inherit(match)) append(words, match.words);
  }
}

}  // namespace

LinkOptions choose_link_options(const Request& request, std::span<const Object* const> replaced) {
  LinkOptions options{.compresses = request.options.compress,
                      .declines_lto = request.lto_choice() == Effect::no_lto};
  // nvcc does no LTO unless it is asked to, on this line or in the step that made a replaced link.
  if (request.rules.does_lto_only_if_asked)
    options.declines_lto = !request.nvcc_options->device_lto && replaced.empty();

  const Strings& words_of_line = request.device_link_flags.words;
  std::set<const nvcc::Option*> already_given;
  for (const nvcc::Match& match : nvcc::matches_in(words_of_line)) already_given.insert(match.option);

  Strings words;
  for (const Object* link : replaced) {
    const Strings inherited = options_of_existing_link(*link);
    if (has_compressed_image(*link)) options.compresses = true;
    if (is_one_of(word_for_no_lto, inherited) && request.lto_choice() != Effect::lto)
      options.declines_lto = true;
    inherit_options(inherited, already_given, words);
  }
  // The line's words come last, because the later items of a list win.
  append(words, words_of_line);
  options.flags = read_device_link_flags(words);
  return options;
}

std::string encode_link_options(const LinkOptions& options, bool has_every_kernel) {
  Strings words = options.flags.words;
  if (has_every_kernel) words.emplace_back(word_for_every_kernel);
  if (options.declines_lto) words.emplace_back(word_for_no_lto);
  return join(words, end_of_word).append(end_of_word);
}

bool has_every_kernel(const Object& link) {
  const std::optional<Strings> recorded = recorded_words_of(link);
  return recorded && is_one_of(word_for_every_kernel, *recorded);
}

}  // namespace gpu_ld
