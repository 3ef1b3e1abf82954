// The part of `Probes` that asks what the host compiler and its linker are like.
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/probe/probes.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// Returns 12 for "12.2.0", and 0 if the text does not start with a digit.
unsigned leading_number(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  return static_cast<unsigned>(parse_number(digits).value_or(0));
}

}  // namespace

// Returns all that the host compiler prints for `arguments`, or nothing if it fails. The answer is remembered
// until the compiler, one of the variables below, or `also_depends_on` changes.
std::string Probes::ask(const Strings& arguments, const Strings& also_depends_on) const {
  Strings question = {fingerprint_of(host.compiler), host.compiler};
  // LD_PRELOAD is how `mold -run` works.
  for (const char* name : {"LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_PRELOAD"}) {
    question.push_back(variable(name));
  }
  const Command command = host.own_command(arguments);
  append(question, also_depends_on);
  append(question, command.argv);
  Answers& known = host.is_script ? answers_of_script_ : answers;
  return known.recall(question, [&] {
    const Finished finished = run_trial(command);
    return finished.status == 0 ? finished.output + finished.errors : "";
  });
}

// Returns text that has the linker's command line, and the linker's version.
std::string Probes::ask_linker() const {
  Strings arguments;
  for (const Argument& argument : request.arguments) {
    if (argument.effect == Effect::use_linker) append(arguments, argument.words);
  }
  append(arguments, {"-v", "-Wl,--version"});
  return ask(arguments, {fingerprint_of(first_on_path("ld").value_or(""))});
}

// Returns text that says which compiler the host is, and has the link command that it would run.
std::string Probes::ask_driver() const { return ask({"-###", "-Wl,--version"}); }

Strings Probes::library_folders() const {
  Strings folders;
  for (const std::string& line : split(ask_driver(), "\n")) {
    const bool is_command = line.starts_with(' ');
    if (!is_command) continue;
    for (const std::string& word : split_response_file(line)) {
      if (word.starts_with("-L")) folders.push_back(word.substr(2));
    }
  }
  // One of these folders may have been made since the answer was stored.
  append(folders, folders_in_variable("LIBRARY_PATH"));
  return folders;
}

Linker Probes::linker() const {
  const std::string chosen = request.value_of(Effect::use_linker);
  if (chosen == "lld") return Linker::lld;
  if (chosen == "mold") return Linker::mold;
  if (chosen == "gold") return Linker::gold;
  const std::string answer = "\n" + ask_linker();
  if (contains(answer, "\nmold ")) return Linker::mold;
  if (contains(answer, "compatible with GNU linkers")) return Linker::lld;
  if (contains(answer, "\nGNU gold")) return Linker::gold;
  return Linker::bfd;
}

bool Probes::links_as_needed() const {
  const std::string answer = ask_linker();
  // Our --version stands where the user's inputs would.
  return contains(answer.substr(0, answer.find(" --version ")), " --as-needed ");
}

unsigned Probes::lld_version() const { return leading_number(text_after(ask_linker(), "LLD ", "")); }

std::string Probes::machine() const {
  const std::string answer = ask_driver();
  if (contains(answer, "Target: ")) return std::string(text_after(answer, "Target: ", "\n"));
  return ask({"-dumpmachine"});
}

unsigned Probes::host_version() const { return leading_number(ask({"-dumpversion"})); }

// Other compilers mention gcc's version too, though not at the start of a line.
bool Probes::host_is_gcc() const { return contains(ask_driver(), "\ngcc version "); }

bool Probes::host_is_clang() const { return contains(ask_driver(), "clang version "); }

// The target is then one such as x86_64-w64-mingw32 or x86_64-pc-windows-gnu.
bool Probes::host_is_for_windows() const { return contains_any(machine(), {"-mingw", "-windows"}); }

bool Probes::host_adds_library(std::string_view name) const {
  return is_one_of(fmt::format("-l{}", name), split(ask_driver(), " \"\n"));
}

// The toolkit's own header knows which compilers it supports.
bool Probes::host_is_accepted_by(const Toolkit& toolkit) const {
  const std::string header = path_join(toolkit.include, "crt/host_config.h");
  if (!is_file(header)) return true;
  // The header has an #error for any other compiler, and then the answer is empty.
  return !ask({"-MM", "-x", "c++", "-D__CUDACC__", header}, {fingerprint_of(header)}).empty();
}

std::string Probes::host_description() const {
  const std::string answer = ask({"--version"});
  return answer.substr(0, answer.find('\n'));
}

std::string Probes::path_of_tool(const std::string& name) const {
  const std::string path(trim(ask({"-print-prog-name=" + name})));
  return has_folder(path) ? path : first_on_path(name).value_or("");
}

Strings Probes::host_identity() const {
  // A script may stay the same while the compiler that it runs changes.
  std::string script_identity;
  if (host.is_script) script_identity = host_description() + read_file(host.compiler).value_or("");
  return {fingerprint_of(host.compiler), script_identity};
}

}  // namespace gpu_ld
