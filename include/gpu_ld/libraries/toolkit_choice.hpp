// Chooses the toolkit of a link. Each object's device code says which release built it, and the search in
// toolchain/toolkit_search.hpp prefers a toolkit that fits the newest of those. versions.hpp says why that
// matters, and judges the toolkit that was found.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

// An object, with the version of the toolkit that built it or whose headers it was compiled with.
struct Build {
  const Object* object = nullptr;
  CudaVersion version;
};

struct ToolkitChoice {
  std::optional<Toolkit> toolkit;  // It is not set if none was found, or if the link wants none.
  std::vector<Build> builds;       // These are the user's objects whose version is known.
};

// Whether the link has any use for a toolkit. A link without CUDA must not pay for the search.
bool wants_toolkit(const ResolvedInputs& resolved);

// `libraries_with_code` are the shared libraries whose device code the link takes. Their versions count like
// those of the objects.
ToolkitChoice choose_toolkit(const ResolvedInputs& resolved,
                             const std::vector<const Object*>& libraries_with_code = {});

// Returns the chosen toolkit. If there is none, it throws an error that names the object which needs one.
const Toolkit& require_toolkit(const ToolkitChoice& choice, const Resolution& resolution);

}  // namespace gpu_ld
