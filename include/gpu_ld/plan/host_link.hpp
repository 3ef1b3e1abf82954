// The host compiler's command: our objects, then the user's arguments in their order and spelling, then our
// libraries. The stub comes first, so that no old device link is taken from an archive in its place.
//
// There is a function for each kind of plan. It reads the plan's device links, libraries, run paths,
// additions and seal, which must be complete.
#pragma once

#include "gpu_ld/plan/plan.hpp"

namespace gpu_ld {

// These two are the user's line with nothing added but what GHC omits.
Command command_as_typed(const Context& context);
Job host_link_as_typed(const Context& context);

// This is for a line without CUDA code, in which objects take the place of the sources that we have compiled.
Job host_link_with_compiled_sources(const Link& link, const Plan& plan);

// These three make a program or a shared library. `msvc_object` holds the bytes of an object, or is empty.
Job host_link_for_linux(const Link& link, const Plan& plan,
                        const std::optional<elf::NewObject>& sanitizer_options);
Job host_link_for_windows(const Link& link, const Plan& plan, const std::string& msvc_object);
Job host_link_for_other_driver(const Link& link, const Plan& plan, const std::string& driver);

// This is for -r, whether the object is sealed or not.
Job host_link_for_object(const Link& link, const Plan& plan);

Job host_link_for_device_link_object(const Link& link, const Plan& plan);

}  // namespace gpu_ld
