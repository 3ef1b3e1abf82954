// Builds the command of the host link: our objects, then the user's arguments in their order and spelling,
// then our libraries. The stub comes first, so that no old device link is taken from an archive in its place.
//
// Suppose that a kernel in caller.o calls a device function in twice.o, which is a member of libk.a. Then
//
//     gpu-ld main.o caller.o libk.a -o app
//
// becomes this line, where TMP is the workspace and LIB the toolkit's folder of libraries:
//
//     gcc TMP/stub.o TMP/image.o                  the device link
//         -Wl,-u,__fatbinwrap_..._twice_cu_...    takes twice.o, which no host code needs
//         main.o caller.o libk.a -o app           the user's arguments
//         ... LIB/libcudadevrt.a LIB/libcudart_static.a -lstdc++ ...
//
// The products that are objects get less:
//
//     gpu-ld -r caller.o libk.a -o r.o
//     gcc -Wl,-u,__fatbinwrap_..._twice_cu_... -r caller.o libk.a -o r.o
//
//     gpu-ld -dlink caller.o twice.o -o d.o
//     gcc TMP/stub.o TMP/image.o -r -nostdlib -o d.o TMP/references.o
//
// There is a function for each kind of plan. It reads the plan's device links, libraries, run paths,
// additions and seal, which must be complete.
#pragma once

#include "gpu_ld/plan/plan.hpp"

namespace gpu_ld {

// These two return the user's line with nothing added but what GHC omits (cli/ghc_omissions.hpp).
Command command_as_typed(const Context& context);
Job host_link_as_typed(const Context& context);

// This is for a line without CUDA code, in which objects take the place of the sources that we have compiled.
Job host_link_with_compiled_sources(const Link& link, const Plan& plan);

// These three make a program or a shared library. `sanitizer_options` sets AddressSanitizer's options.
// `msvc_object` holds the bytes of the object that stands in for MSVC's runtime, or is empty. `driver` is the
// HPC SDK's compiler.
Job host_link_for_linux(const Link& link, const Plan& plan,
                        const std::optional<elf::NewObject>& sanitizer_options);
Job host_link_for_windows(const Link& link, const Plan& plan, const std::string& msvc_object);
Job host_link_for_other_driver(const Link& link, const Plan& plan, const std::string& driver);

// This is for -r, whether the object is sealed or not.
Job host_link_for_object(const Link& link, const Plan& plan);

// This is for -dlink.
Job host_link_for_device_link_object(const Link& link, const Plan& plan);

}  // namespace gpu_ld
