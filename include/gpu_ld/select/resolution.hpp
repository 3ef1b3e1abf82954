// Which archive members the host linker takes. The stub must list exactly the modules that end up in the
// output, and is made before the host link runs, so we have to foresee that linker's choice.
//
// Linkers agree that a member is taken when it defines a symbol that something taken needs, and that a weak
// reference takes nothing. They differ in where they look: `libk.a main.o` leaves main.o's needs undefined
// under GNU ld, and links under lld. Each linker's habits are in a file of its own in `linkers/`.
#pragma once

#include <functional>
#include <unordered_map>

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

// What --gpu-extern-c does for one name.
struct Binding {
  SymbolId name = 0;
  SymbolId target = 0;
  const Object* definer = nullptr;
};

// What we add to the line that changes which members are taken.
struct Demands {
  std::vector<SymbolId> needed = {};  // Undefined from the start, by -u.
  // Those of `needed` that a device link on the line asks for in good time. If that stays, they need no -u.
  std::map<SymbolId, const Object*> pulled_by_device_link = {};
  std::vector<Binding> bindings = {};      // Defined by a script.
  std::vector<const Object*> copies = {};  // Members that are extracted and named first.
  // The definitions that a copy keeps to itself; see host_meaning.hpp.
  std::unordered_map<const Object*, std::vector<SymbolId>> hidden = {};
  std::vector<Message> warnings = {};
  // What the device code of shared libraries needs, each with a library that does.
  std::map<std::string, std::string> for_libraries = {};
  bool is_for_device = false;  // These were made for what device code needs.

  // Where each CUDA object was first wanted, and why. Later rounds take it because we asked for it.
  struct Place {
    std::size_t position = 0;
    std::string reason;
  };
  std::unordered_map<const Object*, Place> places = {};

  bool empty() const {
    return needed.empty() && bindings.empty() && copies.empty() &&
           std::ranges::all_of(hidden, [](const auto& entry) { return entry.second.empty(); });
  }
  void add(Demands more);
};

struct Taken {
  const Object* object = nullptr;      // In its readable form.
  std::size_t position = 0;            // In `Inputs::sequence`.
  std::optional<SymbolId> for_symbol;  // Unset if it was taken whether needed or not.
};

struct Resolution {
  struct State {
    const Object* definer = nullptr;
    const Object* user = nullptr;  // The first that needs it, preferring objects to shared libraries.
    bool is_needed = false;
    bool is_weakly_needed = false;
    bool is_defined = false;
    LinkSymbol::Kind kind = LinkSymbol::Kind::undefined;  // Of the definer's symbol.

    bool is_common() const { return kind == LinkSymbol::Kind::common; }
    bool is_undefined() const { return is_needed && !is_defined; }
    bool has_static_user() const { return user != nullptr && !user->is_shared(); }
  };

  std::vector<Taken> taken;
  std::unordered_map<const Object*, std::size_t> index_of_taken;
  std::vector<State> states;  // By SymbolId.

  State operator[](SymbolId symbol) const { return symbol < states.size() ? states[symbol] : State{}; }
  const Taken* find(const Object* object) const;
  std::vector<SymbolId> undefined() const;

  // The first that `is_wanted`, shared libraries aside.
  const Object* first_taken(const std::function<bool(const Object&)>& is_wanted) const;

  // "main.o needs run"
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

Resolution resolve_symbols(const InputReader& reader, const Demands& demands);

}  // namespace gpu_ld
