// gcc's flags reach only nvcc's host compiler. But one that changes arithmetic, the layout of types or the
// limits of the language is meant for the whole source: with -funsigned-char on one side alone, the two sides
// of a launch would disagree about their types. So each of those either gets nvcc's option for the same, or
// is refused by name.
//
// A flag that only allows something, as -ffast-math does, needs neither: device code that does not take the
// liberty still obeys it. Nor does one that makes gcc accept more, as -fpermissive does, since nvcc says what
// it rejects.
#pragma once

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/support/error.hpp"

namespace gpu_ld {

struct DeviceMeaning {
  Strings for_nvcc;               // These options make device code obey gcc's flags.
  std::vector<Message> refusals;  // There is one for each flag that device code cannot obey.
};

DeviceMeaning meaning_for_device(const Request& request, const std::string& source);

// The message for a flag of gcc's that nvcc cannot obey.
Message refusal_of_flag(const std::string& flag, const std::string& source);

}  // namespace gpu_ld
