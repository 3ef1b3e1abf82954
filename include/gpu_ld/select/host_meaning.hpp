// What we do for the device's sake must not change what a host symbol means.
//
// A member that only device code needs brings host code too. In `main.o caller.o libgpu.a libcpu.a`, let
// caller.o's kernel need twice() from libgpu.a(twice.o), and main.o call the twice() of libcpu.a. nvcc gives
// the __device__ function a host symbol whose body is exit(1), and once that member is in the link, main.o
// calls that. So we compare with the resolution from before any such member, and link a copy in which the
// definitions that would take another's place have private names.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

// The names that no other object in a link may define too.
std::vector<SymbolId> strong_definitions_of(const Inputs& inputs, const Object& member);

// Whether a member with those definitions, at `position`, would make the linker report a duplicate.
bool clashes_with_link(const Resolution& resolution, std::span<const SymbolId> strong_definitions,
                       std::size_t position);

// The definitions by which `member`, at `position`, would change a binding of `before`, which lacks it.
std::vector<SymbolId> rebound_by(const InputReader& reader, const Resolution& before, const Object& member,
                                 std::size_t position);

}  // namespace gpu_ld
