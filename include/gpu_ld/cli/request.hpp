// The first stage: what the arguments ask for. It opens no file but response files and GHC's libraries.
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
  compile,  // Also preprocessing and the like.
  probe,    // A question for the host compiler.
  version,
};

// What a link makes. `make_plan` has a function for each.
enum class Product {
  program,
  shared_library,
  partial_object,      // -r makes this, and leaves the device link to a later link.
  sealed_object,       // -r with --gpu-seal makes this, and does the device link at once.
  device_link_object,  // -dlink makes this, which holds the device link and none of the user's host code.
};

// Files to name in place of some of the linker's words.
struct Replacement {
  WordRange words;
  Strings files;
};

// An argument for the host compiler, and why it is there.
struct Addition {
  Strings arguments;
  std::string reason;
  std::vector<WordRange> replaces = {};  // If any, `arguments` are the linker's, and stand in place of these.
  std::string search_path = {};          // The PATH that it needs, if any.
};

struct Request {
  std::string program;  // The name that we were called by, or the compiler that we are in front of or behind.
  std::optional<Command> wrapped;  // What gcc asked us to run, and is all that a line without CUDA needs.
  bool has_wrapper = false;        // Also set if `-wrapper gpu-ld` is on our own line.
  Options options;
  std::optional<NvccSettings> nvcc_options;   // This is set if the line was written for nvcc.
  std::optional<GpuNvccLine> gpu_nvcc_line;   // This is set if gpu-ld was also called as nvcc.
  std::vector<nvcc::Match> for_cuda_sources;  // nvcc's options behind -wrapper.
  // A compile behind gcc cannot stop at the plan, since gcc goes on to assemble. So --explain becomes this.
  Explain explain_aside = Explain::no;
  Mode mode = Mode::link;
  Product product = Product::program;
  LinkRules rules;
  std::vector<Argument> arguments;  // For the host compiler.
  LinkLine link;
  DeviceLinkFlags device_link_flags;
  std::optional<Command> underlying_nvcc;  // This is the nvcc that gpu-nvcc stands in for, once it is found.

  // The same arguments with their response files unexpanded, if the host could read those as they are.
  std::optional<Strings> unexpanded;
  // Set if the response files mean something else under the other `Escaping`.
  bool escaping_matters = false;

  Escaping escaping = Escaping::always;
  Haskell haskell = Haskell::none;
  bool has_toolkit_headers = false;    // Set once its C and C++ sources have been given those.
  bool restores_no_as_needed = false;  // See ghc_omissions.hpp.

  // The last argument with one of these effects; null if there is none.
  const Argument* last_of(std::initializer_list<Effect> effects) const;
  bool has(Effect effect) const { return last_of({effect}) != nullptr; }
  Strings target_flags() const;

  // The last value given for an option; empty if there is none.
  std::string value_of(Effect effect) const;

  bool is_static() const { return has(Effect::static_link) || has(Effect::static_pie); }
  bool has_default_libraries() const {
    return !has(Effect::no_default_libraries) && !has(Effect::no_standard_library);
  }
  bool wants_plan_aside() const { return explain_aside != Explain::no || !options.explain_to.empty(); }
  bool has_sources() const;
  bool has_cuda_sources() const;

  bool makes_shared_library() const { return product == Product::shared_library; }

  // Whether the output is a program or a shared library, and so gets the libraries that it needs.
  bool is_final() const { return product == Product::program || product == Product::shared_library; }
  bool has_device_link() const { return product != Product::partial_object; }
  bool skips_device_link() const { return options.no_device_link && is_final(); }
  bool sanitizes_addresses() const;
  // Effect::lto, Effect::no_lto, or none if the line says neither.
  Effect lto_wish() const;
  bool links_haskell() const { return haskell != Haskell::none; }

  // The arguments for the host when we have nothing to change.
  Strings plain_arguments() const { return unexpanded ? *unexpanded : host_arguments(); }

  Strings host_arguments(const std::vector<Replacement>& replacements = {}) const;
};

// Whether the host compiler that these options choose is gcc or clang. Another compiler has options that we
// do not know, such as the -ftz of Intel's, so none on its line is taken for nvcc's.
using IsGccOrClang = std::function<bool(const Options&)>;

Request parse(
    const Call& call, Escaping escaping = Escaping::always,
    const IsGccOrClang& is_gcc_or_clang = [](const Options&) { return true; });

// The words, and parts of words, that may name a file for a tool to read.
Strings possible_inputs(const Request& request);
// The same request, with the file `to` wherever the line has `from`.
Request with_other_input(Request request, const std::string& from, const std::string& to);

// gcc's arguments for an option of the linker's, in a form that a comma in `value` cannot split.
Strings linker_option(const std::string& option, const std::string& value);

// gcc's arguments for a file to link. `to_linker` takes it past gcc, and so past any -x in force.
Strings file_argument(const std::string& path, bool to_linker);

}  // namespace gpu_ld
