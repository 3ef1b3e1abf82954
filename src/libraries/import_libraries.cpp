#include "gpu_ld/libraries/import_libraries.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

std::string_view plain_name(const Inputs& inputs, SymbolId symbol) {
  return coff::undecorated(inputs.name_of(symbol), inputs.machine);
}

// The line's own, or else those of the toolkit.
Strings candidates(const Inputs& inputs, const std::optional<Toolkit>& chosen, const std::string& library) {
  Strings found;
  for (const Input& input : inputs.sequence) {
    if (input.toolkit_library == library && input.archive != nullptr) found.push_back(input.name);
  }
  if (!found.empty()) return {found.front()};
  // The option names the toolkit for Windows, unless it names the one that we run.
  const std::string& named = inputs.request().options.toolkit;
  const bool is_named = !named.empty() && !has_nvcc(named);
  Strings roots = split(is_named ? named : variable("CUDA_PATH"), "");
  if (!is_named) append(roots, folders_in_variable("LIBRARY_PATH"));
  if (chosen && chosen->is_for_windows()) roots.insert(roots.begin(), chosen->root);
  for (const std::string& root : roots) {
    for (const char* folder : {"lib/*/", "lib/", "*/", ""})
      append(found, glob_in(root, folder + library + ".lib"));
  }
  for (std::string& path : found) path = replace_all(path, "/./", "/");
  std::erase_if(found, [&](const std::string& path) { return inputs.open(path).archive == nullptr; });
  return found;
}

void check_host(const InputReader& reader, const Object& user) {
  const std::string target = reader.context().probes.machine();
  if (!reader.context().probes.host_is_for_windows()) {
    throw Error(fmt::format("{} is a Windows object, but {} does not link for Windows", user.origin.name(),
                            reader.context().host.name),
                {"name a MinGW compiler, such as --gpu-host=x86_64-w64-mingw32-gcc"});
  }
  const int size = target.starts_with('i') || reader.inputs().request().has(Effect::word_size_32) ? 32 : 64;
  if (size == coff::word_size(user.machine)) return;
  throw Error(fmt::format("{} is {}-bit code, but {} links {}-bit programs", user.origin.name(),
                          coff::word_size(user.machine), reader.context().host.name, size),
              {"compile and link with the same MinGW compiler"});
}

Error wrong_word_size(const Inputs& inputs, const Input& library, const Object& user) {
  const int theirs = coff::word_size(library.archive->first_member()->machine);
  const int ours = coff::word_size(inputs.machine);
  return Error(fmt::format("{} is a {}-bit library, but {} is {}-bit code", library.name, theirs,
                           user.origin.name(), ours),
               {fmt::format("use the library from the toolkit's lib/{}, or build with {}-w64-mingw32-gcc",
                            ours == 32 ? "Win32" : "x64", theirs == 32 ? "i686" : "x86_64")});
}

// GNU ld would bind the two with a mere warning, and each call would then pop its arguments twice.
void check_calling_convention(const Inputs& inputs, const Input& library, const Need& need) {
  if (need.family == nullptr || library.defines(need.symbol) || contains(inputs.name_of(need.symbol), "@"))
    return;
  const std::string_view wanted = plain_name(inputs, need.symbol);
  for (const Archive::Entry& entry : library.archive->index()) {
    const std::string_view name = inputs.name_of(entry.symbol);
    if (plain_name(inputs, entry.symbol) != wanted || !contains(name, "@") || name.starts_with("__imp_"))
      continue;
    throw Error(fmt::format("{} calls {} as cdecl, but in {} it is stdcall: {}", need.user->origin.name(),
                            wanted, library.name, name),
                {"declare it __stdcall, as NVIDIA's headers do; in Haskell, write `foreign import stdcall`"});
  }
}

// An import library is made of records. A real library from MSVC calls that compiler's stack checks.
bool needs_msvc_runtime(const Inputs& inputs, const Archive& archive, SymbolId symbol) {
  const Object& member = archive.member(archive.members_defining(symbol).front());
  if (member.kind == Object::Kind::coff && coff::as_import(member.contents)) return false;
  const auto is_msvc_helper = [&](const Symbol& own) {
    return !is_definition(own.kind) && contains_any(inputs.name_of(own.id), {"__security_c", "__GSHandler"});
  };
  return std::ranges::any_of(archive.members(), [&](const Object* other) {
    return std::ranges::any_of(other->symbols, is_msvc_helper);
  });
}

// GNU ld makes the import stubs itself when it is given a DLL.
std::string find_dll(const Inputs& inputs, const Library& library) {
  const std::string name = fmt::format("{}{}_*.dll", library.name, coff::word_size(inputs.machine));
  for (const char* folder : {"../../bin/*/", "../../bin/", "../bin/", ""}) {
    const Strings found = glob_in(parent_of(library.path), folder + name);
    if (!found.empty()) return real_path(found.front());
  }
  throw Error(fmt::format("{} needs MSVC's runtime, which MinGW lacks, and there is no {} to use instead",
                          library.path, name),
              {"copy the DLL from the Windows toolkit's bin folder to the bin folder of this one"});
}

}  // namespace

void check_windows_link(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Resolution& resolution = resolved.resolution;
  const std::string& toolkit = inputs.request().options.toolkit;
  if (!toolkit.empty() && !is_folder(toolkit))
    throw Error(fmt::format("there is no CUDA toolkit in {}", toolkit));
  if (const Object* module = first_with_modules(resolution)) {
    check_host(resolved.reader, *module);
    if (inputs.request().options.seal)
      throw Error("--gpu-seal cannot make a Windows object", {"make a DLL, or link the objects themselves"});
  }
  for (const SymbolId symbol : resolution.undefined()) {
    const Object* user = resolution[symbol].user;
    if (user == nullptr || !plain_name(inputs, symbol).starts_with(cuda::register_prefix)) continue;
    throw Error(fmt::format("{} holds relocatable device code, which for Windows gpu-ld links only on x64",
                            user->origin.name()),
                {"compile it without -dc and -rdc=true, or add the output of `nvcc -dlink` to this link"});
  }
}

std::optional<std::string> locate_import_library(const InputReader& reader,
                                                 const std::optional<Toolkit>& toolkit,
                                                 const std::string& library, const Need& need) {
  const Inputs& inputs = reader.inputs();
  check_host(reader, *need.user);
  const Strings found = candidates(inputs, toolkit, library);
  for (const std::string& path : found) {
    if (!inputs.is_compatible(path)) continue;
    check_calling_convention(inputs, inputs.open(path), need);
    return path;
  }
  if (found.empty()) return std::nullopt;
  throw wrong_word_size(inputs, inputs.open(found.front()), *need.user);
}

std::optional<Library> fit_for_mingw(const ResolvedInputs& resolved, Library found) {
  const Inputs& inputs = resolved.inputs;
  const bool needs_dll = needs_msvc_runtime(inputs, *inputs.open(found.path).archive, *found.for_symbol);
  if (!needs_dll && resolved.resolution[*found.for_symbol].is_defined) return std::nullopt;
  if (needs_dll) {
    found.reason += fmt::format("; {} needs MSVC's runtime", file_name_of(found.path));
    found.path = find_dll(inputs, found);
  }
  // What the line calls it must go: the linker would not find it, or would take the wrong form.
  for (const Input& named : inputs.sequence) {
    const bool must_go = named.toolkit_library == found.name && (needs_dll || named.archive == nullptr);
    if (must_go && named.words) found.replaces = named.words;
  }
  return found;
}

}  // namespace gpu_ld
