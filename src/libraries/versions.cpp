#include "gpu_ld/libraries/versions.hpp"

#include <map>
#include <set>

#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// In these functions, `in_use` names the toolkit or the runtime that the link uses, for a message.

Message built_with_newer(const Build& build, const std::string& in_use) {
  return refusal(
      fmt::format("{} was built with CUDA {}, which is newer than {}", build.object->origin.name(),
                  build.version.name(), in_use),
      {fmt::format("link with CUDA {} or later (--gpu-toolkit=DIR), or compile it again with this toolkit",
                   build.version.name())});
}

Message built_with_older(const Strings& objects, CudaVersion version, const std::string& in_use) {
  constexpr std::size_t most_listed = 3;
  return {fmt::format("{} {} built with CUDA {}, but the link uses {}", listing(objects, most_listed),
                      objects.size() == 1 ? "was" : "were", version.name(), in_use),
          {fmt::format("major versions are not fully compatible; compile again, or name a CUDA "
                       "{} toolkit with --gpu-toolkit=DIR",
                       version.major)}};
}

// Returns a refusal for the first function that the object calls whose parameters changed in CUDA 13.
std::optional<Message> check_changed_functions(const Inputs& inputs, const Build& build,
                                               const std::string& in_use) {
  for (const Symbol& symbol : build.object->symbols) {
    const std::string_view name = inputs.name_of(symbol.id);
    if (is_definition(symbol.kind) || !changed_parameters_in_13(name)) continue;
    return refusal(
        fmt::format("{} was built with CUDA {} and calls {}, whose parameters are different in {}",
                    build.object->origin.name(), build.version.name(), name, in_use),
        {fmt::format("link with a CUDA {} toolkit (--gpu-toolkit=DIR), or compile it again with this one",
                     build.version.major)});
  }
  return std::nullopt;
}

// Compares each object with the runtime, whose major version is `major`.
std::vector<Message> check_major_versions(const Inputs& inputs, const std::vector<Build>& builds,
                                          unsigned major, const std::string& in_use) {
  std::vector<Message> findings;
  std::map<CudaVersion, Strings> older_objects;
  for (const Build& build : builds) {
    if (build.version.major > major) {
      findings.push_back(built_with_newer(build, in_use));
    } else if (build.version.major < major) {
      older_objects[build.version].push_back(build.object->origin.name());
      const bool crosses_13 = build.version.major < 13 && major >= 13;
      if (!crosses_13) continue;
      if (auto finding = check_changed_functions(inputs, build, in_use))
        findings.push_back(std::move(*finding));
    }
  }
  for (const auto& [version, objects] : older_objects)
    findings.push_back(built_with_older(objects, version, in_use));
  return findings;
}

void require_supported_version(const Toolkit& toolkit) {
  constexpr unsigned oldest_supported = 12;
  if (toolkit.version.major >= oldest_supported) return;
  throw Error(fmt::format("{} is too old: gpu-ld needs 12.0 or later", toolkit.name()),
              {"name a newer one with --gpu-toolkit=DIR"});
}

// nvlink takes no code from a later release than its own, even of the same major version.
void require_nvlink_takes_all(const Toolkit& toolkit, const std::vector<Build>& builds) {
  for (const Build& build : builds) {
    const bool goes_to_nvlink = !build.object->cuda.modules.empty() || build.object->is_shared();
    if (goes_to_nvlink && build.version > toolkit.version) {
      const Message message = built_with_newer(build, toolkit.name());
      throw Error(message.text, message.notes);
    }
  }
}

std::string how_to_replace_runtime(const RuntimeVersion& runtime) {
  if (runtime.is_sealed) {
    return fmt::format("compile with CUDA {}, or seal {} without -lcudart_static", runtime.major,
                       runtime.named_file);
  }
  return fmt::format("take that runtime off the line, or the -L that leads to {}; gpu-ld adds the right one",
                     parent_of(runtime.named_file));
}

// This is for a runtime that comes from the line, and is not of the toolkit's major version.
std::vector<Message> check_against_runtime_on_line(const Inputs& inputs, const std::vector<Build>& builds,
                                                   const RuntimeVersion& runtime) {
  const std::string in_use =
      fmt::format("the CUDA {} runtime on the line, {}", runtime.major, runtime.named_file);
  std::vector<Message> findings = check_major_versions(inputs, builds, runtime.major, in_use);
  // The usual cure, to choose another toolkit, would not change this runtime.
  for (Message& finding : findings) finding.notes = {how_to_replace_runtime(runtime)};
  return findings;
}

}  // namespace

std::optional<unsigned> major_version_of_runtime(const Inputs& inputs, const Object& runtime,
                                                 const std::optional<Toolkit>& toolkit) {
  // A shared runtime has a soname such as libcudart.so.13.
  if (runtime.is_shared()) {
    const auto sonames = elf::File(runtime.bytes).dynamic_strings(DT_SONAME);
    if (sonames.empty()) return std::nullopt;
    return parse_number(text_after(sonames.front(), ".so.", "."));
  }

  // A sealed object has the version in the name of a symbol.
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
  // Without this function it is not NVIDIA's runtime, but somebody's stand-in for it.
  if (!defined.contains("__cudaGetKernel")) return std::nullopt;
  // It is of CUDA 13 or later, which we cannot tell apart. If the toolkit is later, it is taken to be that.
  return std::max(13U, toolkit ? toolkit->version.major : 0);
}

std::vector<Message> check_versions(const Inputs& inputs, const ToolkitChoice& choice,
                                    const std::optional<RuntimeVersion>& runtime, bool runs_nvlink) {
  const std::optional<Toolkit>& toolkit = choice.toolkit;
  const bool uses_tools = toolkit && runs_nvlink;
  if (uses_tools) require_supported_version(*toolkit);

  const unsigned toolkit_major = toolkit ? toolkit->version.major : 0;
  const unsigned runtime_major = runtime ? runtime->major : toolkit_major;
  if (runtime_major == 0) return {};

  if (uses_tools) require_nvlink_takes_all(*toolkit, choice.builds);
  if (runtime_major != toolkit_major) return check_against_runtime_on_line(inputs, choice.builds, *runtime);
  return check_major_versions(inputs, choice.builds, toolkit_major, toolkit->name());
}

}  // namespace gpu_ld
