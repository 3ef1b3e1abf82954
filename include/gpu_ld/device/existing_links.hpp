// Builds written for nvcc bring objects from their own `-dlink` step, loose or inside archives. Such an
// object may be older than its modules, and nvcc's does not tell: a module keeps its id when its source is
// edited.
//
//     One of ours         has a digest of its modules. It is used if that fits, and else made again with the
//                         options that it records.
//     One of nvcc's       is made again if that means only machine code, which is quick and has no option
//     that for machine code    matters but compression. One of nvcc's       was compiled with options that we
//     cannot know, such as a limit on registers without for LTO or PTX      which a kernel does not launch.
//     So it is used unless it is shown to be stale.
//
// Any of them is made again if it does not fit the link, as when a module outside calls into it.
#pragma once

#include "gpu_ld/libraries/toolkit_choice.hpp"
#include "gpu_ld/select/selection.hpp"

namespace gpu_ld {

struct ExistingLink {
  enum class Fate {
    used,
    given_our_stub,  // Its image is used, behind a stub by which other files can join the library.
    made_again,
  };
  const Object* object = nullptr;
  std::size_t position = 0;  // In `Inputs::sequence`.
  Fate fate = Fate::used;
  std::string reason = {};  // Why it is not simply used.
  bool was_wrong = false;  // The build would have given a wrong program without us, which is worth a warning.
  // Set if its modules are complete in themselves. They then stay apart from the others, as the build meant:
  // together they might have no target in common, or too much constant memory.
  Modules modules = {};
  Architectures targets = {};

  bool is_kept() const { return fate == Fate::used; }
  bool lists(const SelectedModule& module) const {
    return is_one_of(module.module->id, object->cuda.registered_ids);
  }
};

// If the output `yields`, it wants our stub, by which other files can join it.
std::vector<ExistingLink> judge_existing_links(const InputReader& reader, const Selection& selection,
                                               const ToolkitChoice& choice, const Architectures& requested,
                                               bool yields);

// For a link that takes device code from shared libraries, of which no other device link knows.
std::vector<ExistingLink> replace_existing_links(const InputReader& reader, const Selection& selection);

// What `gpu-ld -dlink` records of the modules that it has linked.
std::string digest_of(Modules modules);

}  // namespace gpu_ld
