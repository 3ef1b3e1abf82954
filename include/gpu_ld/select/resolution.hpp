// Foresees which archive members the host linker takes. The stub must list exactly the modules that end up in
// the output, and it is made before the host link runs, so we cannot wait for that linker's own choice.
//
// Linkers agree that every object on the line is taken, that a member is taken when it defines a symbol that
// something taken needs, and that a weak reference takes nothing. For `main.o libk.a`:
//
//     the start      needs main
//     main.o         defines main, needs f, and needs w weakly
//     libk.a(f.o)    is taken for f, and needs g
//     libk.a(g.o)    is taken for g
//     libk.a(w.o)    stays out
//
// Linkers differ in where they look: `libk.a main.o` leaves f undefined under GNU ld, and links under lld.
// linkers/resolver.hpp has the walk that they share, and each linker's habits are in a file of its own in
// src/select/linkers.
#pragma once

#include <functional>
#include <unordered_map>

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

// --gpu-extern-c makes an undefined C name stand for a C++ function.
struct Binding {
  SymbolId name = 0;                // This is the C name, such as `run`.
  SymbolId target = 0;              // This is the mangled name, such as `_Z3runv`.
  const Object* definer = nullptr;  // This object defines `target`.
};

// What we add to the host's command line to change which members are taken. selection.hpp has an example.
struct Demands {
  // These symbols get a -u, so they are undefined from the start.
  std::vector<SymbolId> needed = {};
  // These are the wrappers in `needed` that a device link on the line refers to, early enough to pull their
  // members. Each maps to that device link. If the device link stays on the line, its wrappers need no -u.
  std::map<SymbolId, const Object*> pulled_by_device_link = {};
  // A linker script that we write defines these names.
  std::vector<Binding> bindings = {};
  // These members are extracted from their archives, and named at the start of the line.
  std::vector<const Object*> copies = {};
  // These are the definitions that get private names in a member's copy; see host_meaning.hpp. A member
  // that has been judged and needs no copy has an empty list, so that it is not judged again.
  std::unordered_map<const Object*, std::vector<SymbolId>> private_symbols = {};
  // These refuse the link, for a member that would rebind a host symbol and that we cannot edit.
  std::vector<Message> findings = {};
  // This maps each symbol that the device code of a shared library needs to a library that needs it.
  std::map<std::string, std::string> for_libraries = {};
  // This is set in the result of a round that got as far as the needs of device code.
  bool is_for_device = false;

  // Where a CUDA object was first needed, and why. A later round cannot tell, since it takes the object only
  // because we demanded it.
  struct FirstNeed {
    std::size_t position = 0;  // This is an index into `Inputs::sequence`.
    std::string reason;
  };
  std::unordered_map<const Object*, FirstNeed> first_needs = {};

  // Whether nothing here changes what the linker does, so that another round would bring nothing new.
  bool empty() const {
    return needed.empty() && bindings.empty() && copies.empty() &&
           std::ranges::all_of(private_symbols, [](const auto& entry) { return entry.second.empty(); });
  }
  // Adds the result of a round.
  void add(Demands more);
};

// An object, member or shared library that the linker takes.
struct Taken {
  const Object* object = nullptr;  // This is the form that `InputReader::readable` returns.
  std::size_t position = 0;        // This is the index of the file, or of its archive, in `Inputs::sequence`.
  // A member was taken for this symbol. It is unset if the file is taken whether it is needed or not.
  std::optional<SymbolId> for_symbol;
};

struct Resolution {
  // What is known of one symbol.
  struct State {
    // This has the definition that counts. It is null if there is none, or if the command line gives it.
    const Object* definer = nullptr;
    // This is the first object that needs the symbol, or else a shared library that does. It is null if only
    // the link itself needs it, as with a -u.
    const Object* user = nullptr;
    bool is_needed = false;
    bool is_weakly_needed = false;
    bool is_defined = false;
    LinkSymbol::Kind kind = LinkSymbol::Kind::undefined;  // This is the symbol's kind in `definer`.

    bool is_common() const { return kind == LinkSymbol::Kind::common; }
    bool is_undefined() const { return is_needed && !is_defined; }
    bool has_static_user() const { return user != nullptr && !user->is_shared(); }
  };

  std::vector<Taken> taken;  // These are in the order in which the linker takes them.
  // This maps an object's `as_named()` to its index in `taken`.
  std::unordered_map<const Object*, std::size_t> index_of_taken;
  std::vector<State> states;  // A SymbolId is the index.

  State operator[](SymbolId symbol) const { return symbol < states.size() ? states[symbol] : State{}; }
  // Returns null if the object is not taken, in this form or any other.
  const Taken* find(const Object* object) const;
  std::vector<SymbolId> undefined() const;

  // Returns the first taken object or member that `is_wanted`, or null. Shared libraries are passed over.
  const Object* first_taken(const std::function<bool(const Object&)>& is_wanted) const;

  // Returns a reason for users, such as "main.o needs run".
  std::string why_needed(SymbolId symbol, const SymbolTable& table) const;
};

// The inputs of a link, with what the host linker would make of them. Most decisions about a link start from
// this. It only refers to its parts, so it is cheap to copy and must not outlive them.
struct ResolvedInputs {
  ResolvedInputs(const InputReader& input_reader, const Resolution& result)
      : context(input_reader.context()),
        reader(input_reader),
        inputs(input_reader.inputs()),
        resolution(result) {}

  const Context& context;
  const InputReader& reader;
  const Inputs& inputs;
  const Resolution& resolution;
};

// Returns what the host linker would take from the user's line with `demands` added.
Resolution resolve_symbols(const InputReader& reader, const Demands& demands);

}  // namespace gpu_ld
