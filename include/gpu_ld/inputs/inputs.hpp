// The files of a link, in the linker's order, with libraries found and scripts expanded. For
// `main.o -lk -lc` that is main.o, libk.a, and the group of three files that the script libc.so names.
//
// Archive members are read, and intermediate code compiled, only when a later stage looks at them. That
// changes no answer, so it happens behind `const`.
#pragma once

#include <memory>

#include "gpu_ld/inputs/library_search.hpp"
#include "gpu_ld/inputs/open_files.hpp"

namespace gpu_ld {

// A linker script may name others this deep.
constexpr std::size_t deepest_script = 64;

// The objects that .cu sources were compiled to, by the source's index in `LinkLine::words`.
using CompiledSources = std::map<std::size_t, std::string>;

class Inputs {
 public:
  // Sources and bitcode are compiled in private, to learn their symbols, only where that can change the plan.
  enum class Depth { as_needed, everything };

  // Reads what we can find and read ourselves. It starts no program, and neither do the inputs that it
  // returns.
  static Inputs named_by(const Probes& probes, const CompiledSources& compiled);
  // Asks the host compiler where the other libraries are.
  Inputs with_default_folders() &&;
  // Asks the host's tools about the rest: sources, intermediate code and scripts.
  Inputs with_opaque_ones(Depth depth = Depth::as_needed) &&;
  // Puts a library in place of the input at `position`, or else at the end.
  Inputs with_library(const std::string& path, std::optional<std::size_t> position) &&;

  std::vector<Input> sequence;
  LibrarySearch search;
  Strings script_symbols;  // What linker scripts ask for with EXTERN and ENTRY.
  Strings opaque_scripts;  // Those that only the linker understands.
  // The device symbols that nvlink called undefined in an earlier try at this link. LTO code tells its needs
  // in no other way, so such a link is planned again with them.
  Strings missed_by_nvlink;
  std::uint16_t machine = 0;
  bool is_for_windows = false;

  const Probes& probes() const { return *probes_; }
  const Request& request() const { return probes_->request; }
  const Host& host() const { return probes_->host; }
  std::string machine_name() const;
  // The file that the link will write.
  std::string output() const;
  // Whether nothing is left that only the host's tools can find or read.
  bool is_all_read() const;
  bool may_ask_host() const { return may_ask_host_; }

  const SymbolTable& symbols() const { return files_->symbols; }
  std::string_view name_of(SymbolId symbol) const { return files_->symbols.name(symbol); }
  SymbolId symbol(std::string name) const { return files_->symbols.intern_copy(std::move(name)); }

  // The archives on the line, each once.
  std::vector<const Archive*> archives() const;

  // Every file that was read, so that the output can be kept from replacing one.
  Strings files() const { return files_->paths(); }

  // The object itself, or its compiled form if it has intermediate code whose symbols matter, or the copy of
  // it that MinGW can link.
  const Object& readable(const Object& object) const;

  // The member as an ELF object whose symbols can be renamed. Intermediate code is compiled for that, and is
  // from then on what `readable` gives. Null if there is no such form.
  const Object* editable(const Object& member) const;

  // Opens a file without adding it to the link.
  Input open(const std::string& path) const { return files_->open(path); }
  bool is_compatible(const std::string& path) const;

  // The first object, member or shared library on the line that defines the symbol, whether taken or not.
  const Object* first_definer(SymbolId symbol) const;

  // What a module defines on the device. LTO code does not tell, but nvcc gives it all a host symbol too.
  std::set<std::string_view> device_definitions(const Object& object, const cuda::Module& module) const;
  // Whether one of the libraries that the host compiler adds unseen defines the symbol.
  bool default_libraries_define(SymbolId symbol) const;

 private:
  Inputs(const Probes& probes, CompiledSources compiled)
      : search(probes), probes_(&probes), compiled_(std::move(compiled)) {}

  void add_items();
  void add_item(const LinkItem& item);
  Input open_named(const LinkItem& item);
  void add_opened(Input input, const InputState& state, std::optional<WordRange> words);
  void add_library(const std::string& name, const InputState& state, std::optional<WordRange> words);
  void add_file(const std::string& path, const InputState& state, std::optional<WordRange> words);
  void add_script(const std::string& path, Bytes text, const InputState& state);
  void add(Input input);

  bool symbols_matter() const;
  const Object& learn(const Input& input) const;
  std::uint16_t machine_of_host() const;
  const Object& as_module(const Object& file);
  bool is_left_to_lto(const Object& compiled) const;
  const Object& for_mingw(const Object& object) const;

  TraceRequest trace_request() const;
  void add_traced(const std::vector<Origin>& origins);

  const Probes* probes_;
  std::unique_ptr<OpenFiles> files_ = std::make_unique<OpenFiles>();
  CompiledSources compiled_;
  std::map<std::size_t, Input> named_;  // By word, so that a second pass over the line reads no object again.
  bool may_ask_host_ = false;
  std::string script_output_;
  Archive* lazy_group_ = nullptr;
  Strings open_scripts_;
  std::size_t scripts_read_ = 0;
  bool has_opaque_input_ = false;
  mutable std::optional<bool> symbols_matter_;
  mutable std::map<const Object*, const Object*> readable_;
};

}  // namespace gpu_ld
