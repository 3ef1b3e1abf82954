#include "gpu_ld/compile/plain_names.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/files.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

std::string c_string_literal(std::string text) {
  text = replace_all(std::move(text), "\\", "\\\\");
  text = replace_all(std::move(text), "\"", "\\\"");
  text = replace_all(std::move(text), "\n", "\\n");
  return fmt::format("\"{}\"", text);
}

// Returns the path in quotes or angle brackets, for an #include. No escape works there, so some paths cannot
// be spelt at all.
std::optional<std::string> header_name_of(const std::string& path) {
  if (contains_any(path, {"\n", "\r", "??"}) || path.ends_with('\\')) return std::nullopt;
  if (!contains(path, "\"")) return fmt::format("\"{}\"", path);
  if (!contains(path, ">")) return fmt::format("<{}>", path);
  return std::nullopt;
}

}  // namespace

bool is_source_fit_for_nvcc(const std::string& path) {
  // nvcc puts a source's name in double quotes for its shell, where only these characters mean anything.
  if (path.find_first_of("$`\"\\\n") != std::string::npos) return false;
  // It also hands the name, without its folder, to fatbinary in a list with commas.
  if (contains(file_name_of(path), ",")) return false;
  return !starts_with_any(path, {"-", "/dev/"});
}

bool is_output_fit_for_nvcc(const std::string& path) {
  return is_plain_word(path) && !starts_with_any(path, {"-", "/dev/"});
}

SourceStandIn stand_in_for_source(const std::string& source) {
  if (is_file(source) && !source.starts_with("/dev/")) {
    if (const auto header_name = header_name_of(absolute_path(source)))
      return {.text = fmt::format("#include {}\n", *header_name), .is_copy = false};
  }
  const std::string text =
      source == "-" ? read_standard_input() : std::string(MappedFile::require(source).bytes());
  return {.text = fmt::format("#line 1 {}\n{}", c_string_literal(source), text), .is_copy = true};
}

}  // namespace gpu_ld
