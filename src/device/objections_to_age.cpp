// Whether the image of a device link from the line has the code that its modules have now. Our own links
// prove it by a digest. For nvcc's there are only two signs of age: the times of the files, and a kernel that
// the image lacks.
#include "gpu_ld/device/objections.hpp"

#include "gpu_ld/check/kernels.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

// gpu-ld cannot make a device link with a toolkit older than this.
constexpr unsigned oldest_major_version = 12;

// Whether a link of these modules may compile code, rather than only join machine code. With no `targets`
// the image is empty, and it is the driver that compiles the modules' PTX.
bool needs_compiling(const Modules& modules, const Architectures& targets) {
  for (const SelectedModule* selected : modules) {
    const cuda::Module& module = *selected->module;
    if (module.is_merge || module.is_device_runtime()) continue;
    if (module.code.has(fatbin::Kind::lto) || !module.code.has(fatbin::Kind::cubin)) return true;
    for (const Architecture target : targets) {
      if (!module.code.has_machine_code_for(target)) return true;
    }
  }
  return false;
}

bool is_newer_than_toolkit(const SelectedModule& module, const ToolkitChoice& choice) {
  const auto build = std::ranges::find(choice.builds, module.object, &Build::object);
  return build != choice.builds.end() && build->version > choice.toolkit->version;
}

// The user's link may have succeeded only because it dropped a kernel that nothing launches, and with it the
// kernel's calls to what nothing defines.
bool needs_undefined_symbol(const SelectedModule& module, const std::set<std::string_view>& defined) {
  return std::ranges::any_of(module.device_symbols().undefined, [&](const std::string& symbol) {
    return !defined.contains(symbol) && !device_code::is_device_runtime_symbol(symbol);
  });
}

// Whether a link of ours, of the same modules for the same targets, is sure to succeed in this one's place.
bool can_link_again(const JudgedLink& link, const Architectures& targets) {
  const std::optional<Toolkit>& toolkit = link.choice.toolkit;
  if (!toolkit || toolkit->version.major < oldest_major_version || !link.can_be_left_out()) return false;

  const std::vector<unsigned> supported = supported_architectures(*toolkit, link.reader.context().answers);
  for (const Architecture target : targets) {
    if (!is_one_of(target.number, supported)) return false;
  }
  const std::set<std::string_view> defined = link.definitions();
  for (const SelectedModule* module : link.inside) {
    if (is_newer_than_toolkit(*module, link.choice) || needs_undefined_symbol(*module, defined)) return false;
  }
  return true;
}

// Returns a file that holds this object and nothing else. The file that a member was made from often still
// lies beside its archive, as that of a thin archive must. It counts if it has the member's contents.
std::optional<std::string> own_file_of(const Object& object) {
  if (!object.origin.member) return object.origin.file;
  const std::string& member = *object.origin.member;
  const std::string beside_archive = path_join(parent_of(object.origin.file), member);
  for (const std::string& path : {beside_archive, member}) {
    const auto file = MappedFile::open(path);
    if (file && file->bytes() == object.contents) return path;
  }
  return std::nullopt;
}

std::int64_t time_of_writing(const std::string& file) {
  return status_of(file).value_or(FileStatus{}).modified;
}

// An archive is written again whenever any member is, and may well be packed after the device link was made.
// So a module's time counts only if it has a file of its own. For the device link the archive's time will do,
// since the link is at least as old as any file that holds it.
std::optional<Objection> objection_to_times(const JudgedLink& link) {
  const std::int64_t time_of_link =
      time_of_writing(own_file_of(link.object).value_or(link.object.origin.file));
  for (const SelectedModule* module : link.inside) {
    const Object& named = module->object->as_named();
    const bool is_just_compiled = named.kind == Object::Kind::source;
    const std::optional<std::string> file = own_file_of(named);
    if (is_just_compiled || (file && time_of_link < time_of_writing(*file)))
      return Objection{fmt::format("it is older than {}", module->name())};
  }
  return std::nullopt;
}

// We cannot read the kernels out of LTO code, but nvcc gives each a host function of the same name, with a
// `__device_stub_` function beside it.
device_code::Names kernels_of_module(const SelectedModule& module, const Inputs& inputs) {
  if (!module.has_only_lto()) return module.device_symbols().kernels;
  device_code::Names kernels;
  const Bytes symbol_names = elf::File(module.object->bytes).symbols().names();
  for (const Symbol& symbol : module.object->symbols) {
    if (!is_definition(symbol.kind)) continue;
    const std::string_view name = inputs.name_of(symbol.id);
    const bool is_in_anonymous_namespace = contains(name, "_GLOBAL__N_");
    if (!is_in_anonymous_namespace && cuda::has_launch_stub(symbol_names, name)) kernels.emplace(name);
  }
  return kernels;
}

// Returns those kernels inside the link that a module launches, or that any object refers to by name.
device_code::Names kernels_wanted_by_host(const JudgedLink& link) {
  Strings launched;
  for (const SelectedModule& module : link.selection.modules)
    append(launched, module.object->cuda.used_by_host());

  device_code::Names wanted;
  for (const SelectedModule* module : link.inside) {
    if (module->module->is_device_runtime()) continue;
    for (const std::string& kernel : kernels_of_module(*module, link.inputs())) {
      const auto symbol = link.inputs().symbols().find(kernel);
      const bool is_referred_to = symbol && link.selection.resolution[*symbol].is_needed;
      if (is_referred_to || is_used_by_host(kernel, launched)) wanted.insert(kernel);
    }
  }
  return wanted;
}

// An image lacks a kernel if that was written after the link was made. It also lacks one that no module
// launches, since nvlink drops those, though C or Haskell may launch them.
std::optional<Objection> objection_to_missing_kernels(const JudgedLink& link) {
  if (link.cubins().empty()) return std::nullopt;
  const device_code::Names wanted = kernels_wanted_by_host(link);
  const std::vector<MissingKernel> gaps = reading(
      link.object.origin.name(), [&] { return find_missing_kernels(link.object.cuda.images, wanted); });
  for (const MissingKernel& gap : gaps) {
    if (wanted.contains(gap.kernel))
      return Objection{fmt::format("it lacks the kernel {}", device_code::readable_name(gap.kernel))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Objection> objection_to_age(const JudgedLink& link, const Architectures& targets) {
  if (const auto recorded = elf::File(link.object.bytes).find_section(cuda::digest_section)) {
    if (recorded->data == digest_of_modules(link.inside)) return std::nullopt;
    return Objection{.reason = "its modules have changed since", .was_wrong = false};
  }
  if (!needs_compiling(link.inside, targets) && can_link_again(link, targets)) {
    return Objection{.reason = "nothing proves that it is up to date, and linking again is quick",
                     .was_wrong = false};
  }
  if (auto objection = objection_to_times(link)) return objection;
  return objection_to_missing_kernels(link);
}

std::string digest_of_modules(Modules modules) {
  std::ranges::sort(modules, {}, [](const SelectedModule* selected) { return selected->module->id; });
  Hasher hasher;
  for (const SelectedModule* selected : modules)
    hasher.field(selected->module->id).field(selected->module->code.bytes);
  return hasher.digest();
}

}  // namespace gpu_ld
