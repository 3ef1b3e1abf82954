// Checks that no two kernels share a host address.
//
// nvcc gives each kernel a host function of the same name, and the runtime knows the kernel by that
// function's address. Those functions all look alike, so a linker that folds identical code (--icf=all) may
// give two of them one address. A launch of either kernel then runs the same one.
//
// Many other functions share an address too, so the check narrows them down, with the cheapest test first:
//
//     Functions at one address   Result
//     Grid::Grid, Grid::Grid     These are two forms of one constructor, and are passed over.
//     copy, copy_alias           Their names are not among the file's strings, so they are not registered.
//     add, subtract              The device code has kernels of both names, which is an error.
#pragma once

#include <set>

#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

// Returns those of a linked file's host `symbols` that stand for kernels. If any of them may be a kernel, it
// has to decompress the file's device code.
std::set<std::string_view> kernels_among(const elf::File& linked, std::span<const std::string_view> symbols);

// Returns one error for the lowest address that several kernels of `linked` share, or nothing.
std::vector<Message> check_addresses(const std::string& path, const elf::File& linked);

}  // namespace gpu_ld
