// Finds which device code of the shared libraries can be reached from given definitions, and whether that
// includes a variable. It is a breadth-first search over the graphs of the modules
// (formats/device_graph.hpp). It only reports what it reaches; decisions.hpp decides what follows from that.
//
//     main.o        __global__ void measure() { count(1); }
//     libstats.so   __device__ void count(int n) { total += n * weights[n]; }
//                   __device__ int total;
//                   __device__ const int weights[] = {1, 2};
//
// A walk from `measure` gives two results, both with the first need "main.o needs count". The first says that
// the module of libstats.so was reached, and the second that its variable `total` was. `weights` is constant,
// so it only goes into `tables`.
//
// We cannot read LTO code, so a name that leads into a library's LTO code counts as a variable. A needless
// join is harmless, whereas a private copy of a variable gives wrong results.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "gpu_ld/formats/device_graph.hpp"
#include "gpu_ld/sharing/library_code.hpp"

namespace gpu_ld {

// A module with the place where it is: in the output, in an image of a library, or among the copies that a
// library has borrowed.
struct LocatedModule {
  const Object* object = nullptr;
  const cuda::Module* module = nullptr;
  const LibraryCode* library = nullptr;  // It is null for a module of the output.
  const ImageModules* image = nullptr;   // It is null for a module of the output, and for a borrowed copy.

  bool is_in_library() const { return library != nullptr; }
  bool is_borrowed_copy() const { return library != nullptr && image == nullptr; }
  bool is_in_library_without_device_link() const {
    return image != nullptr && image->stub == StubKind::missing;
  }
};

// Device code in the file `user` needs `symbol` from another file.
struct NeededSymbol {
  std::string user = {};
  std::string symbol = {};
};

// One result of a walk: a module of a library, or a variable in such a module.
struct ReachedCode {
  LocatedModule where;
  // This is the reference between two files that led here, perhaps through further calls. Messages name it.
  NeededSymbol first_need;
  std::string variable = {};  // It is empty if the result is the module itself.
  // Whether `variable` is really a name in LTO code, which is only assumed to use a variable.
  bool is_assumed = false;

  bool is_variable() const { return !variable.empty(); }

  // Returns words such as "needs scale(int), which uses the variable factor".
  std::string need_in_words() const;
};

// The caller adds starting points, calls `walk`, and may do both again. No definition is visited twice, so
// each walk returns only what no earlier one has.
class CodeWalker {
 public:
  using DefinitionFilter = std::function<bool(const std::string& name, const device_code::Definition&)>;

  // `own_lto_definitions` are names that the output defines in LTO code. The libraries are in the loader's
  // search order.
  CodeWalker(const std::vector<LocatedModule>& own_modules, std::set<std::string_view> own_lto_definitions,
             const std::vector<const LibraryCode*>& libraries);

  // The next walk will start at those definitions of `module` that `is_start` accepts.
  void start_in(const cuda::Module& module, const DefinitionFilter& is_start);
  // The next walk will start at the definition of a symbol that LTO code needs.
  void start_at(const NeededSymbol& need);

  // Returns each module of a library when it is first reached, and each variable of a library.
  std::vector<ReachedCode> walk();

  // Returns the libraries' modules with a variable or a table that any definition in `module` refers to
  // directly, whether a walk would reach that definition or not. This has no effect on the walks.
  std::vector<ReachedCode> modules_with_data_used_by(const cuda::Module& module);

  // The libraries' code that was reached needs these symbols, and nothing defines them.
  std::vector<NeededSymbol> unresolved;
  // These are the libraries' constant tables that were reached, as `cuda::table_name` spells them.
  device_code::Names tables;

 private:
  // A module with the walker's notes on it.
  struct Node {
    LocatedModule where;
    std::optional<device_code::Graph> known_graph = {};
    bool is_reported = false;

    // The first call unpacks the module's code.
    const device_code::Graph& graph();
  };

  // A group of modules in which a name is looked up.
  struct Scope {
    std::vector<Node*> nodes = {};
    // This has the module that defines each name. It needs all the graphs, so the first search makes it.
    std::optional<std::map<std::string, Node*, std::less<>>> index = {};

    Node* find(std::string_view name);
    void make_index();
  };

  // A definition that waits to be visited.
  struct Visit {
    Node* node = nullptr;
    std::string name;
    NeededSymbol first_need;
  };

  void add_to_scope(Scope& scope, const LocatedModule& where);
  Node* find_definer(Node& user, const std::string& name);
  Node* find_in_output_first(const std::string& name);
  Node* find_in_libraries(const std::string& name);
  void enqueue(Node& node, const std::string& name, const NeededSymbol& first_need);
  void follow_reference(Node& user, const std::string& name, const NeededSymbol& first_need);
  void report(const Visit& visit, const device_code::Definition* definition,
              std::vector<ReachedCode>& results);

  std::map<const cuda::Module*, Node> nodes_;
  std::set<std::string_view> own_lto_definitions_;
  std::vector<const LibraryCode*> libraries_;

  Scope output_scope_;
  std::map<const LibraryCode*, Scope> module_scopes_;  // Each has the modules in a library's images.
  std::map<const LibraryCode*, Scope> copy_scopes_;    // Each has the modules that a library has borrowed.

  std::deque<Visit> queue_;
  std::set<std::pair<const Node*, std::string>> ever_enqueued_;
};

}  // namespace gpu_ld
