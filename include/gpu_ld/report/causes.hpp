// Why a link failed, and what to do about it. The tool's messages say which symbols are at fault; the cause
// comes from the symbols that we read. To "undefined reference to `run'" we add that kernels.o defines run()
// without extern "C". None of this runs unless a link has failed.
//
// host_failure.hpp and device_refusals.hpp tell which file has which kind of cause.
#pragma once

#include "gpu_ld/plan/link.hpp"
#include "gpu_ld/run/run.hpp"

namespace gpu_ld {

std::vector<Message> causes_on_device(const Link& link, std::string_view messages);
std::vector<Message> causes_on_host(const Link& link, std::string_view messages);
std::vector<Message> causes_in_processors(const ResolvedInputs& resolved);

// For an error in planning: a file for another processor sends us looking for the wrong toolkit.
void report_other_processors(const Context& context, const CompiledSources& compiled);

// Says what the tool did not: that it was killed, or that it failed without a word.
void report_failure(const Outcome& outcome);

// The same for a compile, with a note if nvcc's host compiler is one that the toolkit does not accept.
void report_failure(const Outcome& outcome, const CompilePlan& compiles);

// The same for a link, with the causes.
void report_failure(const Outcome& outcome, const Link& link, const CompiledSources& compiled);

}  // namespace gpu_ld
