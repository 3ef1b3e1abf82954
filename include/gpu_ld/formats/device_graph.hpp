// The graph of what each function and each piece of data in a module refers to. A call, a function pointer
// and an entry of a vtable all show alike: in a cubin as a relocation, and in PTX as a name. LTO code shows
// nothing.
//
//     __device__ int counter;                  counter is a datum that uses nothing
//     __device__ void add() { ++counter; }     add is a function that uses counter
//     __device__ void (*hook)() = add;         hook is a datum that uses add
//     __global__ void run() { hook(); }        run is a kernel that uses hook
//
// The graph may have too many edges: where it cannot tell who uses a name, every candidate does.
#pragma once

#include "gpu_ld/formats/device_code.hpp"

namespace gpu_ld::device_code {

struct Definition {
  enum class Kind : std::uint8_t {
    function,
    kernel,
    literal,  // The compiler made it and nothing writes to it: a string, a vtable, a table of sin().
    datum,    // It is a variable or a `const` table. Device code does not tell which.
  };
  enum class Binding : std::uint8_t { local, weak, global };

  Kind kind = Kind::function;
  Binding binding = Binding::local;
  Names uses = {};
};

using Graph = std::map<std::string, Definition, std::less<>>;

// Returns one graph for all the fatbin's architectures. Shared memory is left out, since it lasts only for a
// launch.
Graph graph_of(const fatbin::Fatbin& fatbin);

}  // namespace gpu_ld::device_code
