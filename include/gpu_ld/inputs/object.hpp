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
    elf,
    shared,
    coff,
    bitcode,
    source,
    device_file,  // Until `InputReader::with_opaque_ones` has made a module of it.
    foreign,      // Something else, which is the host linker's to judge.
  };

  Kind kind = Kind::foreign;
  Origin origin = {};
  Bytes bytes = {};     // Of a Windows object with CUDA code, those of its `view`.
  Bytes contents = {};  // As in its file.
  ElfView view = {};
  std::uint16_t machine = 0;
  std::vector<Symbol> symbols = {};
  cuda::Content cuda = {};

  // "cufft" for libcufft.so, and for each member of libcufft_static.a.
  std::string toolkit_library = {};
  // Of the toolkit's headers, if it is C or C++ that got them from us.
  std::optional<CudaVersion> headers_version = {};
  bool calls_cuda_registration = false;  // Shows CUDA code even where we cannot read it.
  bool has_gcc_lto = false;
  bool has_gcc_offload = false;
  bool has_clang_offload = false;

  // Set if we compiled it, from a source or from intermediate code, into the file `compiled`. The host links
  // that in place of the original if `is_replaced`; else it only served to learn the symbols.
  const Object* original = nullptr;
  std::string compiled = {};
  bool is_replaced = false;

  const Object& as_named() const { return original != nullptr ? *original : *this; }
  bool is_shared() const { return kind == Kind::shared; }
  bool has(Symbol wanted) const { return is_one_of(wanted, symbols); }
  bool holds_cuda() const {
    return !is_shared() && (calls_cuda_registration || !cuda.empty() || kind == Kind::device_file);
  }

  // A source or bitcode whose symbols we have not learnt.
  bool is_unread() const { return kind == Kind::source || (kind == Kind::bitcode && symbols.empty()); }

  // Whether it has a stub that some device link made, and nothing else.
  bool is_pure_device_link(const SymbolTable& table) const;

  // Decompresses on the first call. `code` is one of `cuda`'s.
  const device_code::Symbols& device_symbols(const fatbin::Fatbin& code) const;

  // Whether any of its device code defines `symbol` for others.
  bool defines_on_device(std::string_view symbol) const;

  // The shared libraries that a shared library needs.
  std::vector<std::string_view> needed_libraries() const;
  // Whether a shared library registers device code. This reads only its table of sections.
  bool has_device_code_section() const;
  // Whether it is a shared library with device code, or one that needs a library of the toolkit.
  bool is_cuda_library() const;

  mutable std::map<const fatbin::Fatbin*, device_code::Symbols> known_device_symbols = {};
};

// Damage is an error only where it may hide CUDA code.
Object read_object(Origin origin, Bytes bytes, SymbolTable& table);

}  // namespace gpu_ld
