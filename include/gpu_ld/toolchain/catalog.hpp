// What we know of NVIDIA's libraries: whose symbols look like what, and what changed between releases.
// A prefix only makes a library worth opening; whether it defines a symbol is read from the file.
//
// To have one more library added to links, found without -L and named in causes, give it a row in `families`.
#pragma once

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// A product of NVIDIA's, such as cuBLAS, and the libraries that it consists of.
struct Family {
  enum class Source {
    toolkit,
    runtime,   // This is cudart, which every CUDA link gets.
    separate,  // It comes with the driver or in a package of its own, and so may be in a system folder.
    retired,   // No toolkit has it any more, and `package` says what to do instead.
  };

  std::string_view title;  // What messages call it.
  // Its symbols are this prefix followed by a capital letter. It is empty if we do not look for them.
  std::string_view prefix;
  std::string_view libraries;  // Each NAME of libNAME.so and libNAME_static.a, separated by spaces.
  Source source;
  std::string_view package;              // What to install in order to get it.
  std::string_view static_package = {};  // conda's package of the static form, which the wheels leave out.
  std::string_view on_windows = {};      // The NAME of NAME.lib, if it differs from that on Linux.

  Strings names() const { return split(libraries, " "); }
  bool is_runtime() const { return source == Source::runtime; }
  // What a message tells the user to install.
  std::string how_to_get(bool is_static) const;
};

// Each returns null if no family has such a symbol, or a library of this NAME.
const Family* family_of_symbol(std::string_view symbol);
const Family* family_of_library(std::string_view name);

// The NAME of a toolkit library, from its file name or its -l option: "cublas" for libcublas_static.a.
// Returns nothing for other libraries.
std::optional<std::string> toolkit_library_name(std::string_view file_name);

// Whether the library comes with the driver or in a package of its own, and so may be in a system folder.
bool ships_apart_from_toolkit(std::string_view name);

// The NAMEs of the libraries that the static form of a toolkit library may itself need.
Strings static_support_libraries();

// Whether text or bitcode holds something that may be the name of a toolkit function. With
// `at_start_of_word`, the name does not count at the end of a longer identifier, such as my_cuInit.
bool mentions_toolkit(std::string_view text, bool at_start_of_word);

// Whether the shared form of its library has the function, but only to return "not implemented".
bool works_only_when_static(std::string_view symbol);

// Whether the name belongs to the runtime of NVIDIA's HPC SDK.
bool is_hpc_sdk_symbol(std::string_view symbol);

// A runtime function that CUDA 13 no longer has.
struct Removal {
  std::string replacement;  // What to use instead.
  bool is_in_12 = true;     // Whether CUDA 12 still has the function.
  bool is_renamed = false;  // Whether `replacement` is the same function under another name.
};

std::optional<Removal> removal_of(std::string_view symbol);

// Whether CUDA 13 kept this runtime function's name but changed its parameters.
bool changed_parameters_in_13(std::string_view symbol);

}  // namespace gpu_ld
