// A C++ symbol spells out the types of its parameters, and headers choose those types by the compiler's
// settings. So one declaration can give two symbols: `greet(std::string)` in one object, and
// `greet(std::__cxx11::basic_string<char, ...>)` in another. These functions see through the difference.
#pragma once

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

// The name as the source has it, whatever the settings were.
std::string source_name(std::string_view symbol);

// "ns::fill" for `void ns::fill<float>(float*)`, which its overloads and other instances share.
std::string base_name(std::string_view symbol);

// Whether it is an instance of a function template, or a member of an instance of a class template.
bool is_template_instance(std::string_view symbol);

// Whether it belongs to the C++ standard library or its runtime.
bool is_standard_name(std::string_view symbol);

struct Spelling {
  std::string_view symbol;
  const Object* object = nullptr;
};

// Which setting made two symbols of one `source_name`. Nothing if they are not such a pair.
std::optional<Message> explain_spellings(const Inputs& inputs, const Spelling& needed,
                                         const Spelling& defined);

// From version 18 on, clang writes the type of some template arguments into the symbol. Whether the two agree
// up to such a type, and so may be one instance.
bool differ_in_clang_mangling(std::string_view one, std::string_view other);

// The cure for a template instance that nothing defines.
std::string how_to_instantiate(std::string_view symbol);

}  // namespace gpu_ld
