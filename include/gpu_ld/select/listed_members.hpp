// A device link's stub refers to every module on its list, and so pulls those members out of their archives
// whether the program calls them or not. Builds count on that: such a member may be a test that registers
// itself in a constructor, or a part of a shared library's interface. So a link gets the members that it
// would get without gpu-ld: those that a device link on the line lists, and under gpu-nvcc every member with
// a module.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

bool takes_every_module(const Request& request);

struct DeviceLinkOnLine {
  const Object* object = nullptr;
  std::size_t position = 0;  // In `Inputs::sequence`, of the object or of its archive.
};

// The objects from a `-dlink` step that the linker takes, or would take from an archive for a module.
std::vector<DeviceLinkOnLine> find_device_links(const ResolvedInputs& resolved);

// The wrapper of each module that one of those lists, with the first that does.
std::map<SymbolId, DeviceLinkOnLine> find_listed_wrappers(const ResolvedInputs& resolved);

struct ListedMember {
  const Object* member = nullptr;
  std::size_t position = 0;  // Of its archive.
  SymbolId wrapper = 0;
  DeviceLinkOnLine listed_by;  // Its object is null if only nvcc's own device link would list the member.
};

// The members that are still to be taken. One that defines a name which the link has already is left out,
// since no linker would accept the two.
std::vector<ListedMember> find_listed_members(const ResolvedInputs& resolved);

}  // namespace gpu_ld
