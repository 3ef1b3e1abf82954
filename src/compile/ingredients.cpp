#include "gpu_ld/compile/ingredients.hpp"

#include <array>
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// A cache's direct mode runs no compiler at all, and so would miss a change of variable, GPU or toolkit. It
// gives that mode up for a source that includes a file with this word. Our own program is such a file.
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
  const std::string joined = replace_all(std::string(text), "\\\n", " ");
  std::string_view rest = text_after(joined, ":", "\n");
  Strings files(1);
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (starts_with_any(rest, {"\\ ", "\\#", "$$"})) {
      rest.remove_prefix(1);
      files.back() += rest.front();
    } else if (rest.front() == ' ') {
      files.emplace_back();
    } else {
      files.back() += rest.front();
    }
  }
  std::erase(files, "");
  return files;
}

std::string ending_for_compiler_caches(std::string_view preprocessed, const CompileSettings& settings,
                                       const std::string& rule_file, Answers& answers) {
  Hasher hasher;
  hasher.field(digest_of(settings, answers));
  for (const std::string& file : files_in_rule(MappedFile::require(rule_file).bytes())) hasher.file(file);
  std::string ending = fmt::format("/* gpu-ld: all passes, targets and tools: {} */\n", hasher.digest());

  const bool has_line_markers = preprocessed.starts_with("# ");
  if (has_line_markers) ending += fmt::format("# 1 \"{}\"\n", real_path(this_program()));
  return ending;
}

}  // namespace gpu_ld
