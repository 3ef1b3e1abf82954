// Chooses the libraries of a link. A CUDA link always gets the runtime cudart, and cudadevrt, the runtime for
// kernels that launch kernels. It gets any other library only for a symbol that nothing on the line defines.
//
// A library may have needs of its own, so the choice goes in rounds. Each round *demands* files. The loop in
// plan/link.cpp adds them to the inputs, resolves the symbols again and starts the next round. Take a program
// that calls cufftXtSetCallback, which only the static cuFFT implements:
//
//     Round   Finds                                              Demands
//     1       main.o needs cufftXtSetCallback.                   libcufft_static.a
//     2       A member of that needs a function of culibos.      libculibos.a
//     3       Only the runtime's functions are still missing.    libcudart_static.a
//     4       Nothing of the toolkit's is missing.               nothing
//
// The round that demands nothing completes the list with the libraries that the line names, and with the
// runtimes of C++, Fortran and OpenMP.
#pragma once

#include "gpu_ld/libraries/library.hpp"
#include "gpu_ld/libraries/toolkit_choice.hpp"
#include "gpu_ld/libraries/versions.hpp"

namespace gpu_ld {

// How much a link has to do with CUDA, in ascending order.
enum class CudaUse {
  none,
  possible,  // Nothing is added, but a failure may still be about CUDA.
  cuda,      // The link holds CUDA or OpenACC code, or needs a symbol of the toolkit.
};

// A file that the next round must find among the inputs. These are the arguments of
// `InputReader::with_library`.
struct LibraryDemand {
  std::string path;
  std::optional<std::size_t> position = {};  // If this is set, the file replaces the input that is there.
};

// What the rounds so far have decided.
struct Libraries {
  CudaUse cuda_use = CudaUse::none;
  std::vector<Library> chosen;
  std::optional<RuntimeVersion> runtime_version;
  // Whether a round has decided on cudart. It may have decided on none, under --gpu-cudart=none.
  bool is_runtime_decided = false;
  bool has_static_runtime = false;
  std::vector<Message> findings;

  // These are the demands of the last round alone. If there is none, the choice is complete.
  std::vector<LibraryDemand> demands;
};

// Does one round. `so_far` is the result of the round before, and is empty for the first.
Libraries choose_libraries(const ResolvedInputs& resolved, const ToolkitChoice& choice,
                           const LibraryNeeds& library_needs, Libraries so_far);

}  // namespace gpu_ld
