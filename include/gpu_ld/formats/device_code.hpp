// What is inside a fatbin's entries. A cubin is an ELF file and PTX is text; LTO code is opaque.
// All of these decompress what they read.
#pragma once

#include <map>
#include <set>

#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/formats/fatbin.hpp"

namespace gpu_ld::device_code {

using Names = std::set<std::string, std::less<>>;

struct Symbols {
  Names defined;    // For other modules to use.
  Names undefined;  // Less what the driver provides, such as printf.
  Names kernels;    // Static ones too.
};

// Its cubins, and its PTX for the architectures that have none.
std::vector<const fatbin::Entry*> telling_entries(const fatbin::Fatbin& fatbin);

// Of a symbol in a cubin.
bool is_kernel(const elf::Symbol& symbol);
bool is_in_shared_memory(const elf::Symbol& symbol);

bool is_provided_by_driver(std::string_view name);

// In the PTX ".visible .func (.param .b32 result) name(", the first word that is neither a directive, a
// number nor in parentheses.
std::string_view declared_name(std::string_view declaration);

Symbols symbols_of(const fatbin::Entry& entry);

// Of all its architectures together, since `#if __CUDA_ARCH__` can make them differ.
Symbols symbols_of(const fatbin::Fatbin& fatbin);

// Whether it has only LTO code, whose symbols we cannot see.
bool is_opaque(const fatbin::Fatbin& fatbin);

// Whether cudadevrt, the runtime for kernels that launch kernels, is where `symbol` would come from.
bool is_device_runtime_symbol(std::string_view symbol);

// The toolkit that compiled it. For LTO code it is the oldest that could have.
std::optional<CudaVersion> toolkit_version(const fatbin::Fatbin& fatbin);

Architecture architecture_of(const elf::File& cubin);

// The number of the `compute_` architecture that the entry was compiled from.
unsigned virtual_architecture(const fatbin::Entry& entry);

// The options that ptxas ran with, if the cubin came straight from it and records them, as that of an LTO
// link does from CUDA 13 on.
Strings options_of_ptxas(const fatbin::Entry& cubin);

// A module's static kernel is called `__nv_static_26__<module id of 26 characters>_<name>`.
std::string_view without_static_prefix(std::string_view kernel);

// A kernel's name as the programmer wrote it.
std::string readable_name(std::string_view kernel);

}  // namespace gpu_ld::device_code
