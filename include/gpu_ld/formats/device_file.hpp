// Device code in a file of its own: a .fatbin, a .cubin, a .ptx or an .ltoir. It has no host code to register
// it, so we put it in an object that does. From there on it is a module like any other.
#pragma once

#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld::device_file {

// Whether a file is one of these four. Its first bytes tell, except that PTX is only text and is known by its
// name.
bool is_one(std::string_view name, Bytes bytes);

// Returns the file's code as a fatbin.
std::string as_fatbin(Bytes bytes);

// Writes the module for a host processor. Its id follows from the code.
void write_module(const std::string& path, std::uint16_t machine, Bytes fatbin);

}  // namespace gpu_ld::device_file
