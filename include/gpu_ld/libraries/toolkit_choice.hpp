// Which toolkit a link gets. Each object's device code says which release built it, and the runtime must be
// of the same major version: CUDA 13 kept the name cudaMemAdvise and changed its parameters, so an object
// from 12 would link and then pass the wrong ones.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

// An object with the toolkit that built it, or whose headers it was compiled with.
struct Build {
  const Object* object = nullptr;
  CudaVersion version;
};

struct ToolkitChoice {
  std::optional<Toolkit> toolkit;
  std::vector<Build> builds;
};

// Of the cudart that is linked.
struct RuntimeVersion {
  unsigned major = 0;
  std::string named_file = {};
  bool is_sealed = false;  // In that file.
};

// Of the object, member or shared library that defines the runtime's functions. Nothing if it does not tell.
std::optional<unsigned> major_version_of_runtime(const Inputs& inputs, const Object& runtime,
                                                 const std::optional<Toolkit>& toolkit);

// Whether the link has any use for one. A link without CUDA must not pay for the search.
bool wants_toolkit(const ResolvedInputs& resolved);

// `lenders` are the shared libraries whose device code the link takes.
ToolkitChoice choose_toolkit(const ResolvedInputs& resolved, const std::vector<const Object*>& lenders = {});

// Having none is an error that names the object which needs one.
const Toolkit& require_toolkit(const ToolkitChoice& choice, const Resolution& resolution);

// Objects and toolkit of different releases. Throws where nvlink could not link them.
std::vector<Message> check_versions(const Inputs& inputs, const ToolkitChoice& choice,
                                    const std::optional<RuntimeVersion>& runtime, bool runs_nvlink);

}  // namespace gpu_ld
