#include "gpu_ld/device/seal.hpp"

#include <array>

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/select/near_matches.hpp"

namespace gpu_ld {
namespace {

// The symbols whose binding objcopy changes, so that two sealed objects can be in one link. A name may end in
// the wildcard `*`.
struct SymbolsToSeal {
  Strings made_local = {};
  Strings made_weak = {};
};

// Weak and unique symbols are left out. They are in section groups, which linkers merge by name, and so must
// stay global.
Strings strong_definitions(const Object& object) {
  Strings names;
  for (const elf::Symbol& symbol : elf::File(object.bytes).symbols().all()) {
    if (symbol.binding == STB_GLOBAL && symbol.is_defined()) names.emplace_back(symbol.name);
  }
  return names;
}

// Whether the module is in an archive member that nothing on the host refers to, so that it is here for its
// device code alone.
bool is_for_device_only(const Inputs& inputs, const Selection& selection, const SelectedModule& module) {
  const Input& input = inputs.sequence[module.position];
  if (input.archive == nullptr || input.state.whole_archive) return false;
  for (const Symbol& symbol : module.object->symbols) {
    if (!is_definition(symbol.kind) || !selection.resolution[symbol.id].is_needed) continue;
    // A need for the wrapper is only the means by which the member is pulled from its archive.
    if (!inputs.name_of(symbol.id).starts_with(cuda::wrapper_prefix)) return false;
  }
  return true;
}

void seal_registration(SymbolsToSeal& symbols) {
  for (const std::string_view prefix : {cuda::wrapper_prefix, cuda::register_prefix, cuda::image_prefix})
    symbols.made_local.push_back(fmt::format("{}*", prefix));
}

void seal_device_runtime(SymbolsToSeal& symbols, const Inputs& inputs, const std::string& path) {
  const Archive* archive = inputs.open(path).archive;
  if (archive == nullptr) return;
  for (const Object* member : archive->members()) append(symbols.made_local, strong_definitions(*member));
}

void seal_modules(SymbolsToSeal& symbols, const Inputs& inputs, const Selection& selection) {
  for (const SelectedModule& module : selection.modules) {
    const Strings names = strong_definitions(*module.object);
    if (is_for_device_only(inputs, selection, module)) {
      append(symbols.made_local, names);
      continue;
    }
    // A device function has a host symbol that nothing calls. Two sealed objects may each have their own.
    for (const std::string& name : names) {
      if (kind_of_function(*module.object, name) == NearMatch::Kind::device_function)
        symbols.made_weak.push_back(name);
    }
  }
}

std::vector<const Object*> members_of_static_runtime(const Resolution& resolution) {
  std::vector<const Object*> members;
  for (const Taken& taken : resolution.taken) {
    if (static_toolkit_library_of(taken.object) == "cudart") members.push_back(taken.object);
  }
  return members;
}

// The runtime's public functions stay visible, but become weak. A program then uses one runtime, however many
// of its objects hold a copy.
void seal_static_runtime(SymbolsToSeal& symbols, const std::vector<const Object*>& members) {
  for (const Object* member : members) {
    for (const std::string& name : strong_definitions(*member)) {
      if (starts_with_any(name, {"cuda", "__cuda"})) {
        symbols.made_weak.push_back(name);
      } else {
        symbols.made_local.push_back(name);
      }
    }
  }
}

Job job_for_objcopy(const InputReader& reader, const std::string& objcopy, const SymbolsToSeal& symbols,
                    const std::string& sealed) {
  Workspace& workspace = reader.context().workspace;
  const std::string local_list = workspace.path("local.txt");
  const std::string weak_list = workspace.path("weak.txt");
  const Strings arguments = {"--wildcard", "--localize-symbols=" + local_list,
                             "--weaken-symbols=" + weak_list, absolute_path(reader.inputs().output()),
                             sealed};
  Job job;
  job.files.texts = {{local_list, join(symbols.made_local, "\n") + "\n"},
                     {weak_list, join(symbols.made_weak, "\n") + "\n"}};
  job.steps = {{"sealing", Command::of(objcopy, arguments)}};
  return job;
}

// Code must not end up on the runtime of another major version, whichever linker gets the sealed objects. So
// each object that holds a runtime gets a section group that is named after the version, such as
// sealed_CUDA_runtime_13, and that defines sealed_objects_hold_different_CUDA_runtimes.
//
// Linkers keep one group of each name. Two objects from CUDA 13 therefore define that symbol once. One from
// 12 and one from 13 define it twice, and the linker's complaint shows the symbol's name.
void mark_runtime(Seal& seal, unsigned major) {
  const std::string name = fmt::format("{}{}", cuda::sealed_runtime_prefix, major);
  elf::NewObject& marks = seal.marks;

  // ELF wants a group before its members, but the group's contents are their numbers, so it is filled last.
  const std::uint16_t group = marks.add_section({.name = name, .flags = 0, .type = SHT_GROUP});
  const std::uint16_t member =
      marks.add_section({.name = ".rodata." + name, .pieces = {"\n"}, .flags = SHF_ALLOC | SHF_GROUP});
  seal.section_group = std::make_shared<std::string>(bytes_of(std::array<Elf64_Word, 2>{GRP_COMDAT, member}));
  marks.sections[group - 1U].pieces = {*seal.section_group};  // Sections are numbered from 1.

  marks.symbols.push_back({.name = name, .section = member});
  marks.symbols.push_back({.name = "sealed_objects_hold_different_CUDA_runtimes", .section = member});
}

}  // namespace

Seal plan_seal(const InputReader& reader, const Selection& selection, const Toolkit& toolkit) {
  Seal seal{.device_runtime = toolkit.find_library("libcudadevrt.a").value_or("")};
  const std::vector<const Object*> static_runtime = members_of_static_runtime(selection.resolution);

  // objcopy refuses an empty list, so the weak names begin with one that no symbol has.
  SymbolsToSeal symbols{.made_weak = {std::string(cuda::image_prefix)}};
  seal_registration(symbols);
  seal_device_runtime(symbols, reader.inputs(), seal.device_runtime);
  seal_modules(symbols, reader.inputs(), selection);
  seal_static_runtime(symbols, static_runtime);

  const std::string objcopy = reader.context().probes.path_of_tool("objcopy");
  if (objcopy.empty()) throw Error("--gpu-seal needs objcopy, which is not on PATH", {"install binutils"});
  seal.sealed = reader.context().workspace.path("sealed.o");
  seal.job = job_for_objcopy(reader, objcopy, symbols, seal.sealed);

  seal.marks.add_section(
      {.name = std::string(cuda::seal_section), .pieces = {cuda::seal_version}, .flags = 0});
  if (!static_runtime.empty()) mark_runtime(seal, toolkit.version.major);
  return seal;
}

}  // namespace gpu_ld
