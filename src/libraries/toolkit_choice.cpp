#include "gpu_ld/libraries/toolkit_choice.hpp"

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

CudaVersion newest_version_in(const Object& object) {
  CudaVersion newest;
  for (const fatbin::Fatbin* code : object.cuda.fatbins()) {
    const auto version = reading(object.origin.name(), [&] { return device_code::toolkit_version(*code); });
    newest = std::max(newest, version.value_or(CudaVersion{}));
  }
  return newest;
}

std::vector<Build> read_builds(const ResolvedInputs& resolved, std::vector<const Object*> objects) {
  for (const Taken& taken : resolved.resolution.taken) {
    // An old device link may be replaced, and the toolkit's own libraries say nothing of the user's build.
    if (taken.object->cuda.empty() || taken.object->is_pure_device_link(resolved.inputs.symbols())) continue;
    if (!taken.object->origin.member || resolved.inputs.sequence[taken.position].toolkit_library.empty()) {
      objects.push_back(taken.object);
    }
  }
  const auto read = [&] {
    std::string names;
    for (const Object* object : objects) names += newest_version_in(*object).name() + " ";
    return names;
  };
  // The version is inside compressed code. For many objects, hashing that is much quicker than reading it.
  constexpr std::size_t many = 16;
  const auto digest = [&] {
    Hasher hasher;
    for (const Object* object : objects) {
      hasher.field("object");
      for (const fatbin::Fatbin* code : object->cuda.fatbins()) hasher.field(code->bytes);
    }
    return hasher.digest();
  };
  const Strings names = split(
      objects.size() < many ? read() : resolved.context.answers.recall({"versions", digest()}, read), " ");

  std::vector<Build> builds;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const CudaVersion version = CudaVersion::parse(names.at(i)).value_or(CudaVersion{});
    if (version.major != 0) builds.push_back({objects[i], version});
  }
  return builds;
}

Strings folders_of_link(const InputReader& reader) {
  Strings folders = reader.inputs().request().link.driver_folders;
  append(folders, reader.context().probes.library_folders());
  append(folders, reader.inputs().request().link.linker_folders);
  return folders;
}

Message too_old(const Build& build, const std::string& ours) {
  return refusal(
      fmt::format("{} was built with CUDA {}, which is newer than {}", build.object->origin.name(),
                  build.version.name(), ours),
      {fmt::format("link with CUDA {} or later (--gpu-toolkit=DIR), or compile it again with this toolkit",
                   build.version.name())});
}

std::optional<Message> check_changed_functions(const Inputs& inputs, const Build& build,
                                               const std::string& ours) {
  for (const Symbol& symbol : build.object->symbols) {
    const std::string_view name = inputs.name_of(symbol.id);
    if (is_definition(symbol.kind) || !changed_parameters_in_13(name)) continue;
    return refusal(
        fmt::format("{} was built with CUDA {} and calls {}, whose parameters are different in {}",
                    build.object->origin.name(), build.version.name(), name, ours),
        {fmt::format("link with a CUDA {} toolkit (--gpu-toolkit=DIR), or compile it again with this one",
                     build.version.major)});
  }
  return std::nullopt;
}

}  // namespace

std::optional<unsigned> major_version_of_runtime(const Inputs& inputs, const Object& runtime,
                                                 const std::optional<Toolkit>& toolkit) {
  if (runtime.is_shared()) {
    const auto sonames = elf::File(runtime.bytes).dynamic_strings(DT_SONAME);
    return sonames.empty() ? std::nullopt : parse_number(text_after(sonames.front(), ".so.", "."));
  }
  std::set<std::string_view> defined;
  for (const Symbol& symbol : runtime.symbols) {
    const std::string_view name = inputs.name_of(symbol.id);
    if (name.starts_with(cuda::sealed_runtime_prefix))
      return parse_number(name.substr(cuda::sealed_runtime_prefix.size()));
    if (is_definition(symbol.kind)) defined.insert(name);
  }
  // A static runtime holds no version that can be read, but each major version has dropped some functions.
  if (defined.contains("cudaBindTexture")) return 11;
  if (defined.contains("cudaThreadSynchronize")) return 12;
  if (!defined.contains("__cudaGetKernel")) return std::nullopt;  // It is somebody's stand-in.
  return std::max(13U, toolkit ? toolkit->version.major : 0);
}

bool wants_toolkit(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Request& request = inputs.request();
  // From Linux, the import libraries are in another toolkit than the one that we can run.
  if (inputs.system->needs_second_toolkit)
    return request.has_device_link() && first_with_modules(resolved.resolution) != nullptr;
  if (request.is_final()) return is_plainly_cuda(resolved) || !find_needs(resolved).empty();
  return request.has_device_link() && (first_with_modules(resolved.resolution) != nullptr ||
                                       (request.options.seal && lacks_toolkit_library(inputs)));
}

