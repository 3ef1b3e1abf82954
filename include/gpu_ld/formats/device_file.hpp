// Device code in a file of its own: a .fatbin, a .cubin, a .ptx or an .ltoir. device_file_module.hpp
// makes a module of it.
#pragma once

#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld::device_file {

// Whether a file is one of these four. Its first bytes tell, except that PTX is only text and is known by its
// name.
bool is_device_file(std::string_view name, Bytes bytes);

// Returns the file's code as a fatbin.
std::string as_fatbin(Bytes bytes);

}  // namespace gpu_ld::device_file
