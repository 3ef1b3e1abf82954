#include "gpu_ld/cli/nvcc_line.hpp"

#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

using nvcc::Use;
using Words = std::span<const std::string>;

constexpr int deepest_options_file = 15;  // As in nvcc.

std::optional<nvcc::Match> match_nvcc_option(Words words) {
  auto match = nvcc::match(words);
  return match && has_nvccs_value(*match) ? match : std::nullopt;
}

// gcc could read `-odir=out` and `-odir out` as an output called dir, but nobody means that.
bool is_only_nvccs(const nvcc::Match& match) {
  const std::string_view name = match.option->short_name;
  if (name == "-sanitize") return true;  // Its values tell it from gcc's.
  if (!match.is_shared || !is_one_of(name, {"-Xlinker", "-odir", "-ldir"})) return !match.is_shared;
  return match.words.size() == 1 || (name != "-Xlinker" && is_folder(match.value));
}

// The length of whatever is not nvcc's at the start of `words`.
std::size_t other_length(Words words) {
  if (const std::size_t length = own_option_length(words)) return length;
  // gcc would read a last -gencode as a debugging level.
  if (words.size() == 1 && !nvcc::match(words)) {
    const auto match = nvcc::match(Strings{words.front(), ""});
    if (match && !match->is_shared) throw Error(fmt::format("{} needs a value", words.front()));
  }
  const auto match = match_option(Tool::gcc, words);
  return match ? match->length : 1;
}

void refuse_if_only_nvcc_can(const nvcc::Match& match) {
  const std::string name = match.words.front().substr(0, match.words.front().find('='));
  if (match.option->use == Use::nvcc_alone) {
    throw Error(fmt::format("{} asks for something that only nvcc does", name),
                {"run this line with gpu-nvcc, which takes all of nvcc's options"});
  }
  // Either meaning, in place of the other, would give a broken program and no message.
  if (match.option->use == Use::entries && match.is_shared) {
    throw Error("-e names kernels to nvcc and the entry point to gcc, and this line has options of both",
                {"write --entries for the one, or -Wl,-e,NAME for the other"});
  }
}

void read_words(Words words, NvccReader& reader, int depth) {
  while (!words.empty()) {
    const auto match = match_nvcc_option(words);
    const Words used = words.first(match ? match->words.size() : other_length(words));
    if (!match) {
      reader.add_other({used.begin(), used.end()});
    } else if (match->option->use == Use::options_file) {
      read_words(options_in_files(*match, depth), reader, depth + 1);
    } else {
      refuse_if_only_nvcc_can(*match);
      reader.add(*match);
    }
    words = words.subspan(used.size());
  }
}

// g++ compiles a .c file as C++, and nvcc keeps it C. And nvcc's -x holds for the files before it too.
void give_languages(std::vector<Argument>& arguments, bool keeps_c) {
  const auto is_language = [](const Argument& argument) { return argument.effect == Effect::language; };
  const auto first = std::ranges::find_if(arguments, is_language);
  if (first != arguments.end()) {
    if (std::ranges::find(first, arguments.end(), Effect::input, &Argument::effect) == arguments.end())
      std::rotate(arguments.begin(), first, first + 1);
    return;
  }
  for (const Argument& argument : keeps_c ? std::exchange(arguments, {}) : std::vector<Argument>{}) {
    const bool is_c = argument.effect == Effect::input && argument.value.ends_with(".c");
    if (is_c) arguments.push_back({{"-x", "c"}, Effect::language, "c"});
    arguments.push_back(argument);
    if (is_c) arguments.push_back({{"-x", "none"}, Effect::language, "none"});
  }
}

// nvcc leaves the items of such a list to a shell, which cuts them at spaces and removes quotes.
Strings words_for_tool(const std::string& list) {
  Strings words;
  for (const std::string& item : nvcc::items_of(list))
    append(words, split_response_file(item, Escaping::shell));
  return words;
}

