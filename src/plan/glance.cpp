#include "gpu_ld/plan/glance.hpp"

#include <new>
#include "gpu_ld/libraries/language_runtimes.hpp"
#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

using Sight = Glance::Sight;

Strings pipes_of(const Request& request) {
  Strings pipes;
  for (const std::string& name : possible_inputs(request)) {
    if (!name.starts_with('-') && is_pipe_to_read(name)) append_unique(pipes, name);
  }
  return pipes;
}

bool says_cuda(const Input& input) {
  if (!input.toolkit_library.empty()) return true;
  if (input.archive != nullptr) return !input.archive->modules().empty();
  return input.object != nullptr && (input.object->holds_cuda() || input.object->is_cuda_library());
}

bool says_cuda(const InputReader& reader) {
  if (std::ranges::any_of(reader.inputs().sequence, [](const Input& input) { return says_cuda(input); }))
    return true;
  const Resolution resolution = resolve_symbols(reader, {});
  return first_with_cuda(resolution) != nullptr || !find_needs({reader, resolution}).empty() ||
         needs_compilers_runtime({reader, resolution});
}

// Whether `name` looks like one that we would find a library for.
bool is_wanted_from_us(const Glance& glance, std::string_view name) {
  if (family_of_symbol(name) == nullptr && !name.starts_with("GOACC_") && !is_hpc_sdk_symbol(name))
    return false;
  const auto symbol = glance.reader ? glance.reader->inputs().symbols().find(name) : std::nullopt;
  return !symbol || glance.reader->first_definer(*symbol) == nullptr;
}

// In a linker's messages or a source. On Windows a name may have `__imp_` or an underscore in front.
bool mentions_cuda(const Glance& glance, std::string_view text) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() && is_identifier_char(text[end]);) ++end;
    const std::string_view word = text.substr(start, end - start);
    const std::string_view bare = word.substr(std::min(word.find_first_not_of('_'), word.size()));
    if (is_wanted_from_us(glance, word) || is_wanted_from_us(glance, bare)) return true;
    if (bare.starts_with("imp_") && mentions_cuda(glance, bare.substr(4))) return true;
  }
  return false;
}

// The slow signs: in the members that no linker need take, and in the text of the sources.
bool may_hide_cuda(const Glance& glance) {
  if (!glance.reader) return false;
  return std::ranges::any_of(glance.reader->inputs().sequence, [&](const Input& input) {
    if (input.archive != nullptr) return input.archive->involvement() != Archive::Involvement::none;
    return input.object != nullptr && input.object->kind == Object::Kind::source &&
           mentions_cuda(glance, read_file(input.name).value_or(""));
  });
}

bool output_has_cuda(const Glance& glance) try {
  const auto mapped = MappedFile::open(glance.output);
  const ElfView view(mapped ? mapped->bytes() : Bytes{});
  if (!view) return false;
  const elf::File file = view.file();
  if (file.find_section(".nvFatBinSegment") || file.find_section(".llvm.offloading")) return true;
  return std::ranges::any_of(file.symbols(SHT_DYNSYM).link_symbols(), [&](const LinkSymbol& symbol) {
    return symbol.kind == LinkSymbol::Kind::undefined && is_wanted_from_us(glance, symbol.name);
  });
} catch (const Error&) {
  return false;  // An odd script can make a file that no reader takes.
}

Sight sight_of(const Glance& glance, const InputReader& reader) {
  if (says_cuda(reader)) return Sight::cuda;
  if (reader.is_all_read() && reader.inputs().archives().empty()) return Sight::nothing;
  // A pipe allows no second attempt.
  return !glance.pipes.empty() && may_hide_cuda(glance) ? Sight::cuda : Sight::doubt;
}

}  // namespace

Glance glance_at(const Context& context) {
  const Request& request = context.request;
  if (request.mode == Mode::compile && !request.has_cuda_sources()) return {};
  Glance glance{.pipes = pipes_of(request)};
  if (request.has_cuda_sources() || request.rules.expects_toolkit || request.has(Effect::openacc) ||
      request.options.explain != Explain::no)
    return glance;
  try {
    glance.output = glance.reader.emplace(InputReader::named_by(context, {})).inputs().output();
    glance.sight = sight_of(glance, *glance.reader);
  } catch (const std::bad_alloc&) {
    return {Sight::doubt, std::nullopt, glance.pipes,
            request.link.output.empty() ? "a.out" : request.link.output};
  }
  return glance;
}

bool points_to_cuda(const Glance& glance, const Finished& host) try {
  if (host.status == 0) return output_has_cuda(glance);
  return host.signal == 0 && (mentions_cuda(glance, host.errors) || may_hide_cuda(glance));
} catch (const std::bad_alloc&) {
  return false;
}

Error pipes_were_used_up(const Glance& glance) {
  return Error(fmt::format("this link turned out to need CUDA, but {} cannot be read a second time",
                           listing(glance.pipes)),
               {"use a regular file, or name -lcudart so that gpu-ld knows from the start"});
}

Request with_pipes_copied(Request request, const Strings& pipes, Workspace& workspace) {
  for (const std::string& pipe : pipes) {
    // gcc tells a source's language by its name.
    const std::string copy = path_join(workspace.unique_path("pipe"), file_name_of(pipe));
    make_folders(parent_of(copy));
    write_file(copy, read_pipe(pipe));
    request = with_other_input(std::move(request), pipe, copy);
  }
  return request;
}

}  // namespace gpu_ld
