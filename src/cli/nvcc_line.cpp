#include "gpu_ld/cli/nvcc_line.hpp"

#include <utility>

#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

using nvcc::Use;

// nvcc has the same limit.
constexpr int max_depth_of_options_files = 15;

// ---- Telling nvcc's options from gcc's ----

// Returns the option at the start of `words`, if nvcc would accept it with its value.
std::optional<nvcc::Match> match_nvcc_option(std::span<const std::string> words) {
  auto match = nvcc::match(words);
  if (!match || !has_nvccs_value(*match)) return std::nullopt;
  return match;
}

// Whether the option shows that the line was written for nvcc. Mostly its name decides, but four names that
// gcc would also accept give themselves away by their values.
bool is_only_nvccs(const nvcc::Match& match) {
  if (!match.is_accepted_by_gcc) return true;
  const std::string_view name = match.option->short_name;
  const bool has_equals_sign = match.words.size() == 1;
  // `has_nvccs_value` has already told nvcc's sanitizers from gcc's.
  if (name == "-sanitize") return true;
  // gcc has no `-Xlinker=...`.
  if (name == "-Xlinker") return has_equals_sign;
  // gcc could read `-odir=out` and `-odir out` as an output whose name starts with dir, but nobody means
  // that.
  if (name == "-odir" || name == "-ldir") return has_equals_sign || is_folder(match.value);
  return false;
}

// An option of nvcc's that ends the line without its value must not pass for one of gcc's, which would read a
// last -gencode as a debugging level.
void reject_missing_value(const std::string& last_word) {
  if (nvcc::match(Strings{last_word})) return;
  const auto with_a_value = nvcc::match(Strings{last_word, ""});
  if (with_a_value && !with_a_value->is_accepted_by_gcc)
    throw Error(fmt::format("{} needs a value", last_word));
}

// Returns how many words are taken up by the input, our option or gcc's option at the start of `words`.
std::size_t length_of_other_argument(std::span<const std::string> words) {
  if (const std::size_t length = own_option_length(words); length != 0) return length;
  if (words.size() == 1) reject_missing_value(words.front());
  const auto match = match_option(Tool::gcc, words);
  return match ? match->length : 1;
}

// Refuses an option that is fine for gpu-nvcc, but not on a line that may also have gcc's options.
void reject_on_mixed_line(const nvcc::Match& match) {
  const std::string name = match.words.front().substr(0, match.words.front().find('='));
  if (match.option->use == Use::nvcc_alone) {
    throw Error(fmt::format("{} asks for something that only nvcc does", name),
                {"run this line with gpu-nvcc, which takes all of nvcc's options"});
  }
  // Either meaning, in place of the other, would give a broken program and no message.
  if (match.option->use == Use::entries && match.is_accepted_by_gcc) {
    throw Error("-e names kernels to nvcc and the entry point to gcc, and this line has options of both",
                {"write --entries for the one, or -Wl,-e,NAME for the other"});
  }
}

// `depth` is the number of options files that the words are nested in.
void read_mixed_words(std::span<const std::string> words, NvccReader& reader, int depth) {
  while (!words.empty()) {
    const auto match = match_nvcc_option(words);
    const std::size_t length = match ? match->words.size() : length_of_other_argument(words);
    if (!match) {
      const std::span<const std::string> other = words.first(length);
      reader.add_other({other.begin(), other.end()});
    } else if (match->option->use == Use::options_file) {
      read_mixed_words(options_in_files(*match, depth), reader, depth + 1);
    } else {
      reject_on_mixed_line(*match);
      reader.add(*match);
    }
    words = words.subspan(length);
  }
}

// ---- Giving the inputs the languages that nvcc would ----

Argument language_argument(const std::string& name) {
  return {.words = {"-x", name}, .effect = Effect::language, .value = name};
}

// g++ compiles a .c file as C++, but nvcc keeps it C. So `a.c` becomes `-x c a.c -x none`.
std::vector<Argument> with_c_files_kept_as_c(const std::vector<Argument>& arguments) {
  std::vector<Argument> result;
  for (const Argument& argument : arguments) {
    if (argument.effect == Effect::input && argument.value.ends_with(".c")) {
      append(result, {language_argument("c"), argument, language_argument("none")});
    } else {
      result.push_back(argument);
    }
  }
  return result;
}

void give_languages_as_nvcc_does(NvccLine& line) {
  std::vector<Argument>& arguments = line.arguments.for_host;
  const auto first_x = std::ranges::find(arguments, Effect::language, &Argument::effect);
  if (first_x == arguments.end()) {
    // -ccbin may have named g++.
    if (!line.options.host.empty()) arguments = with_c_files_kept_as_c(arguments);
    return;
  }
  // nvcc's -x holds for the files before it too, and gcc's does not. So an -x that no input follows moves to
  // the front.
  const bool input_follows =
      std::ranges::find(first_x, arguments.end(), Effect::input, &Argument::effect) != arguments.end();
  if (!input_follows) std::rotate(arguments.begin(), first_x, first_x + 1);
}