// `-DA=1,B=2` is two macros. `-DPAIR=1,2` is an error to nvcc, so it keeps gcc's meaning.
bool is_macro(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("=("));
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_identifier_char) &&
         std::ranges::count(text, '(') == std::ranges::count(text, ')');
}

Strings values_for_host(const nvcc::Match& match) {
  const nvcc::Option& option = *match.option;
  if (is_one_of(option.use, {Use::default_stream, Use::warnings_as_errors})) {
    const bool concerns_host = contains_any(match.value, {"per-thread", "all-warnings"});
    return concerns_host ? Strings{""} : Strings{};
  }
  if (option.takes != nvcc::Takes::list || !contains(match.value, ",")) return {match.value};
  Strings items = nvcc::items_of(match.value);
  return option.short_name != "-D" || std::ranges::all_of(items, is_macro) ? items : Strings{match.value};
}

Strings codes_in(std::string_view list) { return split(list, ",[]\"\\ "); }

bool may_name_a_file(const std::string& word) {
  const std::string list = "," + replace_all(word, "=", ",");
  return contains_any(list, {"/", "options-file", "-optf", "--library", "-time", "-keep", "-uidx", "-ghls",
                             "gen-host"}) ||
         (contains(list, ",-l") && !contains_any(list, {",-lineinfo", ",-lto"})) || is_file(word);
}

}  // namespace

bool has_nvccs_value(const nvcc::Match& match) {
  const std::string_view name = match.option->short_name;
  const std::string& value = match.value;
  // Apple's compilers have an -arch too.
  if (name == "-arch") return starts_with_any(value, {"sm_", "compute_", "lto_", "native", "all"});
  if (name == "-O" || name == "-t") return parse_number(value).has_value();
  if (name == "-sanitize") return !match.is_shared || value.ends_with("check");
  if (name == "-m") return value == "64";
  if (name == "-x") return !match.is_shared || is_one_of(value, {"c", "c++", "cu"});
  if (name != "-Werror" || !match.is_shared) return true;
  return is_one_of(
      value.substr(0, value.find(',')),
      {"all-warnings", "cross-execution-space-call", "reorder", "default-stream-launch",
       "missing-launch-bounds", "ext-lambda-captures-this", "deprecated-declarations", "conversion"});
}

Strings options_in_files(const nvcc::Match& match, int depth) {
  Strings words;
  for (const std::string& item : nvcc::items_of(match.value)) {
    const std::string path = replace_all(item, "\"", "");
    if (depth == deepest_options_file) throw Error(fmt::format("the options file {} includes itself", path));
    append(words, split_response_file(MappedFile::require(path).bytes(), Escaping::nvcc));
  }
  return words;
}

// The user's words for gcc are read in runs, because `-Xcompiler -MF -Xcompiler k.d` is one option.
void NvccReader::end_gcc_words() { read_gcc_words(std::exchange(gcc_words_, {}), line_.arguments); }

void NvccReader::add_for_host_alone(const Strings& words) {
  add_other(words);
  append(for_host_alone_, words);
}

void NvccReader::add_for_host(Argument argument) {
  end_gcc_words();
  line_.arguments.for_host.push_back(std::move(argument));
}

void NvccReader::hand_to_host(const nvcc::Match& match) {
  const nvcc::Option& option = *match.option;
  // A warning that gcc has under the same name, such as -Wreorder, is wanted of both.
  if (match.is_shared && match.words.size() == 1 &&
      is_one_of(option.use, {Use::compile, Use::warnings_as_errors}) &&
      (option.for_host.empty() ||
       is_one_of(match.value, {"reorder", "conversion", "deprecated-declarations"})))
    return add_other(match.words);
  for (const std::string& value : option.for_host.empty() ? Strings{} : values_for_host(match)) {
    const std::string name(option.for_host);
    const bool is_attached =
        value.empty() || name.ends_with('=') || is_one_of(name, {"-D", "-U", "-I", "-L", "-l", "-O"});
    add_for_host({is_attached ? Strings{name + value} : Strings{name, value}, option.effect, value});
  }
}

