// A C++ symbol spells out the types of its parameters, and headers choose those types by the compiler's
// settings. So one declaration can give two symbols: `greet(std::string)` in one object, and
// `greet(std::__cxx11::basic_string<char, ...>)` in another. These functions see through the difference.
#pragma once

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {

// Returns the name as the source has it, whatever the settings were.
std::string source_name(std::string_view symbol);

// Returns "ns::fill" for `void ns::fill<float>(float*)`, which its overloads and other instances share.
std::string base_name(std::string_view symbol);

// Whether the symbol is an instance of a function template, or a member of an instance of a class template.
bool is_template_instance(std::string_view symbol);

// Whether the symbol belongs to the C++ standard library or its runtime.
bool is_standard_name(std::string_view symbol);

// A symbol, with the object that needs or defines it.
struct Spelling {
  std::string_view symbol;
  const Object* object = nullptr;
};

// Says which setting made two symbols of one `source_name`. It returns nothing if they are not such a pair,
// or if the setting is not one that we know.
std::optional<Message> explain_spellings(const Inputs& inputs, const Spelling& needed,
                                         const Spelling& defined);

// From version 18 on, clang writes the type of some template arguments into the symbol. This tells whether
// the two agree up to such a type, and so may be one instance.
bool differ_in_clang_mangling(std::string_view one, std::string_view other);

// Returns the cure for a template instance that nothing defines.
std::string how_to_instantiate(std::string_view symbol);

}  // namespace gpu_ld
