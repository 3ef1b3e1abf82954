// The checks by which existing_links.cpp judges one device link from the line. Each returns the first reason
// that it finds for making the link again. objections_to_fit.cpp asks whether the link suits the modules and
// targets around it, and objections_to_age.cpp whether its image has the code that those modules have now.
#pragma once

#include <optional>
#include <set>

#include "gpu_ld/libraries/toolkit_choice.hpp"
#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

struct Objection {
  std::string reason;
  bool was_wrong = true;  // See `ExistingLink::was_wrong`.
};

// A device link from the line, with the selected modules sorted by whether its stub lists them.
struct JudgedLink {
  const InputReader& reader;
  const Selection& selection;
  const ToolkitChoice& choice;
  const Object& object;
  Modules inside = {};   // The stub lists these.
  Modules outside = {};  // The stub does not list these.

  const Inputs& inputs() const { return reader.inputs(); }

  // Returns the machine code in the link's images.
  std::vector<const fatbin::Entry*> cubins() const;
  // Returns the device symbols that the modules inside define.
  std::set<std::string_view> definitions() const;
  // Whether cudadevrt belongs in this link's image, and so can be in no other.
  bool claims_device_runtime() const;
  // Whether we can keep the object out of the host link, which we cannot if a linker script names it.
  bool can_be_left_out() const;
};

// Returns an objection if device code inside the link and device code outside it need each other.
std::optional<Objection> objection_to_calls(const JudgedLink& link);

// Returns an objection if the image is for a target that a module cannot serve, or lacks one of those
// `requested`.
std::optional<Objection> objection_to_targets(const JudgedLink& link, const Architectures& requested);

// Returns an objection if the stub lists a module that the output will not have, since it would then register
// nothing.
std::optional<Objection> objection_to_list(const JudgedLink& link);

// Returns an objection if the image is stale, or if it may be and is safe to make again. `targets` are those
// of the image.
std::optional<Objection> objection_to_age(const JudgedLink& link, const Architectures& targets);

// Returns the digest that `gpu-ld -dlink` records. It does not depend on the order of the modules.
std::string digest_of_modules(Modules modules);

}  // namespace gpu_ld
