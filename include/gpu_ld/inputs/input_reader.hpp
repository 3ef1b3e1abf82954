// Makes the `Inputs` of a link, and answers those questions about them that may run the host compiler: where
// a library of the system is, and what symbols a source or an object with LTO code has.
//
// A child process is slow, so each is put off until a stage asks such a question, and its answer is kept. A
// function that takes a reader may therefore start a program, and one that takes only `Inputs` cannot.
#pragma once

#include "gpu_ld/inputs/inputs.hpp"
#include "gpu_ld/inputs/library_search.hpp"

namespace gpu_ld {

// A linker script may name others this deep.
constexpr std::size_t deepest_script = 64;

// The objects that .cu sources were compiled to, by the source's index in `LinkLine::words`.
using CompiledSources = std::map<std::size_t, std::string>;

class InputReader {
 public:
  // Sources and bitcode are compiled in private, to learn their symbols, only where that can change the plan.
  enum class Depth { as_needed, everything };

  // Reads what we can find and read ourselves. It starts no program, and neither does the reader that it
  // returns until one of the next two steps is taken. The context must outlive the reader.
  static InputReader named_by(const Context& context, const CompiledSources& compiled);
  // Asks the host compiler where the other libraries are.
  InputReader with_default_folders() &&;
  // Asks the host's tools about the rest: sources, intermediate code and scripts.
  InputReader with_opaque_ones(Depth depth = Depth::as_needed) &&;
  // Puts a library in place of the input at `position`, or else at the end.
  InputReader with_library(const std::string& path, std::optional<std::size_t> position) &&;
  // Sets `Inputs::missed_by_nvlink`.
  InputReader with_missed_by_nvlink(Strings symbols) &&;

  const Inputs& inputs() const { return inputs_; }
  const Context& context() const { return *context_; }
  const LibrarySearch& search() const { return search_; }

  // Whether nothing is left that only the host's tools can find or read.
  bool is_all_read() const;
  bool may_ask_host() const { return may_ask_host_; }

  // The object itself, or its compiled form if it has intermediate code whose symbols matter, or the copy of
  // it that MinGW can link.
  const Object& readable(const Object& object) const;

  // The member as an ELF object whose symbols can be renamed. Intermediate code is compiled for that, and is
  // from then on what `readable` gives. Null if there is no such form.
  const Object* editable(const Object& member) const;

  // The first object, member or shared library on the line that defines the symbol, whether taken or not. A
  // member comes in its readable form.
  const Object* first_definer(SymbolId symbol) const;

  // Whether one of the libraries that the host compiler adds unseen defines the symbol.
  bool default_libraries_define(SymbolId symbol) const;

 private:
  InputReader(const Context& context, CompiledSources compiled)
      : context_(&context), inputs_(context.request), search_(context), compiled_(std::move(compiled)) {}

  const Request& request() const { return context_->request; }
  const Probes& probes() const { return context_->probes; }
  OpenFiles& files() const { return *inputs_.files_; }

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

  const Context* context_;
  Inputs inputs_;
  LibrarySearch search_;
  CompiledSources compiled_;
  std::map<std::size_t, Input> named_;  // By word, so that a second pass over the line reads no object again.
  bool may_ask_host_ = false;
  Archive* lazy_group_ = nullptr;
  Strings open_scripts_;
  std::size_t scripts_read_ = 0;
  bool has_opaque_input_ = false;
  mutable std::optional<bool> symbols_matter_;
  mutable std::map<const Object*, const Object*> readable_;
};

}  // namespace gpu_ld
