// Makes the `Inputs` of a link, and answers those questions about them that may run the host compiler: where
// a library of the system is, and what symbols a source or an object with LTO code has.
//
// A child process is slow, so each is put off until a stage asks such a question, and its answer is kept. A
// function that takes a reader may therefore start a program, and one that takes only `Inputs` cannot.
//
// For `main.c libk.a -lz`, the three steps are:
//
//  1. `named_by` reads the index of libk.a. It records main.c as an unread source, and -lz as missing.
//  2. `with_default_folders` asks the host compiler for its folders, and finds libz.so in one of them.
//  3. `with_help_of_host_tools` compiles main.c to learn its symbols, if libk.a holds CUDA code.
#pragma once

#include "gpu_ld/inputs/inputs.hpp"
#include "gpu_ld/inputs/library_search.hpp"

namespace gpu_ld {

// The objects that .cu sources were compiled to, by the source's index in `LinkLine::words`.
using CompiledSources = std::map<std::size_t, std::string>;

class InputReader {
 public:
  // This says which sources and bitcode files are compiled in private, to learn their symbols: only those
  // that can change the plan, or all.
  enum class Depth { as_needed, everything };

  // Reads what we can find and read ourselves. It starts no program, and neither does the reader that it
  // returns until one of the next two steps is taken. The context must outlive the reader.
  static InputReader named_by(const Context& context, const CompiledSources& compiled);
  // Asks the host compiler where the other libraries are.
  InputReader with_default_folders() &&;
  // Asks the host's tools about the rest: sources, intermediate code and scripts.
  InputReader with_help_of_host_tools(Depth depth = Depth::as_needed) &&;
  // Puts a library in place of the input at `position`, or else at the end.
  InputReader with_library(const std::string& path, std::optional<std::size_t> position) &&;
  // Sets `Inputs::missed_by_nvlink`.
  InputReader with_missed_by_nvlink(Strings symbols) &&;

  const Inputs& inputs() const { return inputs_; }
  const Context& context() const { return *context_; }
  const LibrarySearch& search() const { return search_; }

  // Whether nothing is left that only the host's tools can find or read.
  bool is_all_read() const;
  // Whether the third step has been taken.
  bool may_ask_host() const { return may_ask_host_; }

  // Returns the form of an object that later stages work with. That is usually the object itself. It is the
  // compiled form of intermediate code whose symbols matter, and for CUDA code from MSVC a copy that MinGW
  // can link.
  const Object& readable(const Object& object) const;

  // Returns the member as an ELF object whose symbols can be renamed, or null if there is no such form.
  // Intermediate code is compiled for that, and from then on `readable` returns the compiled form too.
  const Object* editable(const Object& member) const;

  // Returns the first object, member or shared library on the line that defines the symbol, whether it is
  // taken or not, or else null. A member comes in its readable form.
  const Object* first_definer(SymbolId symbol) const;

  // Whether one of the libraries that the host compiler adds by itself, such as libc, defines the symbol.
  bool default_libraries_define(SymbolId symbol) const;

 private:
  InputReader(const Context& context, CompiledSources compiled)
      : context_(&context),
        inputs_(context.request),
        search_(context),
        compiled_sources_(std::move(compiled)) {}

  const Request& request() const { return context_->request; }
  const Probes& probes() const { return context_->probes; }
  OpenFiles& files() const { return *inputs_.files_; }

  // ---- Reading the line, in input_reader.cpp ----

  void add_items();
  void add_item(const LinkItem& item);
  const Input& open_named(const LinkItem& item);
  Input open_source(const LinkItem& item);
  void add_opened(Input input, const InputState& state, std::optional<WordRange> words);
  void add_library(const std::string& name, const InputState& state, std::optional<WordRange> words);
  void add_file(const std::string& path, const InputState& state, std::optional<WordRange> words);
  void add_script(const std::string& path, Bytes text, const InputState& state);
  std::string find_for_script(const std::string& script, const std::string& name,
                              const std::string& first_folder) const;
  void add(Input input);
  void add_to_lazy_group(const Object& object);

  // ---- Compiling inputs, in compiled_inputs.cpp ----

  void make_objects_readable();
  bool symbols_matter() const;
  const Object& readable_source(const Input& input) const;
  std::uint16_t machine_of_host() const;
  const Object& as_module(const Object& file);
  const Object& copy_for_mingw(const Object& object) const;
  const Object& compile_gcc_lto(const Object& object) const;
  const Object& compile_bitcode(const Object& object) const;
  Object* compile_intermediate_code(const Object& object) const;
  bool is_left_to_lto(const Object& compiled) const;

  // ---- The trial link, in traced_inputs.cpp ----

  TraceRequest trace_request() const;
  void add_traced(const std::vector<Origin>& origins);
  void add_traced_object(const Origin& origin, const Object& object);

  const Context* context_;
  Inputs inputs_;
  LibrarySearch search_;
  CompiledSources compiled_sources_;
  // These are the files and sources on the line, by their index in `LinkLine::words`. They are kept so that a
  // second pass over the line reads no object again.
  std::map<std::size_t, Input> named_;
  bool may_ask_host_ = false;
  Archive* lazy_group_ = nullptr;  // This holds the objects of the latest --start-lib.
  Strings open_scripts_;           // These scripts are being read, and each names the next.
  std::size_t scripts_read_ = 0;
  // There is a script that we do not understand, or bitcode that the host compiler refuses.
  bool has_input_only_linker_reads_ = false;

  // These two keep the answers of `symbols_matter` and `readable`.
  mutable std::optional<bool> symbols_matter_;
  mutable std::map<const Object*, const Object*> readable_;
};

}  // namespace gpu_ld
