#include "gpu_ld/compile/headers_record.hpp"

#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Preprocessing once more is worth it only if the output may call the toolkit.
void add_record(const std::string& output,
                const std::function<std::optional<CudaVersion>()>& version_of_headers) {
  const auto file = MappedFile::open(output);
  if (!file || !mentions_toolkit(file->bytes(), false)) return;
  // Only the assembly for an ELF object has this note.
  const bool is_object = elf::is_supported(file->bytes());
  const bool is_assembly =
      !is_object && contains(file->bytes(), ".note.GNU-stack") && !contains(file->bytes(), {"\0", 1});
  const auto version = is_object || is_assembly ? version_of_headers() : std::nullopt;
  if (!version) return;

  const std::string text = version->name() + " ";
  if (is_assembly) {
    append_to_file(output,
                   fmt::format("\t.section {},\"e\"\n\t.ascii \"{}\"\n", cuda::headers_section, text));
  } else {
    // The object may be a hard link into a compiler cache, so it is not written in place.
    const std::string object = elf::with_section(file->bytes(), cuda::headers_section, text, SHF_EXCLUDE);
    replace_file(output, std::array<Bytes, 1>{object});
  }
}

std::size_t place_of_output(const Command& compiler) {
  return static_cast<std::size_t>(std::ranges::find(compiler.argv, "-o") - compiler.argv.begin()) + 1;
}

// Behind gcc the command is that of the compiler proper, which writes assembly. Under -pipe that goes to
// stdout.
Finished compile_behind_gcc(const Context& context, Command compiler) {
  const std::size_t place = place_of_output(compiler);
  const bool is_piped = compiler.argv[place] == "-";
  if (is_piped) compiler.argv[place] = context.workspace.path("piped.s");
  const std::string output = compiler.argv[place];
  Finished finished = run_command(compiler, Capture::nothing);
  if (finished.status != 0) return finished;

  add_record(output, [&] {
    compiler.argv[place] = "-";
    append(compiler.argv, {"-E", "-dM"});
    return version_in_macros(run_command(compiler).output);
  });
  if (is_piped) log::print(MappedFile::require(output).bytes());
  return finished;
}

}  // namespace

bool records_headers(const Request& request) {
  using enum Effect;
  if (!request.has_toolkit_headers || request.options.explain != Explain::no) return false;
  if (request.wrapped) {
    const Command& compiler = *request.wrapped;
    const auto makes_no_code = [](const std::string& word) {
      return is_one_of(word, {"-E", "-fsyntax-only"}) || word.starts_with("--output-pch");
    };
    return place_of_output(compiler) < compiler.argv.size() &&
           std::ranges::none_of(compiler.argv, makes_no_code);
  }
  return request.mode == Mode::compile && request.last_of({compile, assemble}) != nullptr &&
         request.last_of({preprocess, list_dependencies, list_user_dependencies, check_syntax}) == nullptr;
}

Finished compile_and_record_headers(const Context& context, const Command& command) {
  const Request& request = context.request;
  if (request.wrapped) return compile_behind_gcc(context, command);

  Finished finished = run_command(command, Capture::nothing);
  if (finished.status != 0) return finished;
  for (const LinkerWord& source : request.link.words) {
    if (!is_one_of(source.language, {Language::c, Language::cxx}) || !is_file(source.text)) continue;
    const std::string usual =
        with_suffix(file_name_of(source.text), request.has(Effect::assemble) ? ".s" : ".o");
    add_record(request.link.output.empty() ? usual : request.link.output,
               [&] { return context.probes.version_of_headers(source); });
  }
  return finished;
}

}  // namespace gpu_ld