void NvccReader::add(const nvcc::Match& match) {
  using enum Use;
  auto& [arguments, options, settings] = line_;
  const std::string& value = match.value;
  const Use use = match.option->use;
  settings.all.push_back(match);
  hand_to_host(match);
  if (nvcc::names_architectures(match)) {
    append(settings.architecture_flags, match.words);
    settings.names_lto_code |= contains(value, "lto_");
  }
  switch (use) {
    case architecture: architecture_ = {value}; break;
    case code:
      has_code_ = true;
      append(settings.codes, codes_in(value));
      break;
    case generate_code:
      append(settings.codes, codes_in(text_after(value, "code=", "")));
      std::erase_if(settings.codes, [](const std::string& item) { return item.starts_with("arch="); });
      break;
    case host_compiler: options.host = compiler_named_by(value); break;
    case compiler_list: add_for_host_alone(words_for_tool(value)); break;
    case linker_list:
      for (const std::string& word : words_for_tool(value))
        add_for_host({{"-Xlinker", word}, Effect::linker_word, word});
      break;
    case nvlink_list: append(options.device_link_arguments, {"-Xnvlink", value}); break;
    case cudart: options.cudart = parse_cudart(value); break;
    case rdc: settings.is_relocatable = value != "false"; break;
    case compile_module:
    case compile_whole:
      settings.is_relocatable = use == compile_module;
      add_for_host({{"-c"}, Effect::compile});
      break;
    case device_link_only: settings.device_link_only = true; break;
    case no_device_link: options.no_device_link = true; break;
    case device_lto: settings.device_lto = true; break;
    case threads: options.jobs = parse_number(value).value(); break;
    case dry_run: options.explain = Explain::text; break;
    case verbose: options.verbose = true; break;
    case warnings_as_errors:
    case device_link: append(options.device_link_arguments, match.words); [[fallthrough]];
    case compile:
    case entries:
    case default_stream: settings.for_compiling.push_back(match); break;
    case extensible:
      settings.is_relocatable = false;
      settings.for_compiling.push_back(match);
      break;
    case host:
    case ignored:
    case forward_unknown:
    case options_file:
    case nvcc_alone: break;
  }
}

NvccLine NvccReader::finish() && {
  end_gcc_words();
  for (Argument& argument : line_.arguments.for_host)
    argument.is_for_host_alone = is_one_of(argument.words.front(), for_host_alone_);
  // -arch names the machine code only where no -code does.
  if (!has_code_) append(line_.settings.codes, architecture_);
  // Virtual architectures alone would give an empty image; they leave the choice to the objects.
  for (const std::string& code : line_.settings.codes) {
    if (!code.starts_with("compute_")) line_.options.architectures.push_back(code);
  }
  return std::move(line_);
}

bool is_nvcc_line(const Strings& words) {
  for (Words rest = words; !rest.empty(); rest = rest.subspan(other_length(rest))) {
    if (const auto match = match_nvcc_option(rest); match && is_only_nvccs(*match)) return true;
  }
  return false;
}

NvccLine read_nvcc_line(const Strings& words) {
  NvccReader reader;
  read_words(words, reader, 0);
  NvccLine line = std::move(reader).finish();
  give_languages(line.arguments.for_host, !line.options.host.empty());
  return line;
}

DeviceLinkFlags read_device_link_flags(const Strings& words) {
  DeviceLinkFlags flags{words};
  for (const std::string& word : words) {
    flags.has_debug_info |= is_one_of(word, {"-G", "--device-debug"});
    flags.decides_pruning |= contains_any(word, {"host-info", "kernels-used"});
    flags.decides_splitting |= contains(word, "split-compile");
    flags.may_name_a_file |= may_name_a_file(word);
  }
  return flags;
}

std::string compiler_named_by(const std::string& ccbin) {
  const std::string name = replace_all(ccbin, "\"", "");
  return is_folder(name) ? path_join(name, "gcc") : name;
}

}  // namespace gpu_ld
