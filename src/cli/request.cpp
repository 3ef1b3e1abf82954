#include "gpu_ld/cli/request.hpp"

#include <map>

#include "gpu_ld/cli/comma_options.hpp"
#include "gpu_ld/cli/ghc_omissions.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

Language language_of_suffix(std::string_view suffix) {
  if (is_one_of(suffix, {".c", ".i"})) return Language::c;
  if (is_one_of(suffix, {".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii", ".cppm"}))
    return Language::cxx;
  if (is_one_of(suffix, {".f", ".for", ".ftn", ".fii", ".fpp", ".f90", ".f95", ".f03", ".f08", ".F", ".FOR",
                         ".FTN", ".FPP", ".F90", ".F95", ".F03", ".F08"})) {
    return Language::fortran;
  }
  if (is_one_of(suffix, {".s", ".S", ".sx"})) return Language::assembler;
  if (suffix == ".cu") return Language::cuda;
  if (is_one_of(suffix, {".h", ".hh", ".H", ".hp", ".hxx", ".hpp", ".HPP", ".h++", ".tcc"})) {
    return Language::header;
  }
  return is_one_of(suffix, {".m", ".mi", ".mm", ".M", ".mii", ".ll"}) ? Language::other : Language::none;
}

Language language_of(std::string_view file, std::string_view name) {
  // For build tools that hand only .c files to a compiler.
  if (file.ends_with(".cu.c") && is_one_of(name, {"", "c"})) return Language::cuda;
  if (name.empty()) return file == "-" ? Language::c : language_of_suffix(suffix_of(file));
  if (name.ends_with("-header")) return Language::header;
  if (is_one_of(name, {"c", "cpp-output"})) return Language::c;
  if (is_one_of(name, {"cu", "cuda"})) return Language::cuda;
  if (name.starts_with("c++")) return Language::cxx;
  if (starts_with_any(name, {"f77", "f95"})) return Language::fortran;
  return name.starts_with("assembler") ? Language::assembler : Language::other;
}

// The linker reads its own response files, and counts them for itself.
void collect_linker_words(Request& request) {
  Expander expander(request.escaping);
  LinkLine& link = request.link;
  const bool clang_compiles_cuda = request.last_of({Effect::clang_cuda, Effect::clang_cuda_path}) != nullptr;
  std::string explicit_language;
  for (std::size_t i = 0; i < request.arguments.size(); ++i) {
    Argument& argument = request.arguments[i];
    const std::string value = argument.value;
    const auto add = [&](const Strings& words) {
      for (const std::string& word : expander.expand(words)) link.words.push_back({word, i});
    };
    switch (argument.effect) {
      case Effect::input: {
        Language language = language_of(value, explicit_language);
        if (language == Language::cuda && clang_compiles_cuda) language = Language::other;
        // nvcc compiles every source of its line, each in its own language.
        if (language != Language::none && request.gpu_nvcc_line) language = Language::cuda;
        link.words.push_back({value, i, language, explicit_language});
        break;
      }
      case Effect::language:
        explicit_language = value == "none" ? "" : value;
        if (language_of("", value) == Language::cuda && !clang_compiles_cuda) argument.words = {"-x", "none"};
        break;
      case Effect::linker_list: add(split_keeping_empty(value, ",")); break;
      case Effect::linker_word: add({value}); break;
      case Effect::library: add({"-l" + value}); break;
      case Effect::library_folder: link.driver_folders.push_back(value); break;
      default: apply_global_option(link, argument.effect, value);
    }
  }
  request.escaping_matters |= expander.escaping_matters();
  read_linker_words(link, request.is_static() || request.has(Effect::relocatable));
  // gcc puts its -T options after all inputs.
  for (const Argument& argument : request.arguments) {
    if (argument.effect == Effect::script) link.items.push_back({LinkItem::Kind::script, argument.value});
  }
}

Product product_of(const Request& request) {
  if (request.nvcc_options && request.nvcc_options->device_link_only) return Product::device_link_object;
  if (request.link.output_kind == OutputKind::relocatable)
    return request.options.seal ? Product::sealed_object : Product::partial_object;
  return request.link.output_kind == OutputKind::shared_library ? Product::shared_library : Product::program;
}