// ---- Reading the values of options ----

// nvcc leaves the items of -Xcompiler and -Xlinker to a shell, which cuts them at spaces and removes quotes.
Strings words_for_tool(const std::string& list) {
  Strings words;
  for (const std::string& item : nvcc::items_of(list)) {
    append(words, split_response_file(item, Escaping::shell));
  }
  return words;
}

// Whether `text` has the form NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE, with no parenthesis left open.
bool is_macro_definition(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("=("));
  const bool is_identifier =
      !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_identifier_char);
  return is_identifier && std::ranges::count(text, '(') == std::ranges::count(text, ')');
}

// The host compiler gets `Option::for_host` once with each of these values. An empty value gives it the bare
// spelling.
Strings values_for_host(const nvcc::Match& match) {
  const nvcc::Option& option = *match.option;
  if (is_one_of(option.use, {Use::default_stream, Use::warnings_as_errors})) {
    const bool concerns_host = contains_any(match.value, {"per-thread", "all-warnings"});
    return concerns_host ? Strings{""} : Strings{};
  }
  if (option.takes != nvcc::Takes::list || !contains(match.value, ",")) return {match.value};

  // `-DA=1,B=2` defines two macros. `-DPAIR=1,2` is an error to nvcc, so it keeps gcc's meaning.
  Strings items = nvcc::items_of(match.value);
  if (option.short_name == "-D" && !std::ranges::all_of(items, is_macro_definition)) return {match.value};
  return items;
}

// Whether the host compiler gets the user's own word. That holds for a warning that gcc has under the same
// name, such as -Wreorder or -Werror=reorder, which is wanted of both compilers.
bool reaches_host_as_typed(const nvcc::Match& match) {
  const nvcc::Option& option = *match.option;
  if (!match.is_accepted_by_gcc || match.words.size() != 1) return false;
  if (!is_one_of(option.use, {Use::compile, Use::warnings_as_errors})) return false;
  return option.for_host.empty() ||
         is_one_of(match.value, {"reorder", "conversion", "deprecated-declarations"});
}

// Reads a list such as `[sm_90,compute_90]`, which may also be in quotes.
Strings codes_in(std::string_view list) { return split(list, ",[]\"\\ "); }

bool is_warning_of_nvcc(const std::string& name) {
  return is_one_of(
      name, {"all-warnings", "cross-execution-space-call", "reorder", "default-stream-launch",
             "missing-launch-bounds", "ext-lambda-captures-this", "deprecated-declarations", "conversion"});
}

}  // namespace

bool has_nvccs_value(const nvcc::Match& match) {
  const std::string_view name = match.option->short_name;
  const std::string& value = match.value;
  // Apple's compilers have an -arch too.
  if (name == "-arch") return starts_with_any(value, {"sm_", "compute_", "lto_", "native", "all"});
  if (name == "-O" || name == "-t") return parse_number(value).has_value();
  if (name == "-sanitize") return !match.is_accepted_by_gcc || value.ends_with("check");
  if (name == "-m") return value == "64";
  if (name == "-x") return !match.is_accepted_by_gcc || is_one_of(value, {"c", "c++", "cu"});
  if (name == "-Werror")
    return !match.is_accepted_by_gcc || is_warning_of_nvcc(value.substr(0, value.find(',')));
  return true;
}

Strings options_in_files(const nvcc::Match& match, int depth) {
  Strings words;
  for (const std::string& item : nvcc::items_of(match.value)) {
    const std::string path = replace_all(item, "\"", "");
    if (depth == max_depth_of_options_files) {
      throw Error(fmt::format("the options file {} includes itself", path));
    }
    append(words, split_response_file(MappedFile::require(path).bytes(), Escaping::nvcc));
  }
  return words;
}

// Words for gcc wait until an argument of another kind comes, and are then read together, because
// `-Xcompiler -MF -Xcompiler k.d` is one option to gcc.
void NvccReader::read_pending_gcc_words() {
  read_gcc_words(std::exchange(pending_gcc_words_, {}), line_.arguments);
}

void NvccReader::add_for_host_alone(const Strings& words) {
  add_other(words);
  append(for_host_alone_, words);
}

void NvccReader::add_for_host(Argument argument) {
  read_pending_gcc_words();
  line_.arguments.for_host.push_back(std::move(argument));
}

