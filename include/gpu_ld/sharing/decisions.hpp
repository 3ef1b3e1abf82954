// Decides which images of the shared libraries the output joins, and which further modules it needs.
//
// An image is joined for one of these reasons:
//
// - The output's kernels or variables reach a variable in it. Code that has been joined counts as the
//   output's own here, so one join can lead to another.
// - They reach any of its code, and it has had no device link.
// - A device link on the line lists one of its modules.
// - It is tied to an image that is joined, or it would not be registered properly without a join (ties.hpp).
//
// The first and the last reason refuse the link if the join is impossible (obstacles.hpp). The other two then
// merely do not apply.
//
// Every other module that nvlink will ask for is borrowed. Take `gpu-ld main.o -la -lb -lh`:
//
//     main.o    the kernel `run` calls f
//     liba.so   f uses the variable x, and the kernel `step` calls g and h
//     libb.so   g uses the variable y
//     libh.so   h uses nothing
//
// The first walk starts at `run` and reaches x, so liba.so is joined. That makes `step` a kernel of the
// output's image, so a second walk starts there. It reaches y, so libb.so is joined too, and it reaches h,
// whose module is borrowed. A third walk, from what libb.so defines, finds nothing new.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "gpu_ld/sharing/own_code.hpp"
#include "gpu_ld/sharing/ties.hpp"

namespace gpu_ld {

struct SharingDecisions {
  // These are the images to join, each with the reason in words.
  std::map<const ImageModules*, std::string> joined;
  // The device link needs these modules of libraries. Those that no join brings in are to be borrowed. A
  // module may be listed more than once, and then its first entry gives the reason.
  std::vector<ReachedCode> needed_modules;
  // These are the libraries' constant tables that were reached, as `cuda::table_name` spells them.
  device_code::Names tables;

  // These three become the fields of `Sharing` with the same names.
  std::set<std::size_t> kept;
  std::vector<Message> refusals;
  std::vector<NeededSymbol> unresolved;
};

// `images` are those of all the `libraries`, in the same order. A library that has to be kept is marked as
// loaded in `libraries`. `plan_sharing` explains `may_be_dropped`.
SharingDecisions decide_sharing(const ResolvedInputs& resolved, const OwnCode& own,
                                std::span<const LibraryImage> images, SharedLibraries& libraries,
                                const std::function<bool(const std::string& kernel)>& may_be_dropped);

// Returns the one of `images` that holds a library's module. A borrowed copy is in no image, so the result is
// then the first image of the library that holds the copy.
const LibraryImage& image_holding(const LocatedModule& where, std::span<const LibraryImage> images);

}  // namespace gpu_ld
