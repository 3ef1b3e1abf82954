#include "gpu_ld/check/gpus.hpp"

namespace gpu_ld {
namespace {

// A GPU runs the code for its own number whatever the suffix. So does the target with the suffix `a`: sm_90a
// is served by code for sm_90a and by all code that serves sm_90.
bool fits_gpu(const fatbin::Entry& entry, Architecture gpu) { return entry.serves({gpu.number, 'a'}); }

bool has_entry_for_gpu(const fatbin::Fatbin& code, fatbin::Kind kind, Architecture gpu) {
  return std::ranges::any_of(
      code.entries, [&](const fatbin::Entry& entry) { return entry.kind == kind && fits_gpu(entry, gpu); });
}

Runs how_fatbin_runs(const fatbin::Fatbin& code, Architecture gpu, bool awaits_link) {
  if (has_entry_for_gpu(code, fatbin::Kind::cubin, gpu)) return Runs::as_it_is;
  if (awaits_link && has_entry_for_gpu(code, fatbin::Kind::lto, gpu)) return Runs::as_it_is;
  if (has_entry_for_gpu(code, fatbin::Kind::ptx, gpu)) return Runs::from_ptx;
  return Runs::never;
}

}  // namespace

bool runs_on(const fatbin::Fatbin& code, Architecture gpu) {
  return std::ranges::any_of(code.entries, [&](const fatbin::Entry& entry) {
    return entry.kind != fatbin::Kind::lto && fits_gpu(entry, gpu);
  });
}

Runs how_it_runs(const cuda::Content& cuda, Architecture gpu, bool awaits_link) {
  Runs worst = Runs::as_it_is;

  const bool all_images_fit = std::ranges::all_of(cuda.images, [&](const fatbin::Fatbin& image) {
    return has_entry_for_gpu(image, fatbin::Kind::cubin, gpu);
  });
  if (!all_images_fit) {
    // The driver falls back on the modules from which the images were made.
    if (cuda.closed_modules.empty()) return Runs::never;
    worst = Runs::once_relinked;
    for (const cuda::Module& module : cuda.closed_modules)
      worst = std::max(worst, how_fatbin_runs(module.code, gpu, awaits_link));
  }

  for (const fatbin::Fatbin& code : cuda.whole_programs)
    worst = std::max(worst, how_fatbin_runs(code, gpu, awaits_link));
  for (const cuda::Module& module : cuda.modules)
    worst = std::max(worst, how_fatbin_runs(module.code, gpu, awaits_link));
  return worst;
}

}  // namespace gpu_ld
