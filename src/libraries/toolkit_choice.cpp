#include "gpu_ld/libraries/toolkit_choice.hpp"

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

// Returns the objects whose device code tells which toolkit the user builds with.
std::vector<const Object*> users_objects_with_device_code(const ResolvedInputs& resolved) {
  std::vector<const Object*> objects;
  for (const Taken& taken : resolved.resolution.taken) {
    const Object& object = *taken.object;
    // A device link that is on the line does not count, because an old one may be replaced.
    if (object.cuda.empty() || object.is_pure_device_link(resolved.inputs.symbols())) continue;
    const bool is_member_of_toolkit_library =
        object.origin.member && !resolved.inputs.sequence[taken.position].toolkit_library.empty();
    if (!is_member_of_toolkit_library) objects.push_back(&object);
  }
  return objects;
}

// Returns version 0.0 if none of the object's device code tells its version.
CudaVersion newest_version_in(const Object& object) {
  CudaVersion newest;
  for (const fatbin::Fatbin* code : object.cuda.fatbins()) {
    const auto version = reading(object.origin.name(), [&] { return device_code::toolkit_version(*code); });
    newest = std::max(newest, version.value_or(CudaVersion{}));
  }
  return newest;
}

// Returns one word for each object, such as "12.9 13.0 13.0 ". It is text so that it can be remembered.
std::string read_versions(const std::vector<const Object*>& objects) {
  std::string versions;
  for (const Object* object : objects) versions += newest_version_in(*object).name() + " ";
  return versions;
}

// The version lies inside compressed code. For many objects, it is much quicker to hash that code and recall
// the answer than to decompress it.
std::string read_or_recall_versions(const std::vector<const Object*>& objects, Answers& answers) {
  constexpr std::size_t least_worth_remembering = 16;
  if (objects.size() < least_worth_remembering) return read_versions(objects);
  Hasher hasher;
  for (const Object* object : objects) {
    hasher.field("object");
    for (const fatbin::Fatbin* code : object->cuda.fatbins()) hasher.field(code->bytes);
  }
  return answers.recall({"versions", hasher.digest()}, [&] { return read_versions(objects); });
}

std::vector<Build> builds_of_device_code(const ResolvedInputs& resolved,
                                         const std::vector<const Object*>& libraries_with_code) {
  std::vector<const Object*> objects = libraries_with_code;
  append(objects, users_objects_with_device_code(resolved));
  const Strings versions = split(read_or_recall_versions(objects, resolved.context.answers), " ");

  std::vector<Build> builds;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::optional<CudaVersion> version = CudaVersion::parse(versions.at(i));
    if (version && version->major != 0) builds.push_back({.object = objects[i], .version = *version});
  }
  return builds;
}

// Returns the C and C++ objects that have recorded the version of the toolkit's headers.
std::vector<Build> builds_with_headers(const Resolution& resolution) {
  std::vector<Build> builds;
  for (const Taken& taken : resolution.taken) {
    if (const auto& version = taken.object->headers_version)
      builds.push_back({.object = taken.object, .version = *version});
  }
  return builds;
}

// Returns the oldest toolkit version that suits all the objects, or nothing if none of them tells.
std::optional<CudaVersion> least_version_for(const std::vector<Build>& with_device_code,
                                             const std::vector<Build>& with_headers) {
  if (with_device_code.empty() && with_headers.empty()) return std::nullopt;
  CudaVersion least;
  for (const Build& build : with_device_code) least = std::max(least, build.version);
  // Headers suit any runtime of their major version.
  for (const Build& build : with_headers) least = std::max(least, CudaVersion{build.version.major, 0});
  return least;
}

// Returns the folders in which the linker looks for libraries, in its order.
Strings folders_of_link(const InputReader& reader) {
  Strings folders = reader.inputs().request().link.driver_folders;
  append(folders, reader.context().probes.library_folders());
  append(folders, reader.inputs().request().link.linker_folders);
  return folders;
}

// The result refers to `resolved`.
ToolkitRequest toolkit_request_for(const ResolvedInputs& resolved, std::optional<CudaVersion> least_version) {
  const Inputs& inputs = resolved.inputs;
  ToolkitRequest wanted{
      .folder = inputs.request().options.toolkit, .machine = inputs.machine_name(), .objects = least_version};
  // In a link for Windows, --gpu-toolkit may name a toolkit that has the libraries but that we cannot run.
  if (inputs.system->needs_second_toolkit && !has_nvcc(wanted.folder)) wanted.folder.clear();
  if (const auto& nvcc = inputs.request().underlying_nvcc) wanted.first_nvcc = nvcc->program;
  wanted.link_folders = [&resolved] { return folders_of_link(resolved.reader); };
  for (const Input& input : inputs.sequence) {
    if (!input.toolkit_library.empty() && is_file(input.name)) wanted.named_libraries.push_back(input.name);
  }
  return wanted;
}

}  // namespace

bool wants_toolkit(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Request& request = inputs.request();
  // A link from Linux for Windows gets its libraries elsewhere, and wants this toolkit only for its tools.
  if (inputs.system->needs_second_toolkit)
    return request.has_device_link() && first_with_modules(resolved.resolution) != nullptr;
  if (request.is_final()) return is_plainly_cuda(resolved) || !find_toolkit_needs(resolved).empty();

  // The output is an object, which gets no library that the line does not name.
  if (!request.has_device_link()) return false;
  if (first_with_modules(resolved.resolution) != nullptr) return true;
  return request.options.seal && lacks_toolkit_library(inputs);
}

ToolkitChoice choose_toolkit(const ResolvedInputs& resolved,
                             const std::vector<const Object*>& libraries_with_code) {
  const Request& request = resolved.inputs.request();
  std::vector<Build> builds = builds_of_device_code(resolved, libraries_with_code);
  const std::vector<Build> with_headers = builds_with_headers(resolved.resolution);
  const ToolkitRequest wanted = toolkit_request_for(resolved, least_version_for(builds, with_headers));
  append(builds, with_headers);

  std::optional<Toolkit> toolkit = resolved.context.probes.find_toolkit(wanted);
  if (toolkit && request.rules.seeks_runtime_in_line_folders) {
    const Strings& folders = request.link.driver_folders;
    toolkit->library_folders.insert(toolkit->library_folders.begin(), folders.begin(), folders.end());
  }
  return {.toolkit = std::move(toolkit), .builds = std::move(builds)};
}

const Toolkit& require_toolkit(const ToolkitChoice& choice, const Resolution& resolution) {
  if (choice.toolkit) return *choice.toolkit;
  const Object* object = first_with_cuda(resolution);
  throw no_toolkit_error(
      fmt::format("{} holds CUDA code", object != nullptr ? object->origin.name() : "the link"));
}

}  // namespace gpu_ld
