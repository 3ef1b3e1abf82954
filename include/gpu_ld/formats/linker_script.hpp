// A linker reads any input that is neither an object nor an archive as a script. That is why libc.so and
// libm.a are text on Debian: they say `GROUP ( ... )` and name the real files.
//
// We read the commands that add inputs and symbols. The rest of the language can do both too, in ways that
// only the linker can work out, so a script that uses it is marked as not understood.
#pragma once

#include "gpu_ld/formats/bytes.hpp"

namespace gpu_ld::linker_script {

// One thing that a script adds to the link. `GROUP ( a.so AS_NEEDED ( -lb ) )` gives four of them.
struct Directive {
  enum class Kind {
    file,           // An argument of INPUT, GROUP or STARTUP.
    library,        // Such an argument of the form -lNAME.
    include,        // INCLUDE
    search_folder,  // SEARCH_DIR
    needed_symbol,  // EXTERN or ENTRY
    output,         // OUTPUT
    begin_group,
    end_group,
  };

  Kind kind = Kind::file;
  std::string name = {};
  bool as_needed = false;  // Whether it stands inside AS_NEEDED.
};

struct Script {
  std::vector<Directive> directives;
  bool is_understood = true;
};

// Whether the first few thousand bytes have no null among them.
bool looks_like_text(Bytes bytes);

// A syntax error does not throw, because it is the linker's to report.
Script parse(std::string_view text);

}  // namespace gpu_ld::linker_script
