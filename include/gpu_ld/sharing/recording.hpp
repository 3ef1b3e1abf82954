// Turns the decisions into what the later stages use: the modules for nvlink, and the record that the output
// stores and from which its stub is written. For the example in sharing.hpp that is:
//
//     modules           the module of libstats.so, and then that of libshapes.so
//     record.joined     libstats.so, with the id and the key of its module, and its hook
//     record.borrowed   libshapes.so, with the id and the key of its module
//     copies            the fatbin of the module of libshapes.so
#pragma once

#include <span>

#include "gpu_ld/sharing/decisions.hpp"
#include "gpu_ld/sharing/sharing.hpp"

namespace gpu_ld {

// Fills the fields of `result` that follow from `decisions`, which were made for `own` and `images`.
void record_decisions(SharingDecisions decisions, const OwnCode& own, std::span<const LibraryImage> images,
                      Sharing& result);

}  // namespace gpu_ld
