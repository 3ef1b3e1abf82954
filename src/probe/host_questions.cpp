#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/probe/probes.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

unsigned leading_number(std::string_view text) {
  return static_cast<unsigned>(
      parse_number(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0));
}

}  // namespace

std::string Probes::ask(const Strings& arguments, const Strings& influences) const {
  Strings question = {fingerprint_of(host.compiler), host.compiler};
  // LD_PRELOAD is how `mold -run` works.
  for (const char* name : {"LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_PRELOAD"}) {
    question.push_back(variable(name));
  }
  const Command command = host.own_command(arguments);
  append(question, influences);
  append(question, command.argv);
  return (host.is_script ? answers_of_script_ : answers).recall(question, [&] {
    const Finished finished = run_trial(command);
    return finished.status == 0 ? finished.output + finished.errors : "";
  });
}

// The linker's command line, and the linker's version.
std::string Probes::ask_linker() const {
  Strings arguments;
  for (const Argument& argument : request.arguments) {
    if (argument.effect == Effect::use_linker) append(arguments, argument.words);
  }
  append(arguments, {"-v", "-Wl,--version"});
  return ask(arguments, {fingerprint_of(first_on_path("ld").value_or(""))});
}

// What the driver is, and the link that it would run.
std::string Probes::ask_driver() const { return ask({"-###", "-Wl,--version"}); }

Strings Probes::library_folders() const {
  Strings folders;
  for (const std::string& line : split(ask_driver(), "\n")) {
    for (const std::string& word : line.starts_with(' ') ? split_response_file(line) : Strings{}) {
      if (word.starts_with("-L")) folders.push_back(word.substr(2));
    }
  }
  append(folders, folders_in_variable("LIBRARY_PATH"));  // The answer may be older than one of these.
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
  return contains(answer, "\nGNU gold") ? Linker::gold : Linker::bfd;
}

bool Probes::links_as_needed() const {
  const std::string answer = ask_linker();
  // Our --version stands where the user's inputs would.
  return contains(answer.substr(0, answer.find(" --version ")), " --as-needed ");
}

unsigned Probes::lld_version() const { return leading_number(text_after(ask_linker(), "LLD ", "")); }

std::string Probes::machine() const {
  const std::string answer = ask_driver();
  return contains(answer, "Target: ") ? std::string(text_after(answer, "Target: ", "\n"))
                                      : ask({"-dumpmachine"});
}

unsigned Probes::host_version() const { return leading_number(ask({"-dumpversion"})); }

// Other compilers mention gcc's version too, though not at the start of a line.
bool Probes::host_is_gcc() const { return contains(ask_driver(), "\ngcc version "); }

bool Probes::host_is_clang() const { return contains(ask_driver(), "clang version "); }

// Such as x86_64-w64-mingw32 or x86_64-pc-windows-gnu.
bool Probes::host_is_for_windows() const { return contains_any(machine(), {"-mingw", "-windows"}); }

bool Probes::host_adds_library(std::string_view name) const {
  return is_one_of(fmt::format("-l{}", name), split(ask_driver(), " \"\n"));
}

// The toolkit's own header knows which compilers it supports.
bool Probes::host_is_accepted_by(const Toolkit& toolkit) const {
  const std::string header = path_join(toolkit.include, "crt/host_config.h");
  return !is_file(header) ||
         !ask({"-MM", "-x", "c++", "-D__CUDACC__", header}, {fingerprint_of(header)}).empty();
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
  return {fingerprint_of(host.compiler),
          host.is_script ? host_description() + read_file(host.compiler).value_or("") : ""};
}

}  // namespace gpu_ld
