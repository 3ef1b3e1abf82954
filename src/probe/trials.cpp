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

// Fortran's modules and includes are not expanded by a preprocessor, and may declare anything.
bool uses_other_fortran(const std::string& text) {
  return std::ranges::any_of(split(lower_case(text), "\n;"), [](const std::string& line) {
    return starts_with_any(trim(line), {"use ", "use,", "use:", "include", "#include"}) &&
           !contains(line, "iso_");
  });
}

// "libk.a(k.o)", or from an older ld "(libk.a)k.o".
std::optional<Origin> parse_file_name(const std::string& line) {
  if (is_file(line)) return Origin{line};
  for (std::size_t at = line.find_first_of("()", 1); at != std::string::npos;
       at = line.find_first_of("()", at + 1)) {
    const bool is_old = line.starts_with('(') && line[at] == ')';
    const std::string archive = is_old ? line.substr(1, at - 1) : line.substr(0, at);
    if (is_file(archive)) {
      return Origin{archive, line.substr(at + 1, is_old ? line.size() : line.size() - at - 2)};
    }
  }
  return std::nullopt;
}

// The file in mold's "trace-symbol: libk.a(k.o): definition of run". Other lines stay as they are.
std::string traced_file(const std::string& line) {
  constexpr std::string_view prefix = "trace-symbol: ";
  const std::size_t end = line.rfind(": ");
  return line.starts_with(prefix) && end > prefix.size() ? line.substr(prefix.size(), end - prefix.size())
                                                         : line;
}

// The arguments that make a linker name the files that it takes.
Strings tracing_flags(Linker linker, const Strings& witnesses) {
  if (linker != Linker::mold)
    return {"-Wl,--trace,--trace"};  // GNU ld names members only if it is asked twice.
  // mold's --trace names the members that it leaves too, so it is asked about one symbol of each.
  Strings flags;
  for (const std::string& symbol : witnesses) append(flags, linker_option("-y", symbol));
  return flags;
}

}  // namespace

std::optional<Toolkit> Probes::find_toolkit(const ToolkitRequest& wanted) const {
  return gpu_ld::find_toolkit(wanted, answers);
}

Finished Probes::run_on_source(const LinkerWord& source, const Strings& action) const {
  Strings arguments;
  for (const Argument& argument : with_preprocessor_options_opened(request.arguments)) {
    if (argument.is_compiler_flag() && !argument.is_target_flag()) append(arguments, argument.words);
  }
  if (source.language == Language::fortran) {
    arguments.push_back("-J" + workspace.folder());
    if (const std::string modules = request.value_of(Effect::fortran_module_folder); !modules.empty()) {
      arguments.push_back("-I" + modules);
    }
  }
  append(arguments, action);
  append(arguments,
         {"-w", "-x", source.explicit_language.empty() ? "none" : source.explicit_language, source.text});
  if (source.text == "-") read_standard_input();
  Finished finished = run_trial(host.own_command(arguments));
  if (source.text == "-") read_standard_input();  // That leaves it at its start for the next reader.
  return finished;
}

bool Probes::may_call_toolkit(const LinkerWord& source) const {
  if (request.has(Effect::openacc) || source.language == Language::other) return true;
  const std::string text = read_file(source.text).value_or("");
  if (mentions_toolkit(text, true)) return true;
  // These two change what a CUDA link needs.
  if (request.has(Effect::openmp) && contains(lower_case(text), "omp target")) return true;
  if (request.sanitizes_addresses() && contains(text, "__asan_default_options")) return true;
  if (source.language == Language::fortran) return source.text == "-" || uses_other_fortran(text);
  // Without a directive or a macro from the command line, the text is all there is.
  const auto adds_text = [](const Argument& argument) {
    return is_one_of(argument.effect, {Effect::forced_include, Effect::forced_macros,
                                       Effect::preprocessor_list, Effect::preprocessor_word}) ||
           mentions_toolkit(argument.value, true);
  };
  if (source.text != "-" && !contains(text, "#") && std::ranges::none_of(request.arguments, adds_text)) {
    return false;
  }
  return mentions_toolkit(run_on_source(source, {"-E", "-P", "-g0"}).output, true);
}

// The macro is 12090 for CUDA 12.9.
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
  Strings arguments = lto::is_bitcode(object) ? Strings{"-c", "-w", "-fPIC", "-x", "ir"}
                                              : Strings{"-r", "-nostdlib", "-flto", "-flto-partition=one",
                                                        "-flinker-output=nolto-rel"};
  append(arguments, {input, "-o", output});
  if (run_trial(host.own_command(arguments)).status != 0) return std::nullopt;
  return output;
}

std::string Probes::assemble(const std::string& source) const {
  Strings question = host_identity();
  append(question, host.target_flags);
  question.push_back(source);
  return answers.recall(question, [&] {
    const std::string input = workspace.unique_path("parts.s");
    write_file(input, source);
    const Finished finished = run_trial(host.own_command({"-c", input, "-o", input + ".o"}));
    if (finished.status != 0)
      throw Error(fmt::format("{} cannot assemble code of gpu-ld's", host.name), {finished.errors});
    return std::string(MappedFile::require(input + ".o").bytes());
  });
}

std::vector<Origin> Probes::trace_link(const TraceRequest& trace) const {
  Strings arguments;
  if (!trace.predefined.empty()) {
    elf::NewObject definitions{trace.machine, {{".rodata"}}};
    for (const std::string& name : trace.predefined) definitions.symbols.push_back({name, 1});
    const std::string path = workspace.unique_path("stub.o");
    write_object(path, std::move(definitions));
    arguments.push_back("-Wl,--allow-multiple-definition," + path);
  }
  append(arguments, tracing_flags(linker(), trace.witnesses));

  // The trial must write none of the user's files.
  std::vector<Replacement> replacements = trace.compiled;
  for (const WordRange& words : request.link.written_files) replacements.push_back({words, {}});
  Request trial = request;
  for (Argument& argument : trial.arguments) {
    if (is_one_of(argument.effect, {Effect::output, Effect::side_file, Effect::side_file_name}))
      argument.words.clear();
  }
  append(arguments, trial.host_arguments(replacements));
  append(arguments, {"-o", workspace.unique_path("trial"), "-Wl,--unresolved-symbols=ignore-all"});

  std::vector<Origin> read;
  for (const std::string& line : split(run_trial(host.final_command(arguments)).output, "\n")) {
    auto origin = parse_file_name(traced_file(line));
    if (origin && !origin->file.starts_with(workspace.folder())) read.push_back(std::move(*origin));
  }
  return read;
}

}  // namespace gpu_ld
