// A linked file records which device code it shares with other files, for later links and for
// `--gpu-inspect`. Each image that offers or takes something has a record in a section that `strip` keeps: a
// JSON object, ended by a null. docs/shared-libraries.md describes the format.
#pragma once

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::sharing {

constexpr std::string_view section = ".gpu_ld.sharing";
// This section holds the fatbins of the borrowed modules, in the order of the records.
constexpr std::string_view copies_section = ".gpu_ld.borrowed";
// The version also covers what stubs hand to each other at load; see embedded/stub_table.h.
constexpr int version = 1;

constexpr std::string_view hook_prefix = "__gpu_ld_join_";

// A module's key is a checksum of its fatbin, which is simple enough for the stub to work out at load.
std::uint64_t key_of(Bytes fatbin);

struct Module {
  std::string id;
  std::uint64_t key = 0;
};

// The modules that a file has joined or borrowed from one image of a shared library.
struct Use {
  std::string library;  // This is the name by which the loader knows the library.
  std::string reason;
  std::vector<Module> modules = {};
  // A joined image hands its modules over through this hook. If it has none, each module calls in by itself.
  std::string hook = {};
  // A library without a hook must still have this many fatbins when it is loaded, unless the number is 0.
  std::uint64_t fatbins = 0;

  // Returns the functions that the joiner must export for the library to call.
  Strings entries() const;
};

struct Record {
  // If a file in the process defines this function, the stub hands its modules to it and registers nothing.
  std::string hook = {};
  std::vector<Module> modules = {};
  std::vector<Use> joined = {};
  std::vector<Use> borrowed = {};
  // These name the constant data in the file's own modules and in its borrowed copies. Nothing else tells
  // constants from variables once the file is stripped.
  Strings tables = {};
  Strings borrowed_tables = {};

  bool empty() const { return hook.empty() && joined.empty() && borrowed.empty() && tables.empty(); }
};

std::string encode(const Record& record);

// Records of another version are passed over.
std::vector<Record> records_in(const elf::File& linked);

}  // namespace gpu_ld::sharing
