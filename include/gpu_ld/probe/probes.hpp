// This has every question for a compiler or a linker whose answer can change a plan. They are asked in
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

  // Returns "caller.o", or for a member "libk.a(caller.o)".
  std::string name() const { return member ? fmt::format("{}({})", file, *member) : file; }
};

// Describes a trial link of the user's line, which is run to see which files the linker takes.
struct TraceRequest {
  std::uint16_t machine = 0;
  std::vector<Replacement> compiled = {};  // These objects stand in place of the sources.
  Strings predefined = {};                 // These symbols are defined first, so that they pull no member.
  Strings one_symbol_per_member = {};      // By these, mold is asked which archive members it takes.
};

// Returns the version of the CUDA runtime's headers, if the output of `cpp -dM` shows that they were read.
std::optional<CudaVersion> version_in_macros(std::string_view macros);

class Probes {
 public:
  Probes(const Request& what, const Host& compiler, Workspace& folder, Answers& known)
      : request(what), host(compiler), workspace(folder), answers(known) {}
  virtual ~Probes() = default;

  // ---- What the host compiler and its linker are like, in host_questions.cpp ----

  // Returns the folders that the host compiler has its linker search, with those of LIBRARY_PATH.
  virtual Strings library_folders() const;
  virtual Linker linker() const;
  // Whether the host compiler puts --as-needed before the user's inputs.
  virtual bool links_as_needed() const;
  // Returns the major version of the linker, or 0 if that is not lld.
  virtual unsigned lld_version() const;
  // Returns the host compiler's target, such as "x86_64-w64-mingw32".
  virtual std::string machine() const;
  // Returns the host compiler's major version.
  unsigned host_version() const;
  bool host_is_gcc() const;
  bool host_is_clang() const;
  bool host_is_for_windows() const;
  // Whether the host compiler links with -lNAME unasked, as g++ does with "stdc++".
  bool host_adds_library(std::string_view name) const;
  bool host_adds_cxx_library() const { return host_adds_library("stdc++") || host_adds_library("c++"); }
  bool host_is_accepted_by(const Toolkit& toolkit) const;
  // Returns the first line that the host compiler prints for --version.
  std::string host_description() const;
  // Returns the program that the host compiler would run as `name`, or nothing if there is none.
  std::string path_of_tool(const std::string& name) const;

  // Returns a part for cache keys, which changes when the compiler does.
  Strings host_identity() const;

  // ---- Trials, in trials.cpp ----

  virtual std::optional<Toolkit> find_toolkit(const ToolkitRequest& wanted) const;

  // Whether a source may call the toolkit. This is much cheaper than compiling it, and never wrongly says no.
  virtual bool may_call_toolkit(const LinkerWord& source) const;

  // Returns the version of the CUDA runtime's headers, if the source includes them.
  std::optional<CudaVersion> version_of_headers(const LinkerWord& source) const;

  // Each of these two returns the path of an ordinary object, or nothing if the compile fails.
  virtual std::optional<std::string> compile_source(const LinkerWord& source) const;
  virtual std::optional<std::string> compile_intermediate_code(const Origin& origin, Bytes object) const;

  // Returns the bytes of the object that the host compiler makes of our own assembly.
  std::string assemble(const std::string& source) const;

  // Runs a trial link, and returns the files and members that the linker names as it takes them.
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
  // Returns the object that the host compiler makes of a source of ours, and has the cache keep it. If that
  // fails, the error says that the compiler cannot do `task`.
  const std::string& compile_own_source(std::string_view file_name, std::string_view source,
                                        const Strings& flags, std::string_view task) const;

  std::string ask(const Strings& arguments, const Strings& also_depends_on = {}) const;
  std::string ask_linker() const;
  virtual std::string ask_driver() const;
  Finished run_on_source(const LinkerWord& source, const Strings& action) const;

  // If the host compiler is a script, what it runs can change unseen. So its answers are kept here, for this
  // run only.
  mutable Answers answers_of_script_;
};

}  // namespace gpu_ld
