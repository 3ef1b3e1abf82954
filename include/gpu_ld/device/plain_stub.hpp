// For a toolkit or a processor that our stub does not know, we fall back on plain `nvcc -dlink`, which
// compiles the toolkit's own crt/link.stub.
#pragma once

#include "gpu_ld/support/files.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// Registration is not documented, but the toolkit's link.stub shows whether it has changed. The result is
// empty if our stub fits.
std::string why_stub_does_not_fit(const Toolkit& toolkit, std::uint16_t machine);

// Returns plain nvcc's stub, changed to refer to its modules as ours does.
std::string adapt_plain_stub(Bytes stub_object);

}  // namespace gpu_ld
