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

// nvcc itself takes the brackets of `code=[sm_80,sm_90]` apart.
bool has_plain_value(const Pragma& pragma) {
  const std::string_view others = pragma.names_architectures() ? "+-.,=[]" : "+-.,=";
  const auto is_plain = [&](char c) { return is_identifier_char(c) || contains(others, {&c, 1}); };
  return std::ranges::all_of(pragma.match.value, is_plain);
}

// The option at the start of `words`.
Pragma read_pragma_option(std::span<const std::string> words, const std::string& place) {
  const std::string name = words.front().substr(0, words.front().find('='));
  Pragma pragma{.match = {}, .origin = "#pragma gpu_ld at " + place};
  if (name == "--gpu-arch") {
    const std::string text = join(words.first(own_option_length(words)), "=");
    pragma.match.words = {words.begin(),
                          words.begin() + static_cast<std::ptrdiff_t>(own_option_length(words))};
    pragma.match.value = text.substr(name.size() + 1);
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

class PragmaReader {
 public:
  explicit PragmaReader(const Request& request) : folders_(include_folders(request.arguments)) {}

  std::vector<Pragma> read(const std::string& source) && {
    read_file_for_pragmas(source, false);
    return std::move(pragmas_);
  }

 private:
  void read_file_for_pragmas(const std::string& path, bool is_conditional) {
    if (!seen_.insert(real_path(path)).second) return;
    const std::string text = path == "-" ? read_standard_input() : read_file(path).value_or("");
    if (!contains_any(text, {"gpu_ld", ".cu\""})) return;

    int open_conditions = is_conditional ? 1 : 0;
    bool has_had_code = false;
    for (const SourceLine& line : logical_lines(text)) {
      if (!line.text.starts_with('#')) {
        has_had_code = true;
        continue;
      }
      const Strings words = split(line.text.substr(1), " \t");
      if (words.empty()) continue;
      if (words[0].starts_with("if")) ++open_conditions;
      if (words[0] == "endif") --open_conditions;
      if (words[0].starts_with("include")) follow_include(line.text, path, open_conditions > 0);
      if (words.size() < 2 || words[0] != "pragma" || words[1] != "gpu_ld") continue;

      const std::string place = fmt::format("{}:{}", path, line.number);
      if (has_had_code || open_conditions > 0) {
        throw Error(
            fmt::format("{}: #pragma gpu_ld stands {}", place, has_had_code ? "after code" : "under an #if"),
            {"its options hold for the whole source, always; put it at the top"});
      }
      for (auto rest = std::span(words).subspan(2); !rest.empty();) {
        rest = rest.subspan(pragmas_.emplace_back(read_pragma_option(rest, place)).match.words.size());
      }
    }
  }

  void follow_include(const std::string& directive, const std::string& includer, bool is_conditional) {
    const std::string name(text_after(directive, "\"", "\""));
    if (!name.ends_with(".cu")) return;
    const std::string beside = has_folder(includer) ? path_join(parent_of(includer), name) : name;
    const auto path = is_file(beside) ? beside : find_file(folders_, {name});
    if (path) read_file_for_pragmas(*path, is_conditional);
  }

  Strings folders_;
  std::set<std::string> seen_;
  std::vector<Pragma> pragmas_;
};

}  // namespace

bool Pragma::names_architectures() const {
  return match.option == nullptr || nvcc::names_architectures(match);
}

std::vector<Pragma> read_pragmas(const Request& request, const std::string& source) {
  return PragmaReader(request).read(source);
}

}  // namespace gpu_ld
