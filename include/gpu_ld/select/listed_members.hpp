// Finds the members that a stub other than ours would pull into the link.
//
// A device link's stub refers to every module on its list, and so pulls those members out of their archives
// whether the program calls them or not. Let dlink.o come from `nvcc -dlink libk.a`. Then
// `gcc main.o dlink.o libk.a` links libk.a(test.o), even if main.o calls nothing in it.
//
// Builds count on that: such a member may be a test that registers itself in a constructor, or a part of a
// shared library's interface. So a link gets the members that it would get without gpu-ld: those that a
// device link on the line lists, and under gpu-nvcc every member with a module.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

// Whether nvcc would make a device link for this request, which would list every member with a module.
bool takes_every_module(const Request& request);

struct DeviceLinkOnLine {
  const Object* object = nullptr;
  std::size_t position = 0;  // This is the index of the object, or of its archive, in `Inputs::sequence`.
};

// Returns the objects from a `-dlink` step that the linker takes, or would take from an archive to register a
// module.
std::vector<DeviceLinkOnLine> find_device_links(const ResolvedInputs& resolved);

// Maps the wrapper of each module that those device links list to the first one that lists it.
std::map<SymbolId, DeviceLinkOnLine> find_listed_wrappers(const ResolvedInputs& resolved);

struct ListedMember {
  const Object* member = nullptr;
  std::size_t position = 0;  // This is the index of the member's archive in `Inputs::sequence`.
  SymbolId wrapper = 0;
  DeviceLinkOnLine listed_by;  // Its object is null if only nvcc's own device link would list the member.
};

// Returns the listed members that are still to be taken. One that defines a name which the link has already
// is left out, since no linker would accept the two.
std::vector<ListedMember> find_listed_members(const ResolvedInputs& resolved);

}  // namespace gpu_ld
