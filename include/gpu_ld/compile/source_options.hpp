// The options of one CUDA source. The command line wins, with nvcc's options behind -wrapper; then come the
// source's pragmas; and last the variables, ours and nvcc's.
#pragma once

#include "gpu_ld/compile/pragmas.hpp"

namespace gpu_ld {

// Those of the `pragmas` that the request, with nvcc's options of its `line`, leaves in force.
std::vector<Pragma> pragmas_in_force(std::vector<Pragma> pragmas, const Request& request,
                                     const std::vector<nvcc::Match>& line);

// Words for nvcc from its variables, less the options that one of the pragmas replaces.
Strings without_replaced(const Strings& words, const std::vector<Pragma>& pragmas);
void hide_replaced_variables(Command& nvcc, const std::vector<Pragma>& pragmas);

struct SourceOptions {
  Request request;  // As if they all stood on the line.
  bool has_pragmas = false;
  std::vector<Pragma> pragmas = {};  // Those in force.
  std::vector<GivenOption> given = {};
};

SourceOptions options_of_source(const Request& request, const std::string& source);

}  // namespace gpu_ld
