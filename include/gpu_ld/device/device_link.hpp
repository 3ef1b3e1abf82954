// The device link. Plain `nvcc -dlink` turns the image into assembler text and compiles it with the stub,
// which is nine tenths of a large link. We ask nvcc for the image alone and write it into an object as it is,
// beside a stub of our own.
#pragma once

#include "gpu_ld/device/existing_links.hpp"
#include "gpu_ld/device/link_options.hpp"
#include "gpu_ld/device/stub.hpp"
#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

struct DeviceLink {
  std::string folder;
  Architectures targets;
  Job job;                    // It has a step for each target.
  std::vector<Step> packing;  // As in `Nvlink`.
  // What runs if LTO fails, as it may for a mix of flags, and the modules have machine code too.
  std::vector<Step> steps_without_lto;
  std::string why_plain;  // If set, the one step is plain `nvcc -dlink`, which makes the stub's object too.

  Strings images;        // What each nvlink writes: its image,
  Strings module_lists;  // and the modules that it took.
  Strings linked_ids;
  Stub stub;
  std::string image_object;
  Bytes given_image;  // Set if the image is already linked. There are then no steps.

  // The digest of all that can change the result, and of no path or time stamp.
  std::string key;
  std::string tools;         // The part of it that stands for the toolkit.
  std::string why_uncached;  // If there is no key.
};

// Its files go in `folder`. `prunes` is as in `NvlinkRequest`.
DeviceLink plan_device_link(const InputReader& reader, const Toolkit& toolkit, const Modules& modules,
                            const Architectures& targets, const LinkOptions& options, bool prunes,
                            const std::string& folder);

// Puts the image of a device link that is already done behind a stub of ours. It runs no tool.
DeviceLink plan_new_stub(const ExistingLink& existing, const std::string& folder);

// The link's `key`, for these objects in place of those that nvlink is to get.
std::string key_of(const DeviceLink& link, std::span<const std::pair<std::string, elf::NewObject>> objects);

// The same for the image of one target, for which code that only others can use does not count.
std::string key_of_target(const DeviceLink& link, std::size_t target);

}  // namespace gpu_ld
