#include "gpu_ld/compile/pragmas.hpp"

#include <set>

#include "gpu_ld/compile/flags.hpp"
#include "gpu_ld/formats/source_text.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/files.hpp"

namespace gpu_ld {
namespace {

bool changes_only_the_code(const nvcc::Option& option) {
  using enum nvcc::Use;
  // These hand text to another tool, or read or write files.
  if (option.short_name.starts_with("-X") ||
      is_one_of(option.short_name, {"-apply-controls", "-save-temps", "-objtemp"})) {
    return false;
  }
  if (option.use == host) return is_one_of(option.short_name, {"-O", "-g", "-std", "-D", "-U", "-noeh"});
  return option.short_name == "-Wno-deprecated-gpu-targets" ||
         is_one_of(option.use, {compile, device_link, architecture, code, generate_code, rdc, extensible,
                                device_lto, default_stream, warnings_as_errors});
}

// Whether the value is safe in nvcc's shell. The brackets of `code=[sm_80,sm_90]` never get there, since nvcc
// takes them apart itself.
bool has_plain_value(const Pragma& pragma) {
  const std::string_view punctuation = pragma.names_architectures() ? "+-.,=[]" : "+-.,=";
  const auto is_plain = [&](char c) {
    return is_identifier_char(c) || punctuation.find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(pragma.match.value, is_plain);
}

// Reads the option at the start of `words`. `place` is the file and line, for messages.
Pragma read_pragma_option(std::span<const std::string> words, const std::string& place) {
  const std::string name = words.front().substr(0, words.front().find('='));
  Pragma pragma{.match = {}, .origin = "#pragma gpu_ld at " + place};
  if (name == "--gpu-arch") {
    // The value follows `=` or is the next word.
    const std::span<const std::string> option = words.first(own_option_length(words));
    pragma.match.words.assign(option.begin(), option.end());
    pragma.match.value = join(option, "=").substr(name.size() + 1);
    return pragma;
  }

  const auto match = nvcc::match(words);
  if (!match || !has_nvccs_value(*match) || !changes_only_the_code(*match->option)) {
    throw Error(fmt::format("{}: {} cannot stand in #pragma gpu_ld", place, name),
                {"a source may name --gpu-arch, and nvcc's options that only change how it is compiled",
                 "one that names a program, a file or another tool's options belongs on the command line"});
  }
  pragma.match = *match;
  if (!has_plain_value(pragma)) {
    throw Error(
        fmt::format("{}: the value of {} in #pragma gpu_ld is not plain: {}", place, name, match->value),
        {"it may have letters, digits and _+-.,= since nvcc hands it to a shell"});
  }
  return pragma;
}

// What stands before a line of a source.
struct SourcePosition {
  int open_conditions = 0;  // This counts each #if, #ifdef and #ifndef that has had no #endif yet.
  bool is_after_code = false;

  bool is_conditional() const { return open_conditions > 0; }
};

void require_pragma_at_top(const SourcePosition& position, const std::string& place) {
  if (!position.is_after_code && !position.is_conditional()) return;
  const char* where = position.is_after_code ? "after code" : "under an #if";
  throw Error(fmt::format("{}: #pragma gpu_ld stands {}", place, where),
              {"its options hold for the whole source, always; put it at the top"});
}

// Collects the pragmas of a source, and of the .cu files that it includes.
class PragmaReader {
 public:
  explicit PragmaReader(const Request& request) : include_folders_(include_folders(request.arguments)) {}

  std::vector<Pragma> read(const std::string& source) && {
    scan_file(source, SourcePosition{});
    return std::move(pragmas_);
  }

 private:
  void scan_file(const std::string& path, SourcePosition position) {
    const bool is_new = scanned_files_.insert(real_path(path)).second;
    if (!is_new) return;
    const std::string text = path == "-" ? read_standard_input() : read_file(path).value_or("");
    // A text with neither of these has no pragma and includes no .cu file, so it need not be split into
    // lines.
    if (!contains_any(text, {"gpu_ld", ".cu\""})) return;

    for (const SourceLine& line : logical_lines(text)) {
      if (!line.text.starts_with('#')) {
        position.is_after_code = true;
        continue;
      }
      const Strings words = split(line.text.substr(1), " \t");
      if (words.empty()) continue;
      const std::string& directive = words[0];
      if (directive.starts_with("if")) {
        ++position.open_conditions;
      } else if (directive == "endif") {
        --position.open_conditions;
      } else if (directive.starts_with("include")) {
        follow_include(line.text, path, position);
      } else if (directive == "pragma" && words.size() >= 2 && words[1] == "gpu_ld") {
        const std::string place = fmt::format("{}:{}", path, line.number);
        require_pragma_at_top(position, place);
        read_options(std::span(words).subspan(2), place);
      }
    }
  }

  void read_options(std::span<const std::string> words, const std::string& place) {
    while (!words.empty()) {
      pragmas_.push_back(read_pragma_option(words, place));
      words = words.subspan(pragmas_.back().match.words.size());
    }
  }

  // Scans the file of an `#include "name.cu"`. As for the preprocessor, the includer's folder comes first.
  void follow_include(const std::string& line, const std::string& includer, const SourcePosition& position) {
    const std::string name(text_after(line, "\"", "\""));
    if (!name.ends_with(".cu")) return;
    const std::string beside = has_folder(includer) ? path_join(parent_of(includer), name) : name;
    const std::optional<std::string> path = is_file(beside) ? beside : find_file(include_folders_, {name});
    if (!path) return;
    // An #if around the #include holds for the whole file. Code before the #include does not count there.
    scan_file(*path, {.open_conditions = position.is_conditional() ? 1 : 0, .is_after_code = false});
  }

  Strings include_folders_;
  std::set<std::string> scanned_files_;
  std::vector<Pragma> pragmas_;
};

}  // namespace

bool Pragma::names_architectures() const { return is_gpu_arch() || nvcc::names_architectures(match); }

std::vector<Pragma> read_pragmas(const Request& request, const std::string& source) {
  return PragmaReader(request).read(source);
}

std::vector<nvcc::Match> nvcc_options_of(const std::vector<Pragma>& pragmas) {
  std::vector<nvcc::Match> options;
  for (const Pragma& pragma : pragmas) {
    if (!pragma.is_gpu_arch()) options.push_back(pragma.match);
  }
  return options;
}

Strings gpu_arch_values_of(const std::vector<Pragma>& pragmas) {
  Strings architectures;
  for (const Pragma& pragma : pragmas) {
    if (pragma.is_gpu_arch()) append(architectures, split(pragma.match.value, ",;"));
  }
  return architectures;
}

}  // namespace gpu_ld