Mode mode_of(const Request& request, Call::Form form) {
  if (request.has(Effect::version)) return form == Call::Form::driver ? Mode::version : Mode::probe;
  if (request.has(Effect::probe) || request.link.is_probe || request.link.items.empty()) return Mode::probe;
  using enum Effect;
  if (request.last_of(
          {compile, preprocess, list_dependencies, list_user_dependencies, assemble, check_syntax})) {
    return Mode::compile;
  }
  const auto is_header = [](const LinkerWord& word) { return word.language == Language::header; };
  return std::ranges::all_of(request.link.words, is_header) ? Mode::compile : Mode::link;
}

// rustc takes any linker whose name ends in -ld for a bare ld, and sends ld's options without -Wl.
void reject_line_for_bare_ld(const Request& request) {
  bool has_option = false;
  bool has_rust = false;
  for (const Argument& argument : request.arguments) {
    has_option |= is_one_of(argument.words.front(), {"--as-needed", "--eh-frame-hdr"});
    has_rust |= argument.words.front().ends_with(".rlib") || argument.words.front().ends_with(".rcgu.o");
  }
  if (!has_option || !has_rust) return;
  throw Error(
      fmt::format("rustc took {} for a bare ld because of its name; use gpu-cc instead", request.program),
      {"gpu-cc is the same program: RUSTFLAGS='-C linker=gpu-cc'"});
}

}  // namespace

const Argument* Request::last_of(std::initializer_list<Effect> effects) const {
  const auto last = std::find_if(arguments.rbegin(), arguments.rend(), [&](const Argument& argument) {
    return is_one_of(argument.effect, effects);
  });
  return last != arguments.rend() ? &*last : nullptr;
}

std::string Request::value_of(Effect effect) const { return has(effect) ? last_of({effect})->value : ""; }

Strings Request::target_flags() const {
  Strings words;
  for (const Argument& argument : arguments) {
    if (argument.is_target_flag()) append(words, argument.words);
  }
  return words;
}

bool Request::has_sources() const {
  return std::ranges::any_of(link.words,
                             [](const LinkerWord& word) { return word.language != Language::none; });
}

bool Request::has_cuda_sources() const {
  return std::ranges::find(link.words, Language::cuda, &LinkerWord::language) != link.words.end();
}

bool Request::sanitizes_addresses() const {
  bool is_on = false;
  for (const Argument& argument : arguments) {
    const Strings kinds = split(argument.value, ",");
    if (argument.effect == Effect::sanitize && is_one_of("address", kinds)) is_on = true;
    if (argument.effect == Effect::no_sanitize && (is_one_of("address", kinds) || is_one_of("all", kinds)))
      is_on = false;
  }
  return is_on;
}

Effect Request::lto_wish() const {
  const Argument* last = last_of({Effect::lto, Effect::no_lto});
  return last != nullptr ? last->effect : Effect::none;
}

Strings Request::host_arguments(const std::vector<Replacement>& replacements) const {
  std::map<std::size_t, Strings> replaced;  // By word.
  std::map<std::size_t, Strings> rebuilt;   // By argument.
  for (const auto& [words, files] : replacements) {
    for (std::size_t i = words.first; i < words.first + words.count; ++i) {
      replaced[i] = i == words.first ? files : Strings{};
      rebuilt[link.words[i].argument] = {};
    }
  }
  for (std::size_t i = 0; i < link.words.size(); ++i) {
    const LinkerWord& word = link.words[i];
    if (!rebuilt.contains(word.argument)) continue;
    const bool is_direct = arguments[word.argument].effect == Effect::input &&
                           (word.explicit_language.empty() || word.language == Language::cuda);
    for (const std::string& text : replaced.contains(i) ? replaced[i] : Strings{word.text}) {
      append(rebuilt[word.argument], file_argument(text, !is_direct || text.starts_with("--")));
    }
  }
  Strings words;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    append(words, rebuilt.contains(i) ? rebuilt[i] : arguments[i].words);
  }
  return words;
}

