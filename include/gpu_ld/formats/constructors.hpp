// A kernel can be launched only once its image is registered, which happens when the *last* module's
// constructor has run. Constructors run in link order, so in `main.o k.o`, a global initialiser of main.o
// that launches a kernel of k.o fails with error 400.
//
// The order is only a table of pointers, `.init_array`, and rearranging that in the linked file works for
// every linker. We move the registrations to its front and leave all else in order, so we must be sure which
// entries those are. Symbols tell, where there are any. In a stripped file we look for the very instructions
// that the objects had.
#pragma once

#include <functional>

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld {

// The instructions of a function, less the bytes that a linker fills in or may rewrite.
struct CodePattern {
  std::string bytes;  // Zero where they are not fixed.
  std::vector<bool> is_fixed;

  bool matches(Bytes code) const;
  bool operator<(const CodePattern& other) const;
};

// The constructors of an object that register its `fatbins` and do nothing else.
std::vector<CodePattern> registrations_in(const elf::File& object, std::size_t fatbins);

// What makes the registration in a linked file run before its other constructors. None if it does already.
// `registrations_of_inputs` is called only if a constructor has no name.
std::vector<Patch> put_registration_first(
    const elf::File& linked, const std::function<std::vector<CodePattern>()>& registrations_of_inputs);

}  // namespace gpu_ld
