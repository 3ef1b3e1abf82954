// The part of `Probes` that compiles or links the user's files in private, to see what comes of them.
#include "gpu_ld/formats/lto.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/probe/probes.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Whether a Fortran source uses a module or includes a file. A preprocessor expands neither `use` nor
// `include`, and they may declare anything. The standard modules, such as iso_c_binding, do not count.
bool uses_other_fortran(const std::string& text) {
  return std::ranges::any_of(split(lower_case(text), "\n;"), [](const std::string& line) {
    return starts_with_any(trim(line), {"use ", "use,", "use:", "include", "#include"}) &&
           !contains(line, "iso_");
  });
}

// Whether the argument can bring text into a source, or itself mentions the toolkit, as a -D may.
bool may_add_toolkit_call(const Argument& argument) {
  return is_one_of(argument.effect, {Effect::forced_include, Effect::forced_macros, Effect::preprocessor_list,
                                     Effect::preprocessor_word}) ||
         mentions_toolkit(argument.value, /*at_start_of_word=*/true);
}

// Reads a line of a linker's trace. That is a path, or "libk.a(k.o)", or from an older ld "(libk.a)k.o". A
// path may itself have parentheses, so each is tried until the text before it names a file.
std::optional<Origin> parse_file_name(const std::string& line) {
  if (is_file(line)) return Origin{line};
  for (std::size_t at = line.find_first_of("()", 1); at != std::string::npos;
       at = line.find_first_of("()", at + 1)) {
    const bool is_old_form = line.starts_with('(') && line[at] == ')';
    const std::string archive = is_old_form ? line.substr(1, at - 1) : line.substr(0, at);
    if (!is_file(archive)) continue;
    std::string member = line.substr(at + 1);
    if (!is_old_form && !member.empty()) member.pop_back();  // This is the closing parenthesis.
    return Origin{archive, std::move(member)};
  }
  return std::nullopt;
}

// Returns the file in mold's "trace-symbol: libk.a(k.o): definition of run". Other lines stay as they are.
std::string traced_file(const std::string& line) {
  constexpr std::string_view prefix = "trace-symbol: ";
  const std::size_t end = line.rfind(": ");
  if (!line.starts_with(prefix) || end <= prefix.size()) return line;
  return line.substr(prefix.size(), end - prefix.size());
}

// Returns the arguments that make a linker name the files that it takes.
Strings tracing_flags(Linker linker, const Strings& one_symbol_per_member) {
  // GNU ld names members only if it is asked twice.
  if (linker != Linker::mold) return {"-Wl,--trace,--trace"};
  // mold's --trace also names the members that it leaves out, so it is asked about one symbol of each.
  Strings flags;
  for (const std::string& symbol : one_symbol_per_member) append(flags, linker_option("-y", symbol));
  return flags;
}

// Writes an object that defines the symbols `trace.predefined`.
void write_predefined(const std::string& path, const TraceRequest& trace) {
  elf::NewObject object{.machine = trace.machine};
  const std::uint16_t section = object.add_section({.name = ".rodata"});
  for (const std::string& name : trace.predefined)
    object.symbols.push_back({.name = name, .section = section});
  write_object(path, std::move(object));
}

// Returns the user's arguments without those that name a file to write, such as the output or a map.
Strings arguments_that_write_nothing(const Request& request, const std::vector<Replacement>& compiled) {
  std::vector<Replacement> replacements = compiled;
  for (const WordRange& words : request.link.written_files) replacements.push_back({words, {}});
  Request trial = request;
  for (Argument& argument : trial.arguments) {
    if (argument.writes_side_file() || is_one_of(argument.effect, {Effect::output, Effect::side_file_name})) {
      argument.words.clear();
    }
  }
  return trial.host_arguments(replacements);
}

}  // namespace

std::optional<Toolkit> Probes::find_toolkit(const ToolkitRequest& wanted) const {
  return gpu_ld::find_toolkit(wanted, answers);
}

// Runs the host compiler on one source, with the line's compiler flags and `action`, such as -E.
Finished Probes::run_on_source(const LinkerWord& source, const Strings& action) const {
  Strings arguments;
  for (const Argument& argument : with_preprocessor_options_unpacked(request.arguments)) {
    if (argument.is_compiler_flag() && !argument.is_target_flag()) append(arguments, argument.words);
  }
  if (source.language == Language::fortran) {
    // The module files that the trial writes go to the workspace. It must still find those of the user.
    arguments.push_back("-J" + workspace.folder());
    if (const std::string modules = request.value_of(Effect::fortran_module_folder); !modules.empty()) {
      arguments.push_back("-I" + modules);
    }
  }
  append(arguments, action);
  const std::string language = source.explicit_language.empty() ? "none" : source.explicit_language;
  append(arguments, {"-w", "-x", language, source.text});

  // `read_standard_input` leaves a rewound copy in its place: first for this trial, then for the next reader.
  const bool is_standard_input = source.text == "-";
  if (is_standard_input) read_standard_input();
  Finished finished = run_trial(host.own_command(arguments));
  if (is_standard_input) read_standard_input();
  return finished;
}

