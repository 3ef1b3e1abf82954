// What we do for the device's sake must not change what a host symbol means.
//
// A member that only device code needs brings host code too. In `main.o caller.o libgpu.a libcpu.a`, let
// caller.o's kernel need twice() from libgpu.a(twice.o), and main.o call the twice() of libcpu.a. nvcc gives
// the __device__ function a host symbol whose body is exit(1). Once that member is in the link, main.o calls
// this body, and libcpu.a is never searched. We say that the definition *rebinds* twice().
//
// So we compare with the resolution from before any such member, and link a copy of twice.o in which the
// definitions that would rebind a symbol have private names. If we cannot edit the member, the link is
// refused.
//
// There are two exceptions. A weak reference that was null does get the member's definition if another member
// needs that symbol, as under nvcc. And the member's kernels and device variables do replace those of a
// shared library, since our device code uses the member's. Members are not compared with each other: if two
// define one host symbol, the linker treats them as it would any two objects.
//
// In this file, `position` is the index of a member's archive in `Inputs::sequence`.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

// Returns the symbols of `member` that no other object in a link may define too.
std::vector<SymbolId> strong_definitions_of(const Inputs& inputs, const Object& member);

// Whether a member with those definitions would make the linker report a duplicate.
bool clashes_with_link(const Resolution& resolution, std::span<const SymbolId> strong_definitions,
                       std::size_t position);

// Returns the definitions by which `member` would rebind a symbol. `before` is the link without that member.
std::vector<SymbolId> rebinding_definitions_of(const InputReader& reader, const Resolution& before,
                                               const Object& member, std::size_t position);

}  // namespace gpu_ld