// Gives the host compiler its spelling of the option, if it has one. `--library=z,m` becomes `-lz -lm`.
void NvccReader::translate_for_host(const nvcc::Match& match) {
  if (reaches_host_as_typed(match)) {
    add_other(match.words);
    return;
  }
  const std::string name(match.option->for_host);
  if (name.empty()) return;
  const bool attaches_value = name.ends_with('=') || is_one_of(name, {"-D", "-U", "-I", "-L", "-l", "-O"});
  for (const std::string& value : values_for_host(match)) {
    Strings words = attaches_value || value.empty() ? Strings{name + value} : Strings{name, value};
    add_for_host({.words = std::move(words), .effect = match.option->effect, .value = value});
  }
}

void NvccReader::add(const nvcc::Match& match) {
  NvccSettings& settings = line_.settings;
  settings.all.push_back(match);
  translate_for_host(match);
  if (nvcc::names_architectures(match)) {
    append(settings.architecture_flags, match.words);
    if (contains(match.value, "lto_")) settings.names_lto_code = true;
  }
  apply(match);
}

// Does what the option's `Use` says.
void NvccReader::apply(const nvcc::Match& match) {
  Options& options = line_.options;
  NvccSettings& settings = line_.settings;
  const std::string& value = match.value;
  switch (match.option->use) {
    // These choose the architectures.
    case Use::architecture: architecture_ = value; break;
    case Use::code:
      has_code_option_ = true;
      append(settings.codes, codes_in(value));
      break;
    case Use::generate_code:
      // The value is `arch=compute_90,code=sm_90`, or has the two parts in the other order.
      append(settings.codes, codes_in(text_after(value, "code=", "")));
      std::erase_if(settings.codes, [](const std::string& item) { return item.starts_with("arch="); });
      break;

    // These hold options for another tool.
    case Use::compiler_list: add_for_host_alone(words_for_tool(value)); break;
    case Use::linker_list:
      for (const std::string& word : words_for_tool(value)) add_for_host(linker_word_argument(word));
      break;
    case Use::nvlink_list: append(options.device_link_arguments, {"-Xnvlink", value}); break;

    // gpu-ld has an option of its own for each of these.
    case Use::host_compiler: options.host = compiler_named_by(value); break;
    case Use::cudart: options.cudart = parse_cudart(value); break;
    case Use::no_device_link: options.no_device_link = true; break;
    case Use::threads: options.jobs = parse_number(value).value(); break;
    case Use::dry_run: options.explain = Explain::text; break;
    case Use::verbose: options.verbose = true; break;

    // These say what kind of device code to make.
    case Use::rdc: settings.is_relocatable = value != "false"; break;
    case Use::compile_module:
    case Use::compile_whole:
      settings.is_relocatable = match.option->use == Use::compile_module;
      add_for_host({.words = {"-c"}, .effect = Effect::compile});
      break;
    case Use::extensible:
      settings.is_relocatable = false;
      settings.for_compiling.push_back(match);
      break;
    case Use::device_link_only: settings.device_link_only = true; break;
    case Use::device_lto: settings.device_lto = true; break;

    // These are handed on to nvcc.
    case Use::warnings_as_errors:
    case Use::device_link:
      append(options.device_link_arguments, match.words);
      settings.for_compiling.push_back(match);
      break;
    case Use::compile:
    case Use::entries:
    case Use::default_stream: settings.for_compiling.push_back(match); break;

    // These need nothing more, or the caller has dealt with them.
    case Use::host:
    case Use::ignored:
    case Use::forward_unknown:
    case Use::options_file:
    case Use::nvcc_alone: break;
  }
}

NvccLine NvccReader::finish() && {
  read_pending_gcc_words();
  for (Argument& argument : line_.arguments.for_host) {
    argument.is_for_host_alone = is_one_of(argument.words.front(), for_host_alone_);
  }
  // -arch names the machine code only where no -code does.
  if (architecture_ && !has_code_option_) line_.settings.codes.push_back(*architecture_);
  // Virtual architectures alone would give an empty image, so they leave the choice of targets to the
  // objects.
  for (const std::string& code : line_.settings.codes) {
    if (!code.starts_with("compute_")) line_.options.architectures.push_back(code);
  }
  return std::move(line_);
}

bool is_nvcc_line(const Strings& words) {
  std::span<const std::string> rest = words;
  while (!rest.empty()) {
    const auto match = match_nvcc_option(rest);
    if (match && is_only_nvccs(*match)) return true;
    // So far the line is gcc's, so gcc's grammar says where the next argument starts.
    rest = rest.subspan(length_of_other_argument(rest));
  }
  return false;
}

NvccLine read_nvcc_line(const Strings& words) {
  NvccReader reader;
  read_mixed_words(words, reader, 0);
  NvccLine line = std::move(reader).finish();
  give_languages_as_nvcc_does(line);
  return line;
}

std::string compiler_named_by(const std::string& ccbin) {
  const std::string name = replace_all(ccbin, "\"", "");
  return is_folder(name) ? path_join(name, "gcc") : name;
}

}  // namespace gpu_ld