// The cheap tests come first, and the preprocessor runs only if they leave a doubt.
bool Probes::may_call_toolkit(const LinkerWord& source) const {
  if (request.has(Effect::openacc) || source.language == Language::other) return true;
  const std::string text = read_file(source.text).value_or("");
  if (mentions_toolkit(text, /*at_start_of_word=*/true)) return true;
  // These two are no calls, but they change what a CUDA link needs.
  if (request.has(Effect::openmp) && contains(lower_case(text), "omp target")) return true;
  if (request.sanitizes_addresses() && contains(text, "__asan_default_options")) return true;

  const bool is_standard_input = source.text == "-";
  if (source.language == Language::fortran) return is_standard_input || uses_other_fortran(text);
  // Without a directive, or a macro from the command line, the text that we have searched is all there is.
  const bool has_seen_all = !is_standard_input && !contains(text, "#") &&
                            std::ranges::none_of(request.arguments, may_add_toolkit_call);
  if (has_seen_all) return false;
  return mentions_toolkit(run_on_source(source, {"-E", "-P", "-g0"}).output, /*at_start_of_word=*/true);
}

// The macro is 1000 times the major version plus 10 times the minor one, so it is 12090 for CUDA 12.9.
std::optional<CudaVersion> version_in_macros(std::string_view macros) {
  const auto number = parse_number(trim(text_after(macros, "#define CUDART_VERSION ", "\n")));
  if (!number) return std::nullopt;
  return CudaVersion{static_cast<unsigned>(*number / 1000), static_cast<unsigned>(*number % 1000 / 10)};
}

std::optional<CudaVersion> Probes::version_of_headers(const LinkerWord& source) const {
  return version_in_macros(run_on_source(source, {"-E", "-dM"}).output);
}

std::optional<std::string> Probes::compile_source(const LinkerWord& source) const {
  std::string object = workspace.unique_path("symbols.o");
  if (run_on_source(source, {"-c", "-g0", "-o", object}).status != 0) return std::nullopt;
  return object;
}

std::optional<std::string> Probes::compile_intermediate_code(const Origin& origin, Bytes object) const {
  const std::string input = workspace.unique_path("lto.o");
  std::string output = workspace.unique_path(origin.member.value_or(origin.file) + ".o");
  write_file(input, object);
  Strings arguments;
  if (lto::is_bitcode(object)) {
    arguments = {"-c", "-w", "-fPIC", "-x", "ir"};
  } else {
    // gcc turns its intermediate code into machine code only in a link, so this is a partial link.
    arguments = {"-r", "-nostdlib", "-flto", "-flto-partition=one", "-flinker-output=nolto-rel"};
  }
  append(arguments, {input, "-o", output});
  if (run_trial(host.own_command(arguments)).status != 0) return std::nullopt;
  return output;
}

const std::string& Probes::compile_own_source(std::string_view file_name, std::string_view source,
                                              const Strings& flags, std::string_view task) const {
  Strings question = host_identity();
  append(question, host.target_flags);
  append(question, flags);
  question.emplace_back(source);
  return answers.recall(question, [&] {
    const std::string input = workspace.unique_path(std::string(file_name));
    const std::string output = input + ".o";
    write_file(input, source);
    Strings arguments = flags;
    append(arguments, {"-c", input, "-o", output});
    const Finished finished = run_trial(host.own_command(arguments));
    if (finished.status != 0) throw Error(fmt::format("{} cannot {}", host.name, task), {finished.errors});
    return std::string(MappedFile::require(output).bytes());
  });
}

std::string Probes::assemble(const std::string& source) const {
  return compile_own_source("parts.s", source, {}, "assemble code of gpu-ld's");
}

std::vector<Origin> Probes::trace_link(const TraceRequest& trace) const {
  Strings arguments;
  if (!trace.predefined.empty()) {
    const std::string path = workspace.unique_path("stub.o");
    write_predefined(path, trace);
    arguments.push_back("-Wl,--allow-multiple-definition," + path);
  }
  append(arguments, tracing_flags(linker(), trace.one_symbol_per_member));
  append(arguments, arguments_that_write_nothing(request, trace.compiled));
  append(arguments, {"-o", workspace.unique_path("trial"), "-Wl,--unresolved-symbols=ignore-all"});

  const Finished finished = run_trial(host.final_command(arguments));
  std::vector<Origin> taken;
  for (const std::string& line : split(finished.output, "\n")) {
    std::optional<Origin> origin = parse_file_name(traced_file(line));
    // The files in the workspace are our own.
    if (origin && !origin->file.starts_with(workspace.folder())) taken.push_back(std::move(*origin));
  }
  return taken;
}

}  // namespace gpu_ld
