// The command line as the linker will see it. gcc passes on objects, -l options and the contents of -Wl, and
// -Xlinker in their order, and the linker reads them as one list. For example:
//
//     gcc's arguments      a.o  -Wl,-soname  -Wl,x,-Bstatic  -lk
//     the linker's words   a.o  -soname  x  -Bstatic  -lk
//     what they mean       the file a.o, the soname x, and the library k, whose archive is preferred
#pragma once

#include "gpu_ld/cli/languages.hpp"
#include "gpu_ld/cli/option_table.hpp"
#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// One word of the linker's list. A source stands for the object that it will be compiled to.
struct LinkerWord {
  std::string text;
  std::size_t argument = 0;  // The word came from this index of `Request::arguments`.
  Language language = Language::none;
  std::string explicit_language = {};  // For an input, this is the value of the -x in force.
};

// Consecutive entries of `LinkLine::words`.
struct WordRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

// The options that apply to the inputs after them.
struct InputState {
  bool prefer_static = false;
  bool whole_archive = false;
  std::optional<bool> as_needed;  // If this is unset, the host compiler's default holds.
  bool is_raw_data = false;       // After `-b binary`, a file is linked as plain bytes.
  bool is_lazy = false;           // Between --start-lib and --end-lib, objects act as archive members.
};

// An input of the link, or one end of a group of inputs.
struct LinkItem {
  enum class Kind { file, library, source, script, begin_group, end_group };

  Kind kind = Kind::file;
  std::string name = {};  // This is a path, or for a library what follows -l.
  InputState state = {};
  WordRange words = {};
};

enum class OutputKind { program, shared_library, relocatable };

// The linker's `--defsym=name=expression`.
struct SymbolDefinition {
  std::string name;
  Strings uses;  // These are the symbols in the expression.
};

// One -rpath option.
struct RunPath {
  std::string list;                // The folders have colons between them.
  std::optional<WordRange> words;  // This is unset if the option was given to the host compiler itself.
};

struct LinkLine {
  std::vector<LinkerWord> words;
  std::vector<LinkItem> items;
  OutputKind output_kind = OutputKind::program;
  std::string output;
  bool is_probe = false;  // The linker is only asked for its version or its help.

  Strings driver_folders;  // These are gcc's own -L folders, which are searched before its default ones.
  Strings linker_folders;  // These are the -L folders inside -Wl, which are searched after the default ones.
  Strings rpath_link_folders;  // -rpath-link names these, for the libraries that shared libraries need.
  std::string soname;
  std::string sysroot;
  Strings needed_symbols;  // -u and --require-defined name these.
  std::string entry;
  Strings wrapped_symbols;
  std::vector<SymbolDefinition> definitions;
  std::vector<RunPath> run_paths;
  bool exports_symbols = false;           // An option such as -rdynamic asks a program to export symbols.
  std::vector<WordRange> unsafe_folding;  // These are the places of --icf=all.
  std::optional<bool> looks_up_commons;   // lld's --fortran-common and --no-fortran-common set this.
  std::string dependency_file;
  std::vector<WordRange> written_files;  // These are the options that name the output, a map and so on.
};

// Fills in the rest of `link` from `link.words`. `initial_state` applies until an option changes it.
void read_linker_words(LinkLine& link, const InputState& initial_state);

// Applies an option that means the same to gcc and to ld, wherever it stands. Other options are ignored.
// `words` is the option's place, if it is among the linker's words.
void apply_global_option(LinkLine& link, Effect effect, const std::string& value,
                         std::optional<WordRange> words = {});

}  // namespace gpu_ld
