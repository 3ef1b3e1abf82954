// One thing that a linker takes as a whole: an object, an archive member or a shared library.
#pragma once

#include <map>

#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_code.hpp"
#include "gpu_ld/formats/elf_view.hpp"
#include "gpu_ld/inputs/symbol_table.hpp"
#include "gpu_ld/probe/probes.hpp"

namespace gpu_ld {

struct Symbol {
  SymbolId id = 0;
  LinkSymbol::Kind kind = LinkSymbol::Kind::undefined;

  bool operator==(const Symbol&) const = default;
};

struct Object {
  enum class Kind {
    elf,      // This is a relocatable ELF object, which may hold gcc's intermediate code.
    shared,   // This is an ELF shared library.
    coff,     // This is a Windows object, or a member of an import library.
    bitcode,  // This is LLVM's intermediate code.
    source,   // This is a source file that has not been compiled.
    // This is bare device code, such as a cubin. `InputReader::with_help_of_host_tools` makes a module of it.
    device_file,
    foreign,  // We cannot read this, and leave it for the host linker to judge.
  };

  Kind kind = Kind::foreign;
  Origin origin = {};
  // These are the bytes to parse. For a Windows object with CUDA code they are those of `view`, and otherwise
  // the same as `contents`.
  Bytes bytes = {};
  Bytes contents = {};  // These are the bytes as they are in the file.
  ElfView view = {};    // This presents the CUDA parts of a Windows object as ELF.
  std::uint16_t machine = 0;
  // These are the global symbols, without the references between modules and stubs.
  std::vector<Symbol> symbols = {};
  cuda::Content cuda = {};

  // This is "cufft" for libcufft.so and for each member of libcufft_static.a. It is empty for the user's
  // files.
  std::string toolkit_library = {};
  // This is the version of the toolkit's headers, if the object is C or C++ that got them from us.
  std::optional<CudaVersion> headers_version = {};
  bool calls_cuda_registration = false;  // This shows that there is CUDA code, even where we cannot read it.
  bool has_gcc_lto = false;
  bool has_gcc_offload = false;
  bool has_clang_offload = false;

  // These three are set if we made this object from another input, such as a source or intermediate code.
  const Object* original = nullptr;  // This is that other input.
  std::string compiled = {};         // This is the path of the file that we made.
  // The host links our file in place of the original. Otherwise the file only served to learn the symbols.
  bool is_replaced = false;

  // Returns the input as the user named it, before we compiled or changed it.
  const Object& as_named() const { return original != nullptr ? *original : *this; }
  bool is_shared() const { return kind == Kind::shared; }
  bool has(Symbol wanted) const { return is_one_of(wanted, symbols); }
  bool holds_cuda() const {
    return !is_shared() && (calls_cuda_registration || !cuda.empty() || kind == Kind::device_file);
  }

  // Whether it is a source or bitcode whose symbols we have not learnt.
  bool is_unread() const { return kind == Kind::source || (kind == Kind::bitcode && symbols.empty()); }

  // Whether it has a stub that some device link made, and nothing else.
  bool is_pure_device_link(const SymbolTable& table) const;

  // `code` must be one of the fatbins in `cuda`. The first call for each decompresses it.
  const device_code::Symbols& device_symbols(const fatbin::Fatbin& code) const;

  // Whether any of its device code defines `symbol` for others.
  bool defines_on_device(std::string_view symbol) const;

  // Returns the shared libraries that a shared library needs.
  std::vector<std::string_view> needed_libraries() const;
  // Whether a shared library registers device code. This reads only its table of sections.
  bool has_device_code_section() const;
  // Whether it is a shared library with device code, or one that needs a library of the toolkit.
  bool is_cuda_library() const;

  // This keeps the answers of `device_symbols`.
  mutable std::map<const fatbin::Fatbin*, device_code::Symbols> known_device_symbols = {};
};

// Damage is an error only where it may hide CUDA code. Any other damaged file is returned as `foreign`.
Object read_object(Origin origin, Bytes bytes, SymbolTable& table);

}  // namespace gpu_ld
