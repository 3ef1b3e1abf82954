// A `Request` is what the arguments ask for, whichever grammar they were written in. `parse` makes it, and
// opens no file but response files and GHC's libraries.
#pragma once

#include <functional>

#include "gpu_ld/cli/call.hpp"
#include "gpu_ld/cli/ghc_line.hpp"
#include "gpu_ld/cli/gpu_nvcc.hpp"
#include "gpu_ld/cli/link_line.hpp"
#include "gpu_ld/cli/link_rules.hpp"
#include "gpu_ld/cli/response_files.hpp"

namespace gpu_ld {

enum class Mode {
  link,
  compile,  // This includes preprocessing, and any other job that stops before the link.
  probe,    // The line is a question for the host compiler, or has no inputs.
  version,  // The line has --version, which both gpu-ld and the host compiler answer.
};

// What a link makes. `make_plan` has a function for each.
enum class Product {
  program,
  shared_library,
  partial_object,      // -r makes this, and leaves the device link to a later link.
  sealed_object,       // -r with --gpu-seal makes this, and does the device link at once.
  device_link_object,  // -dlink makes this, which holds the device link and none of the user's host code.
};

// Names `files` in place of some of the linker's words. If there are no files, the words are removed.
struct Replacement {
  WordRange words;
  Strings files;
};

// Arguments that gpu-ld adds for the host compiler, with the reason that --explain gives.
struct Addition {
  Strings arguments;
  std::string reason;
  // If this is not empty, `arguments` are words for the linker, and stand in place of these.
  std::vector<WordRange> replaces = {};
  std::string search_path = {};  // If this is not empty, the host compiler needs it as its PATH.
};

struct Request {
  // This is the name that we were called by, or the compiler that we are in front of or behind.
  std::string program;
  // This is the command that gcc asked its wrapper to run. A line without CUDA needs nothing more.
  std::optional<Command> wrapped;
  bool has_wrapper = false;  // This is set if we are gcc's wrapper, or `-wrapper gpu-ld` is on our own line.
  Options options;
  std::optional<NvccSettings> nvcc_options;   // This is set if the line was written for nvcc.
  std::optional<GpuNvccLine> gpu_nvcc_line;   // This is set if gpu-ld was also called as nvcc.
  std::vector<nvcc::Match> for_cuda_sources;  // These are nvcc's options from the value of -wrapper.
  // A compile for gcc's -wrapper cannot stop at the plan, since gcc goes on to assemble the result. So there
  // --explain sets this field instead of `options.explain`: the plan goes to stderr, and is carried out.
  Explain explain_to_stderr = Explain::no;
  Mode mode = Mode::link;
  Product product = Product::program;
  LinkRules rules;
  std::vector<Argument> arguments;  // These are for the host compiler, so our own options are not among them.
  LinkLine link;
  DeviceLinkFlags device_link_flags;
  std::optional<Command> underlying_nvcc;  // This is the nvcc that gpu-nvcc stands in for, once it is found.

  // These are the arguments as typed, with any `@file`. They are set if the host compiler can take them so.
  std::optional<Strings> unexpanded;
  // This is set if gcc 15 would read the response files differently from earlier versions.
  bool escaping_matters = false;

  Escaping escaping = Escaping::always;
  Haskell haskell = Haskell::none;
  bool has_toolkit_headers = false;    // This is set once the line has been given the toolkit's headers.
  bool restores_no_as_needed = false;  // See ghc_omissions.hpp.

  // Returns the last argument with one of these effects, or null if there is none.
  const Argument* last_of(std::initializer_list<Effect> effects) const;
  bool has(Effect effect) const { return last_of({effect}) != nullptr; }

  // Returns the words of all the arguments that choose the target or the toolchain.
  Strings target_flags() const;

  // Returns the last value that was given for an option, or an empty string.
  std::string value_of(Effect effect) const;

  bool is_static() const { return has(Effect::static_link) || has(Effect::static_pie); }
  bool has_default_libraries() const {
    return !has(Effect::no_default_libraries) && !has(Effect::no_standard_library);
  }
  // Whether the plan is to be written to stderr or to a file, and carried out as well.
  bool explains_and_runs() const { return explain_to_stderr != Explain::no || !options.explain_to.empty(); }
  bool has_sources() const;
  bool has_cuda_sources() const;

  bool makes_shared_library() const { return product == Product::shared_library; }

  // Whether the output is a program or a shared library, and so gets the libraries that it needs.
  bool is_final() const { return product == Product::program || product == Product::shared_library; }
  bool has_device_link() const { return product != Product::partial_object; }
  bool skips_device_link() const { return options.no_device_link && is_final(); }
  bool sanitizes_addresses() const;
  // Returns Effect::lto or Effect::no_lto, whichever comes last, or Effect::none if the line has neither.
  Effect lto_choice() const;
  bool links_haskell() const { return haskell != Haskell::none; }

  // Returns the arguments for the host compiler when we have nothing to change.
  Strings plain_arguments() const { return unexpanded ? *unexpanded : host_arguments(); }

  // Returns the arguments for the host compiler, with response files expanded and the replacements made.
  Strings host_arguments(const std::vector<Replacement>& replacements = {}) const;
};

// Whether the host compiler that these options choose is gcc or clang. Another compiler has options that we
// do not know, such as the -ftz of Intel's, so none on its line is taken for nvcc's.
using IsGccOrClang = std::function<bool(const Options&)>;

Request parse(
    const Call& call, Escaping escaping = Escaping::always,
    const IsGccOrClang& is_gcc_or_clang = [](const Options&) { return true; });

// Returns the words, and parts of words, that may name a file for a tool to read.
Strings possible_inputs(const Request& request);

// Returns the same request, but with the file `to` wherever the line has the file `from`.
Request with_other_input(Request request, const std::string& from, const std::string& to);

// Returns gcc's arguments for an option of the linker's, in a form that a comma in `value` cannot split.
Strings linker_option(const std::string& option, const std::string& value);

// Returns gcc's arguments for a file to link. With `to_linker` the file goes through -Xlinker, so that no -x
// in force makes gcc take it for a source.
Strings file_argument(const std::string& path, bool to_linker);

}  // namespace gpu_ld
