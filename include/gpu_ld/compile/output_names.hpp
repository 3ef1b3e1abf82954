// The names that gcc would give to the outputs of a compile. A CUDA source's outputs get the same.
#pragma once

#include "gpu_ld/compile/dependency_rule.hpp"

namespace gpu_ld {

// Returns "k.o" for "src/k.cu".
std::string usual_object_name(const std::string& source);

// Where the user wants the result of the compile: a file, or stdout if the name is empty. A link and
// -fsyntax-only leave no result, and then it returns nothing.
std::optional<std::string> destination_of_compile(const Request& request, const std::string& source,
                                                  const DependencyRule& rule);

// What gcc's side files, such as those of --coverage, are called before their suffix:
//
//     -c k.cu              k
//     -c k.cu -o out/x.o   out/x
//     k.cu -o app          app-k
//     k.cu -o k            k
//     k.cu                 a-k
std::string side_file_stem(const Request& request, const std::string& source,
                           const std::optional<std::string>& destination);

}  // namespace gpu_ld
