// Device code in a file of its own (see device_file.hpp) has no host code to register it, so we put it in an
// object that does. From there on it is a module like any other.
#pragma once

#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld::device_file {

// `compiled_constructor` is the object of embedded/device_file_constructor.c for the machine that the module
// is for. The module's id follows from its code.
void write_module(const std::string& path, Bytes compiled_constructor, Bytes fatbin);

}  // namespace gpu_ld::device_file
