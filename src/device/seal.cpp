#include "gpu_ld/device/seal.hpp"

#include <array>

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/select/twins.hpp"

namespace gpu_ld {
namespace {

// Weak and unique symbols are in section groups, which linkers merge by name, and must stay global.
Strings strong_definitions(const Object& object) {
  Strings names;
  for (const elf::Symbol& symbol : elf::File(object.bytes).symbols().all()) {
    if (symbol.binding == STB_GLOBAL && symbol.is_defined()) names.emplace_back(symbol.name);
  }
  return names;
}

// Whether nothing on the host refers to the member, so that it is here for its device code alone.
bool is_for_device_only(const Inputs& inputs, const Selection& selection, const SelectedModule& module) {
  const Input& input = inputs.sequence[module.position];
  return input.archive != nullptr && !input.state.whole_archive &&
         std::ranges::none_of(module.object->symbols, [&](const Symbol& symbol) {
           return is_definition(symbol.kind) && selection.resolution[symbol.id].is_needed &&
                  !inputs.name_of(symbol.id).starts_with(cuda::wrapper_prefix);
         });
}

// Code must not end up on the runtime of another major version, whichever linker gets the objects. Linkers
// keep one section group of each name. So objects of one version define the second symbol once, those of two
// define it twice, and the linker's complaint shows its name.
void mark_runtime(elf::NewObject& marks, unsigned major) {
  constexpr std::uint16_t member = 3;
  static const std::string group = bytes_of(std::array<Elf64_Word, 2>{GRP_COMDAT, member});
  const std::string name = fmt::format("{}{}", cuda::sealed_runtime_prefix, major);
  marks.sections.push_back({name, {group}, 0, SHT_GROUP});
  marks.sections.push_back({".rodata." + name, {"\n"}, SHF_ALLOC | SHF_GROUP});
  marks.symbols = {{name, member}, {"sealed_objects_hold_different_CUDA_runtimes", member}};
}

}  // namespace

Seal plan_seal(const InputReader& reader, const Selection& selection, const Toolkit& toolkit) {
  const Inputs& inputs = reader.inputs();
  Strings local;
  for (const std::string_view prefix : {cuda::wrapper_prefix, cuda::register_prefix, cuda::image_prefix}) {
    local.push_back(fmt::format("{}*", prefix));
  }
  const std::string device_runtime = toolkit.find_library("libcudadevrt.a").value_or("");
  if (const Archive* runtime = inputs.open(device_runtime).archive) {
    for (const Object* member : runtime->members()) append(local, strong_definitions(*member));
  }
  // A device function has a host symbol that nothing calls. Two sealed objects may each have their own.
  Strings weak = {std::string(cuda::image_prefix)};  // objcopy refuses an empty list.
  for (const SelectedModule& module : selection.modules) {
    const Strings names = strong_definitions(*module.object);
    if (is_for_device_only(inputs, selection, module)) {
      append(local, names);
      continue;
    }
    std::ranges::copy_if(names, std::back_inserter(weak), [&](const std::string& name) {
      return kind_of(*module.object, name) == Twin::Kind::device_function;
    });
  }

  // The runtime's functions stay visible, so that a program has one runtime however many objects hold it.
  bool has_runtime = false;
  for (const Taken& taken : selection.resolution.taken) {
    if (static_toolkit_library_of(taken.object) != "cudart") continue;
    for (const std::string& name : strong_definitions(*taken.object))
      (starts_with_any(name, {"cuda", "__cuda"}) ? weak : local).push_back(name);
    has_runtime = true;
  }

  const std::string objcopy = reader.context().probes.path_of_tool("objcopy");
  if (objcopy.empty()) throw Error("--gpu-seal needs objcopy, which is not on PATH", {"install binutils"});
  Workspace& workspace = reader.context().workspace;
  Seal seal{{}, device_runtime, workspace.path("sealed.o")};
  seal.job.files.texts = {{workspace.path("local.txt"), join(local, "\n") + "\n"},
                          {workspace.path("weak.txt"), join(weak, "\n") + "\n"}};
  seal.job.steps = {
      {"sealing", Command::of(objcopy, {"--wildcard", "--localize-symbols=" + workspace.path("local.txt"),
                                        "--weaken-symbols=" + workspace.path("weak.txt"),
                                        absolute_path(inputs.output()), seal.sealed})}};
  seal.marks.sections.push_back({std::string(cuda::seal_section), {cuda::seal_version}, 0});
  if (has_runtime) mark_runtime(seal.marks, toolkit.version.major);
  return seal;
}

}  // namespace gpu_ld
