#include "gpu_ld/libraries/import_libraries.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// Returns the name as it is in the source, without the marks that Windows adds. In 32-bit code the stdcall
// function cuInit has the symbol _cuInit@4.
std::string_view plain_name(const Inputs& inputs, SymbolId symbol) {
  return coff::undecorated(inputs.name_of(symbol), inputs.machine);
}

bool is_stdcall(std::string_view symbol) { return contains(symbol, "@"); }

// Returns the folders that may be, or be inside, a toolkit for Windows.
Strings windows_toolkit_roots(const Inputs& inputs, const std::optional<Toolkit>& chosen) {
  Strings roots;
  if (chosen && chosen->is_for_windows()) roots.push_back(chosen->root);

  // --gpu-toolkit names the toolkit for Windows, unless it names the one whose tools we run.
  const std::string& named = inputs.request().options.toolkit;
  if (!named.empty() && !has_nvcc(named)) {
    roots.push_back(named);
    return roots;
  }
  const std::string cuda_path = variable("CUDA_PATH");
  if (!cuda_path.empty()) roots.push_back(cuda_path);
  append(roots, folders_in_variable("LIBRARY_PATH"));
  return roots;
}

// Returns the file of `library` that the line names. If it names none, this returns all the toolkit's, which
// may be for different word sizes, as lib/x64/cuda.lib and lib/Win32/cuda.lib are.
Strings import_library_candidates(const Inputs& inputs, const std::optional<Toolkit>& chosen,
                                  const std::string& library) {
  for (const Input& input : inputs.sequence) {
    if (input.toolkit_library == library && input.archive != nullptr) return {input.name};
  }
  Strings found;
  for (const std::string& root : windows_toolkit_roots(inputs, chosen)) {
    for (const char* folder : {"lib/*/", "lib/", "*/", ""})
      append(found, glob_in(root, folder + library + ".lib"));
  }
  for (std::string& path : found) path = replace_all(path, "/./", "/");
  std::erase_if(found, [&](const std::string& path) { return inputs.open(path).archive == nullptr; });
  return found;
}

// Throws unless the host compiler links for Windows, and for the word size of `object`.
void require_host_can_link(const InputReader& reader, const Object& object) {
  const Context& context = reader.context();
  const std::string host_target = context.probes.machine();
  if (!context.probes.host_is_for_windows()) {
    throw Error(fmt::format("{} is a Windows object, but {} does not link for Windows", object.origin.name(),
                            context.host.name),
                {"name a MinGW compiler, such as --gpu-host=x86_64-w64-mingw32-gcc"});
  }
  // A 32-bit target has a name such as i686-w64-mingw32.
  const bool links_32_bits =
      host_target.starts_with('i') || reader.inputs().request().has(Effect::word_size_32);
  const int host_bits = links_32_bits ? 32 : 64;
  const int object_bits = coff::word_size(object.machine);
  if (host_bits == object_bits) return;
  throw Error(fmt::format("{} is {}-bit code, but {} links {}-bit programs", object.origin.name(),
                          object_bits, context.host.name, host_bits),
              {"compile and link with the same MinGW compiler"});
}

Error wrong_word_size(const Inputs& inputs, const Input& library, const Object& user) {
  const int library_bits = coff::word_size(library.archive->first_member()->machine);
  const int link_bits = coff::word_size(inputs.machine);
  return Error(fmt::format("{} is a {}-bit library, but {} is {}-bit code", library.name, library_bits,
                           user.origin.name(), link_bits),
               {fmt::format("use the library from the toolkit's lib/{}, or build with {}-w64-mingw32-gcc",
                            link_bits == 32 ? "Win32" : "x64", library_bits == 32 ? "i686" : "x86_64")});
}

// Throws if 32-bit code calls a function as cdecl (_cuInit) that the library has as stdcall (_cuInit@4). GNU
// ld would bind the two with a mere warning, and each call would then pop its arguments twice.
void check_calling_convention(const Inputs& inputs, const Input& library, const ToolkitNeed& need) {
  // A need without a family asks for a library, and not for a symbol.
  if (need.family == nullptr) return;
  if (library.defines(need.symbol) || is_stdcall(inputs.name_of(need.symbol))) return;
  const std::string_view wanted = plain_name(inputs, need.symbol);
  for (const Archive::Entry& entry : library.archive->index()) {
    if (plain_name(inputs, entry.symbol) != wanted) continue;
    const std::string_view name = inputs.name_of(entry.symbol);
    // The symbol with __imp_ is the pointer to the function, and not the function itself.
    if (!is_stdcall(name) || name.starts_with("__imp_")) continue;
    throw Error(fmt::format("{} calls {} as cdecl, but in {} it is stdcall: {}", need.user->origin.name(),
                            wanted, library.name, name),
                {"declare it __stdcall, as NVIDIA's headers do; in Haskell, write `foreign import stdcall`"});
  }
}

// Whether taking `symbol` from `archive` would bring in code that needs MSVC's runtime. A mere import record
// does not. Real code does if MSVC has compiled the library, which shows in the calls of its stack checks.
bool needs_msvc_runtime(const Inputs& inputs, const Archive& archive, SymbolId symbol) {
  const Object& definer = archive.member(archive.members_defining(symbol).front());
  if (definer.kind == Object::Kind::coff && coff::as_import(definer.contents)) return false;
  for (const Object* member : archive.members()) {
    for (const Symbol& used : member->symbols) {
      if (!is_definition(used.kind) && contains_any(inputs.name_of(used.id), {"__security_c", "__GSHandler"}))
        return true;
    }
  }
  return false;
}

// Returns the library's DLL, such as bin/cudart64_13.dll for lib/x64/cudart.lib. That can be linked in the
// library's place, because GNU ld makes the import stubs itself when it is given a DLL.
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
    require_host_can_link(resolved.reader, *module);
    if (inputs.request().options.seal)
      throw Error("--gpu-seal cannot make a Windows object", {"make a DLL, or link the objects themselves"});
  }
  // A module that we have not read as one shows only by its call to a stub, which nothing defines.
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
                                                 const std::string& library, const ToolkitNeed& need) {
  const Inputs& inputs = reader.inputs();
  require_host_can_link(reader, *need.user);
  const Strings found = import_library_candidates(inputs, toolkit, library);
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
  if (needs_dll) {
    found.reason += fmt::format("; {} needs MSVC's runtime", file_name_of(found.path));
    found.path = find_dll(inputs, found);
  } else if (resolved.resolution[*found.for_symbol].is_defined) {
    return std::nullopt;
  }
  // If the line names the library in a way that the linker would not find, or names the form that MinGW
  // cannot link, our file takes the place of those words.
  for (const Input& named : inputs.sequence) {
    if (named.toolkit_library != found.name || !named.words) continue;
    if (needs_dll || named.archive == nullptr) found.replaces = named.words;
  }
  return found;
}

}  // namespace gpu_ld
