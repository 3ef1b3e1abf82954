// `parse`, which request.hpp declares: it chooses the grammar, reads the line, and says what the line is for.
#include <tuple>
#include <utility>

#include "gpu_ld/cli/comma_options.hpp"
#include "gpu_ld/cli/ghc_omissions.hpp"
#include "gpu_ld/cli/linker_words.hpp"
#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {
namespace {

// Reads the line of gpu-nvcc. nvcc has options files in place of `@file`.
NvccLine read_as_gpu_nvcc(const Call& call, Request& request) {
  NvccLine line;
  std::tie(line, request.gpu_nvcc_line) = read_gpu_nvcc_line(call.arguments);
  request.rules = rules_of_gpu_nvcc();
  request.nvcc_options = std::move(line.settings);
  return line;
}

// Reads the line of any other name. It is read by gcc's grammar first, which finds our options and so the
// host compiler. If the line proves to have nvcc's options, it is read again by nvcc's grammar.
NvccLine read_as_compiler(const Call& call, const IsGccOrClang& is_gcc_or_clang, Request& request) {
  ResponseFileExpander expander(request.escaping);
  const Strings words = expander.expand(call.arguments);
  request.escaping_matters = expander.escaping_matters();

  NvccLine line;
  read_gcc_words(words, line.arguments);
  if (is_nvcc_line(words) && is_gcc_or_clang(parse_host_options(request.program, line.arguments.own))) {
    line = read_nvcc_line(words);
    request.rules = rules_of_nvcc_options();
    request.nvcc_options = std::move(line.settings);
  } else if (line.arguments.own.empty() && !line.arguments.has_wrapper) {
    request.unexpanded = call.arguments;
  }
  return line;
}

// Fills in the arguments and the options of the request.
void take_line(NvccLine line, const Call& call, Request& request) {
  request.arguments = std::move(line.arguments.for_host);
  request.for_cuda_sources = std::move(line.arguments.for_cuda_sources);
  request.has_wrapper = call.wrapped || line.arguments.has_wrapper;

  request.options = parse_options(request.program, line.arguments.own, line.options);
  const bool stands_in_for_gcc = call.form == Call::Form::driver && !request.gpu_nvcc_line;
  if (stands_in_for_gcc && call.arguments == Strings{"--help"}) request.options.help = true;
  request.device_link_flags = read_device_link_flags(request.options.device_link_arguments);
}

Mode mode_of(const Request& request, Call::Form form) {
  // Only where gpu-ld stands in for the compiler does --version ask about gpu-ld too.
  if (request.has(Effect::version)) return form == Call::Form::driver ? Mode::version : Mode::probe;
  if (request.has(Effect::probe) || request.link.is_probe || request.link.items.empty()) return Mode::probe;

  using enum Effect;
  const bool stops_before_link = request.last_of({compile, preprocess, list_dependencies,
                                                  list_user_dependencies, assemble, check_syntax}) != nullptr;
  if (stops_before_link) return Mode::compile;

  // gcc precompiles headers even without -c, and then has nothing to link.
  const auto is_header = [](const LinkerWord& word) { return word.language == Language::header; };
  return std::ranges::all_of(request.link.words, is_header) ? Mode::compile : Mode::link;
}

Product product_of(const Request& request) {
  if (request.nvcc_options && request.nvcc_options->device_link_only) return Product::device_link_object;
  if (request.link.output_kind == OutputKind::relocatable) {
    return request.options.seal ? Product::sealed_object : Product::partial_object;
  }
  return request.link.output_kind == OutputKind::shared_library ? Product::shared_library : Product::program;
}

// rustc takes any linker whose name ends in -ld for a bare ld, and sends ld's options without -Wl.
void reject_line_for_bare_ld(const Request& request) {
  bool has_option_of_ld = false;
  bool has_rust_input = false;
  for (const Argument& argument : request.arguments) {
    const std::string& word = argument.words.front();
    if (is_one_of(word, {"--as-needed", "--eh-frame-hdr"})) has_option_of_ld = true;
    if (word.ends_with(".rlib") || word.ends_with(".rcgu.o")) has_rust_input = true;
  }
  if (!has_option_of_ld || !has_rust_input) return;
  throw Error(
      fmt::format("rustc took {} for a bare ld because of its name; use gpu-cc instead", request.program),
      {"gpu-cc is the same program: RUSTFLAGS='-C linker=gpu-cc'"});
}

void reject_misuse(const Request& request, const Call& call) {
  if (request.options.run && call.command.empty()) {
    throw Error("--gpu-run needs a command, and only gpu-ld's own options may come before it",
                {"as in: gpu-ld --gpu-run make -j8"});
  }
  if (request.mode != Mode::link) return;
  reject_line_for_bare_ld(request);
  if (request.options.seal && request.link.output_kind != OutputKind::relocatable) {
    throw Error("--gpu-seal needs -r", {"programs and shared libraries always get their device link"});
  }
}

}  // namespace

Request parse(const Call& call, Escaping escaping, const IsGccOrClang& is_gcc_or_clang) {
  Request request;
  request.program = call.program;
  request.wrapped = call.wrapped;
  request.escaping = escaping;

  NvccLine line = is_nvccs_name(call.program) ? read_as_gpu_nvcc(call, request)
                                              : read_as_compiler(call, is_gcc_or_clang, request);
  const bool linker_had_our_options = take_options_from_linker(line.arguments);
  take_line(std::move(line), call, request);

  rebuild_link_line(request);
  request.mode = mode_of(request, call.form);
  request.product = product_of(request);
  request.haskell = find_haskell(request.link);
  if (request.mode == Mode::link) {
    const bool has_changed = restore_no_as_needed(request);
    if (has_changed) rebuild_link_line(request);
  }

  // The linker would not know our options, so neither the typed line nor gcc's command can run as it is.
  if (linker_had_our_options) {
    request.unexpanded.reset();
    request.wrapped.reset();
  }
  if (request.mode == Mode::compile && request.wrapped) {
    request.explain_to_stderr = std::exchange(request.options.explain, Explain::no);
  }
  reject_misuse(request, call);
  return request;
}

}  // namespace gpu_ld
