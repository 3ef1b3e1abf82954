// Response files. Null bytes cut the input into three, called `a`, `b` and `c`, which may name each other.
#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/support/process.hpp"
#include "harness.hpp"

void gpu_ld::fuzz::test_one(Bytes input) {
  for (const Escaping escaping : {Escaping::always, Escaping::shell}) {
    const Strings words = split_response_file(input, escaping);
    require(split_response_file(to_response_file(words), escaping) == words,
            "arguments survive a response file");
  }

  Strings files = split(confine(input), {"\0", 1});
  files.resize(3);
  provide("a", files[0]);
  provide("b", files[1]);
  provide("c", files[2]);
  for (const std::string& word : ResponseFileExpander().expand({"@a"})) {
    require(!is_one_of(word, {"@a", "@b", "@c"}), "every file is expanded");
  }
}
