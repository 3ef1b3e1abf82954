// Every question for a compiler or a linker whose answer can change a plan. They are asked in
// private: whatever they write goes to the workspace, and a failure is left for the real link to report. Most
// answers are remembered between links. Tests override these to decide without running anything.
#pragma once

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/embedded/embedded.hpp"
#include "gpu_ld/support/workspace.hpp"
#include "gpu_ld/toolchain/nvlink.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {

enum class Linker { bfd, gold, lld, mold };

// Where an object is, in the user's own names.
struct Origin {
  std::string file;
  std::optional<std::string> member = {};

  // "libk.a(caller.o)"
  std::string name() const { return member ? fmt::format("{}({})", file, *member) : file; }
};

// A link of the user's line, to see which files the linker takes.
struct TraceRequest {
  std::uint16_t machine = 0;
  std::vector<Replacement> compiled = {};  // Objects in place of the sources.
  Strings predefined = {};                 // Symbols that must pull no member.
  Strings witnesses = {};                  // One symbol of each archive member.
};

// What the output of `cpp -dM` tells of the CUDA runtime's headers.
std::optional<CudaVersion> version_in_macros(std::string_view macros);

class Probes {
 public:
  Probes(const Request& what, const Host& compiler, Workspace& folder, Answers& known)
      : request(what), host(compiler), workspace(folder), answers(known) {}
  virtual ~Probes() = default;

  // ---- What the host compiler and its linker are like, in host_questions.cpp ----

  virtual Strings library_folders() const;
  virtual Linker linker() const;
  virtual bool links_as_needed() const;
  virtual unsigned lld_version() const;
  virtual std::string machine() const;  // "x86_64-w64-mingw32"
  unsigned host_version() const;
  bool host_is_gcc() const;
  bool host_is_clang() const;
  bool host_is_for_windows() const;
  // Whether it links with -lNAME unasked, as g++ does with "stdc++".
  bool host_adds_library(std::string_view name) const;
  bool host_adds_cxx_library() const { return host_adds_library("stdc++") || host_adds_library("c++"); }
  bool host_is_accepted_by(const Toolkit& toolkit) const;
  std::string host_description() const;
  std::string path_of_tool(const std::string& name) const;

  // Changes when the compiler does.
  Strings host_identity() const;

  // ---- Trials, in trials.cpp ----

  virtual std::optional<Toolkit> find_toolkit(const ToolkitRequest& wanted) const;

  // Whether a source may call the toolkit. This is much cheaper than compiling it, and never wrongly says no.
  virtual bool may_call_toolkit(const LinkerWord& source) const;

  // Of the CUDA runtime's headers, if the source includes them.
  std::optional<CudaVersion> version_of_headers(const LinkerWord& source) const;
  // Each returns the path of an ordinary object.
  virtual std::optional<std::string> compile_source(const LinkerWord& source) const;
  virtual std::optional<std::string> compile_intermediate_code(const Origin& origin, Bytes object) const;

  // The bytes of the object that the host compiler makes of our own assembly.
  std::string assemble(const std::string& source) const;

  virtual std::vector<Origin> trace_link(const TraceRequest& trace) const;

  // ---- gpu-ld's own C code, in embedded_code.cpp ----

  // For gpu-ld's own machine this returns the embedded object. For another, the host compiler compiles the
  // source, and the cache keeps the result. The bytes last as long as the answers do.
  Bytes object_of(const embedded::Code& code, std::uint16_t machine) const;

 protected:
  // Later stages reach these four through the `Context`.
  friend struct Context;
  const Request& request;
  const Host& host;
  Workspace& workspace;
  Answers& answers;

 private:
  std::string ask(const Strings& arguments, const Strings& influences = {}) const;
  std::string ask_linker() const;
  virtual std::string ask_driver() const;
  Finished run_on_source(const LinkerWord& source, const Strings& action) const;

  mutable Answers answers_of_script_;  // What a script runs can change unseen, so these are never stored.
};

}  // namespace gpu_ld
