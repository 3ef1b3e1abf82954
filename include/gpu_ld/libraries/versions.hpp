// Judges whether the objects, the toolkit and the CUDA runtime of a link are of releases that go together.
// Major versions do not: CUDA 13 kept the name cudaMemAdvise and changed its parameters, so an object from 12
// would link and then pass the wrong ones. With the toolkit and the runtime of CUDA 13.0:
//
//     An object from                       Gets
//     13.5, with a module for nvlink       an error that is thrown, since nvlink would not take the module
//     13.5, with no module                 nothing
//     a later major version                a refusal
//     12.9, that calls cudaMemAdvise       a refusal
//     12.9                                 a warning
#pragma once

#include "gpu_ld/libraries/toolkit_choice.hpp"

namespace gpu_ld {

// The version of the cudart that is linked.
struct RuntimeVersion {
  unsigned major = 0;
  std::string named_file = {};  // This file holds the runtime. It is empty if the version is only assumed.
  bool is_sealed = false;       // Whether that file is a sealed object.
};

// `runtime` is the object, member or shared library that defines the runtime's functions. This returns
// nothing if its version cannot be told.
std::optional<unsigned> major_version_of_runtime(const Inputs& inputs, const Object& runtime,
                                                 const std::optional<Toolkit>& toolkit);

// Returns the refusals and warnings of the table above. If the link `runs_nvlink`, it throws for a toolkit
// that is older than 12.0 or than a module.
std::vector<Message> check_versions(const Inputs& inputs, const ToolkitChoice& choice,
                                    const std::optional<RuntimeVersion>& runtime, bool runs_nvlink);

}  // namespace gpu_ld
