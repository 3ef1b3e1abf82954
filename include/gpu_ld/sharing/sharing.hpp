// What a link takes from the device code of shared libraries, which nvcc cannot use at all.
//
// Code that reaches no variable is *borrowed*: a private copy of its module goes into our device link, as an
// inline function would. Otherwise the library is *joined*: all the modules of its image go in, and at load
// its constructors register them with our image and not with its own, so that each variable exists once.
#pragma once

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/select/selection.hpp"
#include "gpu_ld/sharing/reach.hpp"
#include "gpu_ld/sharing/shared_libraries.hpp"

namespace gpu_ld {

struct Sharing {
  SharedLibraries libraries = {};
  std::vector<std::unique_ptr<const LibraryCode>> code = {};

  std::vector<SelectedModule> modules =
      {};                           // For nvlink. None has the id of another, or of one of the output.
  sharing::Record record = {};      // What is joined and borrowed.
  std::vector<Bytes> copies = {};   // The code of what is borrowed, in the record's order.
  std::set<std::size_t> kept = {};  // The inputs that must be loaded, even if the host uses nothing of them.
  std::vector<const LibraryCode*> joined = {};
  std::vector<Message> refusals = {};

  std::vector<Trail> unresolved = {};  // What the libraries' code needs, perhaps from an archive.

  bool has_lenders = false;  // Whether any of the libraries has modules.

  bool is_used() const { return !record.joined.empty() || !record.borrowed.empty(); }

  LibraryNeeds needs() const;
};

// nvlink never looks at a kernel that it drops, so one for which `may_be_dropped` holds needs nothing.
Sharing plan_sharing(const ResolvedInputs& resolved,
                     const std::function<bool(const std::string& kernel)>& may_be_dropped);

// A joined library must call the same runtime as the output, whose major version this is.
std::vector<Message> check_joined_runtimes(const Sharing& sharing, unsigned major);

}  // namespace gpu_ld