Request parse(const Call& call, Escaping escaping, const IsGccOrClang& is_gcc_or_clang) {
  Request request;
  request.program = call.program;
  request.wrapped = call.wrapped;
  const Strings& given = call.arguments;
  Expander expander(escaping);
  const Strings words = is_nvccs_name(call.program) ? given : expander.expand(given);
  request.escaping_matters = expander.escaping_matters();

  NvccLine line;
  if (is_nvccs_name(call.program)) {
    std::tie(line, request.gpu_nvcc_line) = read_gpu_nvcc_line(words);
    request.rules = rules_of_gpu_nvcc();
    request.nvcc_options = std::move(line.settings);
  } else {
    read_gcc_words(words, line.arguments);
    if (is_nvcc_line(words) && is_gcc_or_clang(parse_host_options(request.program, line.arguments.own))) {
      line = read_nvcc_line(words);
      request.rules = rules_of_nvcc_options();
      request.nvcc_options = std::move(line.settings);
    } else if (line.arguments.own.empty() && !line.arguments.has_wrapper) {
      request.unexpanded = given;
    }
  }
  const bool linker_had_our_options = take_options_from_linker(line.arguments);
  if (linker_had_our_options) request.unexpanded.reset();
  request.arguments = std::move(line.arguments.for_host);
  request.for_cuda_sources = std::move(line.arguments.for_cuda_sources);
  request.options = parse_options(request.program, line.arguments.own, line.options);
  request.has_wrapper = call.wrapped || line.arguments.has_wrapper;
  request.options.help |=
      call.form == Call::Form::driver && !request.gpu_nvcc_line && given == Strings{"--help"};
  request.device_link_flags = read_device_link_flags(request.options.device_link_arguments);

  request.escaping = escaping;
  collect_linker_words(request);
  request.mode = mode_of(request, call.form);
  request.product = product_of(request);
  request.haskell = find_haskell(request.link);
  if (request.mode == Mode::link && restore_no_as_needed(request)) {
    request.link = {};
    collect_linker_words(request);
  }
  // The linker would not know those options, so gcc must make its command anew.
  if (linker_had_our_options) request.wrapped.reset();
  if (request.mode == Mode::compile && request.wrapped) {
    request.explain_aside = std::exchange(request.options.explain, Explain::no);
  }
  if (request.options.run && call.command.empty()) {
    throw Error("--gpu-run needs a command, and only gpu-ld's own options may come before it",
                {"as in: gpu-ld --gpu-run make -j8"});
  }
  if (request.mode == Mode::link) reject_line_for_bare_ld(request);
  if (request.mode == Mode::link && request.options.seal &&
      request.link.output_kind != OutputKind::relocatable) {
    throw Error("--gpu-seal needs -r", {"programs and shared libraries always get their device link"});
  }
  return request;
}

// Any option may name one, as in `-Wl,--version-script=FILE`, so only those known to do otherwise are left
// out.
Strings possible_inputs(const Request& request) {
  Strings names;
  const auto add = [&](const std::string& word) {
    names.push_back(word);
    if (word.starts_with('-') && contains_any(word, {",", "="})) append(names, split(word, ",="));
  };
  using enum Effect;
  for (const Argument& argument : with_preprocessor_options_opened(request.arguments)) {
    if (!argument.is_compiler_flag() && argument.effect != script) continue;
    if (!argument.words.front().starts_with("-D")) add(argument.value);
  }
  std::vector<bool> is_written(request.link.words.size());
  for (const auto& [first, count] : request.link.written_files)
    std::fill_n(is_written.begin() + static_cast<std::ptrdiff_t>(first), count, true);
  for (std::size_t i = 0; i < is_written.size(); ++i) {
    if (!is_written[i]) add(request.link.words[i].text);
  }
  return names;
}

Request with_other_input(Request request, const std::string& from, const std::string& to) {
  const auto rename = [&](std::string& word) {
    word = fmt::format(",{},", word);
    for (const char* before : {",", "="}) word = replace_all(word, before + from + ",", before + to + ",");
    word = word.substr(1, word.size() - 2);
  };
  for (Argument& argument : request.arguments) {
    if (argument.value == from) {
      argument.words.back().replace(argument.words.back().size() - from.size(), from.size(), to);
      argument.value = to;
    } else {
      rename(argument.value);
      rename(argument.words.back());
    }
  }
  request.unexpanded.reset();
  request.wrapped.reset();
  request.link = {};
  collect_linker_words(request);
  return request;
}

Strings linker_option(const std::string& option, const std::string& value) {
  if (contains(value, ",")) return {"-Xlinker", option, "-Xlinker", value};
  return {fmt::format("-Wl,{},{}", option, value)};
}

Strings file_argument(const std::string& path, bool to_linker) {
  return to_linker ? Strings{"-Xlinker", path} : Strings{path};
}

}  // namespace gpu_ld
