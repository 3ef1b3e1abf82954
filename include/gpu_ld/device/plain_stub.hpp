// For a toolkit or a processor that our stub does not know, we fall back on plain `nvcc -dlink`, which
// compiles the toolkit's own crt/link.stub. That is called the *plain* stub.
#pragma once

#include "gpu_ld/support/files.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// Returns an empty string if our stub fits. NVIDIA does not document registration, but the toolkit's
// link.stub shows whether it has changed: that file must use exactly the `__cuda` names that we know.
std::string why_stub_does_not_fit(const Toolkit& toolkit, std::uint16_t machine);

// Returns a copy of the plain stub's object that refers to its modules as our stub does: by hidden symbols,
// which are weak for all but cudadevrt. `add_own_slot` in stub.cpp gives the reasons.
std::string adapt_plain_stub(Bytes stub_object);

}  // namespace gpu_ld
