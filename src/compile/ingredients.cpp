#include "gpu_ld/compile/ingredients.hpp"

#include <array>

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// In its direct mode a compiler cache does not even run -E, and so would miss a change of variable, GPU or
// toolkit. It gives that mode up for a source that includes a file with the word __TIME__. So gpu-ld's own
// executable holds that word, and `ending_for_compiler_caches` names it as an included file.
[[gnu::used]] const std::array<char, 11> word_against_direct_mode = {" __TIME__ "};

}  // namespace

Strings compilers_of(const Toolkit& toolkit) {
  const std::string nvvm = toolkit.nvvm.empty() ? path_join(parent_of(toolkit.tools), "nvvm") : toolkit.nvvm;
  return {toolkit.nvcc(), toolkit.tool("cudafe++"), path_join(nvvm, "bin/cicc"), toolkit.tool("ptxas")};
}

std::string digest_of(const CompileSettings& settings, Answers& answers) {
  Hasher hasher;
  hasher.field(remembered_digest_of(settings.programs, answers)).fields(settings.words);
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    hasher.field(variable(name));
  }
  return hasher.digest();
}

Strings files_in_rule(std::string_view text) {
  const std::string joined_lines = replace_all(std::string(text), "\\\n", " ");
  std::string_view rest = text_after(joined_lines, ":", "\n");
  Strings files;
  std::string file;
  while (!rest.empty()) {
    const bool is_escape = starts_with_any(rest, {"\\ ", "\\#", "$$"});
    if (is_escape) rest.remove_prefix(1);
    if (is_escape || rest.front() != ' ') {
      file += rest.front();
    } else if (!file.empty()) {
      files.push_back(file);
      file.clear();
    }
    rest.remove_prefix(1);
  }
  if (!file.empty()) files.push_back(file);
  return files;
}

std::string ending_for_compiler_caches(std::string_view preprocessed, const CompileSettings& settings,
                                       const std::string& rule_file, Answers& answers) {
  Hasher hasher;
  hasher.field(digest_of(settings, answers));
  for (const std::string& file : files_in_rule(MappedFile::require(rule_file).bytes())) hasher.file(file);
  std::string ending = fmt::format("/* gpu-ld: all passes, targets and tools: {} */\n", hasher.digest());

  // This line marker turns the direct mode off; see `word_against_direct_mode`.
  const bool has_line_markers = preprocessed.starts_with("# ");
  if (has_line_markers) ending += fmt::format("# 1 \"{}\"\n", real_path(this_program()));
  return ending;
}

}  // namespace gpu_ld
