// The object that holds the registration stub: a copy of the code of embedded/stub.c, which explains what the
// stub does, and the table that tells it about this link. Unlike nvcc's stub, it can register the modules of
// other files with its own image, and can hand its own modules to the stub of another file.
#pragma once

#include "gpu_ld/formats/sharing_record.hpp"

namespace gpu_ld {

struct Stub {
  std::uint16_t machine = 0;
  std::string object = {};  // This is the path that the object is written to.
  std::string image_symbol = {};
  Strings ids = {};  // These are the modules that will be in the same file as the stub.

  sharing::Record shared = {};
  // The driver needs these fatbins if it has to link the modules itself, for a GPU that the image lacks.
  std::vector<Bytes> borrowed_code = {};
  std::string output_name = {};  // The stub's messages call the output by this name.
};

// `added_ids` are further modules of the same file, since only nvlink can tell whether the code needs
// cudadevrt. `compiled_stub` is the object of embedded/stub.c for the stub's machine.
void write_stub(Stub stub, const Strings& added_ids, Bytes compiled_stub);

}  // namespace gpu_ld
