// The host compiler's command: our objects, then the user's arguments in their order and spelling, then our
// libraries. The stub comes first, so that no old device link is taken from an archive in its place.
#pragma once

#include "gpu_ld/device/device_plan.hpp"
#include "gpu_ld/device/seal.hpp"
#include "gpu_ld/libraries/run_paths.hpp"
#include "gpu_ld/plan/other_compilers.hpp"

namespace gpu_ld {

enum class LinkKind {
  host_alone,    // Nothing is left to do or to explain after the host compiler, so it takes our place.
  host_watched,  // The same line, but we wait for it, since CUDA may yet get in or be at fault.
  final,         // A program or a shared library with CUDA.
  partial,       // -r, which leaves the device link to a later link.
  sealed,        // -r --gpu-seal
  device_only,   // -dlink
  windows,       // Any output with CUDA for Windows, where files share no device code.
  handover,      // The HPC SDK's own driver links.
  recompiled,    // It has no CUDA code, but a source went to nvcc.
};

constexpr bool is_as_typed(LinkKind kind) {
  return kind == LinkKind::host_alone || kind == LinkKind::host_watched;
}

// What the host link must take from the rest of the plan.
struct HostNeeds {
  LinkKind kind;
  const DevicePlan& device;
  const std::vector<Library>& libraries;
  const std::vector<Addition>& additions;
  const RunPaths& run_paths;
  const std::string& output;
  const std::optional<Seal>& seal;
  std::string driver = {};  // For a handover.
  std::optional<elf::NewObject> sanitizer_options = {};
  std::string msvc_parts = {};  // The bytes of an object.
};

Job plan_host_link(const Link& link, const HostNeeds& needs);

// What even a link without CUDA gets.
std::vector<Addition> additions_for_ghc(const Request& request);
Command command_as_typed(const Context& context);

}  // namespace gpu_ld
