#include "gpu_ld/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

bool belongs_to_clang_or_nvcc(std::string_view name) {
  return is_one_of(name, {"--gpu-architecture", "--gpu-code", "--gpu-max-threads-per-block",
                          "--gpu-instrument-lib", "--gpu-bundle-output", "--gpu-use-aux-triple-only"});
}

// In powers of 1024. CLI11's own reader takes no fraction, as in 1.5G, so it reads only the unit.
std::optional<std::uint64_t> parse_size(const std::string& text) try {
  const std::size_t unit_at = std::min(text.find_first_not_of("0123456789."), text.size());
  std::string unit = "1" + text.substr(unit_at);
  CLI::AsSizeValue(false)(unit);  // This rewrites it in bytes.
  std::size_t used = 0;
  const double bytes =
      std::stod(text.substr(0, unit_at), &used) * static_cast<double>(parse_number(unit).value());
  return used == unit_at && bytes < 0x1p63 ? std::optional(static_cast<std::uint64_t>(bytes)) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

// 0 and 1 are what the other variables take; `./0` still names a folder.
std::string cache_folder(const std::string& value) {
  if (is_one_of(value, {"off", "0"})) return {};
  if (!is_one_of(value, {"", "on", "1"})) return value;
  return user_cache_folder().empty() ? "" : path_join(user_cache_folder(), "gpu-ld");
}

std::string host_variable(std::string_view program) {
  if (program == "gpu-c++") return "GPU_LD_HOST_CXX";
  if (program == "gpu-fc") return "GPU_LD_HOST_FC";
  return is_one_of(program, {"gpu-ld", "gpu-cc"}) ? "GPU_LD_HOST" : "";
}

// It throws our own error, because newer versions of CLI11 pass over a variable that a validator rejects.
void require(CLI::Option* option, bool (*is_valid)(const std::string&), const char* expected) {
  option->each([=](const std::string& value) {
    if (is_valid(value)) return;
    const bool is_variable = variable(option->get_envname().c_str()) == value;
    throw Error(fmt::format("{} must be {}, not '{}'",
                            is_variable ? option->get_envname() : option->get_name(), expected, value));
  });
}

std::optional<Fact> parse_fact(const std::string& text) {
  const std::map<std::string, Fact> facts = {{"root", Fact::root},       {"include", Fact::include},
                                             {"libdir", Fact::libdir},   {"nvcc", Fact::nvcc},
                                             {"targets", Fact::targets}, {"overlay", Fact::overlay}};
  return facts.contains(text) ? std::optional(facts.at(text)) : std::nullopt;
}

bool is_fact(const std::string& text) { return parse_fact(text).has_value(); }
bool is_form(const std::string& text) { return is_one_of(text, {"text", "json", "true"}); }
bool is_switch(const std::string& text) { return is_one_of(text, {"0", "1", "false", "true"}); }
bool is_size(const std::string& text) { return parse_size(text).has_value(); }
bool is_count(const std::string& text) { return parse_number(text) > 0U; }

std::string name_of_option(const GivenOption& option) { return option.text.substr(0, option.text.find('=')); }

// The completion for bash reads the options from the help, and needs the `=` that CLI11 leaves out.
struct Formatter : CLI::Formatter {
  std::string make_option(const CLI::Option* option, bool /*is_positional*/) const override {
    const std::string value = option->get_option_text().empty() ? "" : "=" + option->get_option_text();
    const std::string source =
        option->get_envname().empty() ? "" : fmt::format(" [{}]", option->get_envname());
    return fmt::format("  {:<23}{}{}\n", option->get_name() + value, option->get_description(), source);
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "\nUsage: gpu-ld [OPTION]... [COMPILER] [gcc's arguments]\n\n"
           "  ghc -pgml gpu-ld Main.hs kernels.o\n"
           "  make CC=gpu-ld\n"
           "  gpu-ld --gpu-run make\n"
           "  gcc -wrapper gpu-ld main.c kernels.cu.c -o app\n"
           "  gpu-ld --explain main.o kernels.o -o app\n";
  }
};

struct Parser : CLI::App {
  explicit Parser(std::string_view program = "gpu-ld", Options from_nvcc = {})
      : App("Links as gcc does, and adds the device link and the libraries that CUDA code needs.\n"
            "gpu-ld and gpu-cc stand in for gcc, gpu-c++ for g++, gpu-fc for gfortran, and gpu-nvcc for "
            "nvcc."),
        options(std::move(from_nvcc)) {
    set_help_flag();
    option_defaults()->take_last();
    require(add_flag("--explain{text}", explain, "Print the plan and link nothing; --explain=json for tools"),
            is_form, "json or text");
    value("--gpu-explain-to", "FILE", options.explain_to, "Add the plan to FILE, and carry it out too")
        ->envname("GPU_LD_EXPLAIN_TO");
    value("--gpu-host", "DRIVER", options.host, "The host compiler")
        ->envname(options.host.empty() ? host_variable(program) : "");
    value("--gpu-toolkit", "DIR", options.toolkit, "The CUDA toolkit")->envname("GPU_LD_TOOLKIT");
    value("--gpu-arch", "LIST", architectures, "Targets, such as sm_80,sm_90a or native")
        ->envname(options.architectures.empty() ? "GPU_LD_ARCH" : "");
    value("--gpu-cudart", "KIND", cudart, "The runtime to add: auto, static, shared or none")
        ->envname(options.cudart ? "" : "GPU_LD_CUDART");
    flag("--gpu-headers", options.headers, "Give C, C++ and Fortran sources the toolkit's headers")
        ->envname("GPU_LD_HEADERS");
    flag("--gpu-no-rpath", options.no_rpath, "Add no run path")->envname("GPU_LD_NO_RPATH");
    value("--gpu-nvcc", "ARG", last_for_nvcc, "One more argument for the device link; also -Xnvlink ARG")
        ->each([this](const std::string& argument) { for_nvcc.push_back(argument); });
    flag("--gpu-no-device-link", options.no_device_link,
         "Make no device link, and leave the line's own alone")
        ->envname(options.no_device_link ? "" : "GPU_LD_NO_DEVICE_LINK");
    flag("--gpu-lenient", options.lenient, "Only warn of an output that would not work")
        ->envname("GPU_LD_LENIENT");
    flag("--gpu-seal", options.seal, "With -r: do the device link now");
    flag("--gpu-extern-c", options.extern_c, "Bind undefined C names to C++ functions of the same name")
        ->envname("GPU_LD_EXTERN_C");
    flag("--gpu-compress", options.compress, "Compress the linked device code")->envname("GPU_LD_COMPRESS");
    value("--gpu-cache", "DIR|off", cache, "Where device links are kept (~/.cache/gpu-ld)")
        ->envname("GPU_LD_CACHE");
    require(value("--gpu-cache-size", "SIZE", cache_size, "The most that the cache holds (2G)")
                ->envname("GPU_LD_CACHE_SIZE"),
            is_size, "a size such as 500M or 2G");
    flag("--gpu-cache-stats", options.cache_stats, "Show what the cache holds");
    flag("--gpu-cache-clear", options.cache_clear, "Empty the cache");
    require(value("--gpu-jobs", "N", jobs, "The most processes at once")
                ->envname(options.jobs == 0 ? "GPU_LD_JOBS" : ""),
            is_count, "a number from 1 up");
    flag("--gpu-verbose", options.verbose, "Log steps and times")->envname("GPU_LD_VERBOSE");
    value("--gpu-keep", "DIR", options.keep, "Keep the intermediate files");
    require(value("--gpu-print", "FACT", fact, "Print root, include, libdir, nvcc, targets or overlay"),
            is_fact, "root, include, libdir, nvcc, targets or overlay");
    flag("--gpu-run", options.run,
         "Run the command that follows, with gpu-ld as nvcc, gcc, g++ and gfortran");
    flag("--gpu-inspect", options.inspect, "Describe the CUDA code in the files named");
    flag("--gpu-doctor", options.doctor, "Report toolkits, compilers and GPUs, and try a link");
    flag("--gpu-help", options.help, "Show this text");
    flag("--gpu-version", options.version, "Show the version");
    footer("The variable of a switch is 1 or 0. The manual is `man gpu-ld`.");
    formatter(std::make_shared<Formatter>());
  }

  CLI::Option* value(const char* name, const char* kind, std::string& field, const char* help) {
    return add_option(name, field, help)->option_text(kind);
  }

  CLI::Option* flag(const char* name, bool& field, const char* help) {
    CLI::Option* option = add_flag(name, field, help);
    require(option, is_switch, "1 or 0");
    return option;
  }

  // The last of each name, and then the variables that are left.
  std::vector<GivenOption> in_force(const std::vector<GivenOption>& given) const {
    std::vector<GivenOption> kept;
    for (const GivenOption& option : given) {
      const std::string name = name_of_option(option);
      if (name != "--gpu-nvcc")
        std::erase_if(kept, [&](const GivenOption& earlier) { return name_of_option(earlier) == name; });
      kept.push_back(option);
    }
    for (const CLI::Option* option : get_options()) {
      const std::string value = variable(option->get_envname().c_str());
      if (!value.empty() && std::ranges::find(given, option->get_name(), name_of_option) == given.end()) {
        kept.push_back({.text = option->get_name() + "=" + value, .origin = option->get_envname()});
      }
    }
    return kept;
  }

  Options read(const std::vector<GivenOption>& given) && {
    Strings words;
    for (const GivenOption& option : given) words.push_back(option.text);
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    try {
      parse(words);
    } catch (const CLI::ParseError& error) {
      throw gpu_ld::Error(error.what());
    }
    options.given = in_force(given);
    options.architectures_are_from_variable =
        std::ranges::find(options.given, "GPU_LD_ARCH", &GivenOption::origin) != options.given.end();
    if (!explain.empty()) options.explain = explain == "json" ? Explain::json : Explain::text;
    if (!architectures.empty()) options.architectures = split(architectures, ",; ");
    if (!cudart.empty()) options.cudart = parse_cudart(cudart);
    if (!cache_size.empty()) options.cache_size = parse_size(cache_size).value();
    if (!jobs.empty()) options.jobs = parse_number(jobs).value();
    options.print = parse_fact(fact);
    options.cache = cache_folder(cache);
    options.device_link_arguments.insert(options.device_link_arguments.begin(), for_nvcc.begin(),
                                         for_nvcc.end());
    return std::move(options);
  }

  Options options;
  std::string explain, architectures, cudart, last_for_nvcc, cache, cache_size, jobs, fact;
  Strings for_nvcc;
};

}  // namespace