ToolkitChoice choose_toolkit(const ResolvedInputs& resolved, const std::vector<const Object*>& lenders) {
  const Inputs& inputs = resolved.inputs;
  std::vector<Build> builds = read_builds(resolved, lenders);
  ToolkitRequest wanted{inputs.request().options.toolkit, inputs.machine_name()};
  if (inputs.system->needs_second_toolkit && !has_nvcc(wanted.folder)) wanted.folder.clear();
  if (const auto& nvcc = inputs.request().underlying_nvcc) wanted.first_nvcc = nvcc->program;
  for (const Build& build : builds) wanted.objects = std::max(wanted.objects, std::optional(build.version));
  // Headers suit any runtime of their major version.
  for (const Taken& taken : resolved.resolution.taken) {
    const auto& version = taken.object->headers_version;
    if (!version) continue;
    builds.push_back({taken.object, *version});
    wanted.objects = std::max(wanted.objects, std::optional(CudaVersion{version->major, 0}));
  }
  wanted.link_folders = [&] { return folders_of_link(resolved.reader); };
  for (const Input& input : inputs.sequence) {
    if (!input.toolkit_library.empty() && is_file(input.name)) wanted.named_libraries.push_back(input.name);
  }
  std::optional<Toolkit> toolkit = resolved.context.probes.find_toolkit(wanted);

  if (toolkit && inputs.request().rules.seeks_runtime_in_line_folders) {
    const Strings& folders = inputs.request().link.driver_folders;
    toolkit->library_folders.insert(toolkit->library_folders.begin(), folders.begin(), folders.end());
  }
  return {std::move(toolkit), std::move(builds)};
}

const Toolkit& require_toolkit(const ToolkitChoice& choice, const Resolution& resolution) {
  if (choice.toolkit) return *choice.toolkit;
  const Object* object = first_with_cuda(resolution);
  throw no_toolkit_error(
      fmt::format("{} holds CUDA code", object != nullptr ? object->origin.name() : "the link"));
}

std::vector<Message> check_versions(const Inputs& inputs, const ToolkitChoice& choice,
                                    const std::optional<RuntimeVersion>& runtime, bool runs_nvlink) {
  const auto& toolkit = choice.toolkit;
  if (toolkit && runs_nvlink && toolkit->version.major < 12) {
    throw Error(fmt::format("{} is too old: gpu-ld needs 12.0 or later", toolkit->name()),
                {"name a newer one with --gpu-toolkit=DIR"});
  }
  const unsigned major = runtime ? runtime->major : toolkit ? toolkit->version.major : 0;
  if (major == 0) return {};
  const bool is_toolkits = !runtime || (toolkit && toolkit->version.major == major);
  const std::string ours =
      is_toolkits ? toolkit->name()
                  : fmt::format("the CUDA {} runtime on the line, {}", major, runtime->named_file);

  std::vector<Message> findings;
  std::map<CudaVersion, Strings> older;
  for (const Build& build : choice.builds) {
    const bool is_linked = !build.object->cuda.modules.empty() || build.object->is_shared();
    if (toolkit && runs_nvlink && is_linked && build.version > toolkit->version) {
      const Message message = too_old(build, toolkit->name());
      throw Error(message.text, message.notes);  // nvlink would not take it.
    }
    if (build.version.major > major) findings.push_back(too_old(build, ours));
    if (build.version.major >= major) continue;
    const auto changed =
        build.version.major < 13 && major >= 13 ? check_changed_functions(inputs, build, ours) : std::nullopt;
    if (changed) findings.push_back(*changed);
    older[build.version].push_back(build.object->origin.name());
  }
  for (const auto& [version, names] : older) {
    findings.push_back({fmt::format("{} {} built with CUDA {}, but the link uses {}", listing(names, 3),
                                    names.size() == 1 ? "was" : "were", version.name(), ours),
                        {fmt::format("major versions are not fully compatible; compile again, or name a CUDA "
                                     "{} toolkit with --gpu-toolkit=DIR",
                                     version.major)}});
  }
  // No choice of a toolkit helps against a runtime that the line names.
  for (Message& finding : is_toolkits ? std::span<Message>{} : findings) {
    finding.notes = {
        runtime->is_sealed
            ? fmt::format("compile with CUDA {}, or seal {} without -lcudart_static", major,
                          runtime->named_file)
            : fmt::format(
                  "take that runtime off the line, or the -L that leads to {}; gpu-ld adds the right one",
                  parent_of(runtime->named_file))};
  }
  return findings;
}

}  // namespace gpu_ld
