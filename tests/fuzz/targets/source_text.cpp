#include "gpu_ld/formats/source_text.hpp"

#include "gpu_ld/compile/ingredients.hpp"
#include "harness.hpp"

void gpu_ld::fuzz::test_one(Bytes input) {
  std::size_t last = 0;
  for (const SourceLine& line : logical_lines(input)) {
    require(line.number > last && !line.text.empty(), "lines come in order, and hold something");
    last = line.number;
  }
  for (const std::string& file : files_in_rule(input)) require(!file.empty(), "a file has a name");
}