std::size_t own_option_length(std::span<const std::string> words) {
  const std::string& word = words.front();
  if (!starts_with_any(word, {"--explain", "--gpu-"})) return 0;
  const std::string name = word.substr(0, word.find('='));
  if ((name != "--explain" && !name.starts_with("--gpu-")) || belongs_to_clang_or_nvcc(name)) return 0;

  static const Parser parser;
  const CLI::Option* option = parser.get_option_no_throw(name);
  if (option == nullptr) {
    Strings names;
    for (const CLI::Option* known : parser.get_options()) names.push_back(known->get_name());
    throw Error(fmt::format("unknown option {}", name),
                {fmt::format("did you mean {}? --gpu-help lists the options", nearest(name, names))});
  }
  if (option->get_option_text().empty()) return 1;
  const bool is_joined = name.size() < word.size();
  if (is_joined ? name.size() + 1 == word.size() : words.size() < 2 || words[1].empty()) {
    throw Error(fmt::format("{0} needs a value: {0}={1}", name, option->get_option_text()));
  }
  return is_joined ? 1 : 2;
}

Options parse_options(std::string_view program, const std::vector<GivenOption>& words,
                      const Options& from_nvcc) {
  return Parser(program, from_nvcc).read(words);
}

std::string variable_of_option(const std::string& name) { return Parser().get_option(name)->get_envname(); }

Options parse_host_options(std::string_view program, const std::vector<GivenOption>& words) {
  const auto value_of = [&](const std::string& option, const std::string& variable_name) {
    std::string value = variable(variable_name.c_str());
    for (const GivenOption& word : words) {
      if (word.text.starts_with(option)) value = word.text.substr(option.size());
    }
    return value;
  };
  Options options;
  options.host = value_of("--gpu-host=", host_variable(program));
  options.cache = cache_folder(value_of("--gpu-cache=", "GPU_LD_CACHE"));
  return options;
}

std::optional<Cudart> parse_cudart(const std::string& value) {
  if (value.empty() || value == "auto") return std::nullopt;
  if (value == "static") return Cudart::static_library;
  if (value == "shared") return Cudart::shared_library;
  if (value == "none") return Cudart::none;
  throw Error(
      fmt::format("--gpu-cudart (GPU_LD_CUDART) must be auto, static, shared or none, not '{}'", value));
}

std::string help_text() { return Parser().help(); }

std::string version_text() { return "gpu-ld " GPU_LD_VERSION "\n"; }

}  // namespace gpu_ld
