// The files of a link, in the linker's order, with libraries found and scripts expanded. For
// `main.o -lk -lc` that is main.o, libk.a, and the group of three files that the script libc.so names.
//
// An archive member is read from its file only when a later stage looks at it. That changes no answer, so it
// happens behind `const`. Nothing here can start a program: all that may need one is in `InputReader`.
#pragma once

#include <memory>
#include <set>

#include "gpu_ld/inputs/open_files.hpp"
#include "gpu_ld/inputs/target_system.hpp"

namespace gpu_ld {

class Inputs {
 public:
  // Later stages refer to an input by its index in this list, which they call its position.
  std::vector<Input> sequence;
  Strings script_symbols;    // Linker scripts ask for these with EXTERN and ENTRY.
  Strings unparsed_scripts;  // These scripts have commands that only the linker understands.
  // nvlink called these device symbols undefined in an earlier try at this link. LTO code tells its needs
  // in no other way, so such a link is planned again with them.
  Strings missed_by_nvlink;
  std::uint16_t machine = 0;  // This is the processor's number in ELF or COFF, or 0 if no input tells it.
  const TargetSystem* system = &linux_system;

  const Request& request() const { return *request_; }
  // Returns "x86_64" or "aarch64". For any other `machine`, it names the one that gpu-ld runs on.
  std::string machine_name() const;
  // Returns the file that the link will write.
  std::string output() const;

  const SymbolTable& symbols() const { return files_->symbols; }
  std::string_view name_of(SymbolId symbol) const { return files_->symbols.name(symbol); }
  // Returns the number of a name, which gets a new one if no input has it.
  SymbolId symbol(std::string name) const { return files_->symbols.intern_copy(std::move(name)); }

  // Returns the archives on the line, each once.
  std::vector<const Archive*> archives() const;

  // Returns every file that was read, so that the output can be kept from replacing one.
  Strings files() const { return files_->paths(); }

  // Opens a file without adding it to the link.
  Input open(const std::string& path) const { return files_->open(path); }
  // Whether a library is built for this link's processor. If that cannot be told, it counts as compatible.
  bool is_compatible(const std::string& path) const;

  // Returns the names that a module of `object` defines on the device. LTO code does not show them, but nvcc
  // gives each a host symbol too, so for such code the object's host definitions count.
  std::set<std::string_view> device_definitions(const Object& object, const cuda::Module& module) const;

 private:
  friend class InputReader;
  explicit Inputs(const Request& request) : request_(&request) {}

  const Request* request_;
  std::unique_ptr<OpenFiles> files_ = std::make_unique<OpenFiles>();
  std::string script_output_;  // A linker script named this file with OUTPUT.
};

}  // namespace gpu_ld
