// For each device variable at namespace scope, nvcc puts a *shadow* in the host's memory, whose address names
// it to the runtime. The shadow has the variable's type, so it tells what device code does not: whether that
// is `const`. Constant data is called a *table* here. Unlike a variable, it can be copied to another image.
#pragma once

#include "gpu_ld/formats/device_code.hpp"

namespace gpu_ld::cuda {

// Takes the name of a datum in device code, and returns a spelling that it shares with its shadow. The two
// are mangled differently if the datum is static, so `static const int primes[]` is spelled "static primes".
std::string table_name(std::string_view datum);

// Returns the tables of these objects, or of one linked file, as `table_name` spells them. For a linked file
// the result may also hold constants that are only the host's. A name that is writable in any of the files is
// left out. A stripped file shows only the tables that it exports.
device_code::Names tables_in(std::span<const elf::File> files);

}  // namespace gpu_ld::cuda
