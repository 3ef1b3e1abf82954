// Takes demangled names apart as text, because the demangler gives no tree.
#include "gpu_ld/report/cxx_names.hpp"

namespace gpu_ld {
namespace {

// Thrust and CUB put everything in an inline namespace such as THRUST_300001_SM_800_900_NS. This returns the
// first such namespace in a demangled name, or an empty string.
std::string_view thrust_namespace(std::string_view name) {
  for (const std::string_view start : {"::THRUST_", "::CUB_"}) {
    const std::size_t at = name.find(start);
    if (at == std::string_view::npos) continue;
    const std::string_view inner = text_after(name.substr(at), "::", ":");
    if (inner.ends_with("_NS")) return inner;
  }
  return {};
}

bool ends_in_operator_keyword(std::string_view name) {
  return name == "operator" || name.ends_with("::operator");
}

// Returns the qualified name without the return type and the parameters, and with `<>` for any template
// arguments. `void ns::fill<float>(float*)` gives `ns::fill<>`.
std::string outline(std::string_view symbol) {
  std::string name = source_name(symbol);
  std::string kept;
  int depth = 0;  // This counts the open angle brackets.
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    // The brackets in `operator<` and `operator()` are part of the name, which runs up to the parameters.
    if (depth == 0 && ends_in_operator_keyword(kept) && !is_identifier_char(c)) {
      const std::size_t parameters = name.find('(', i + 1);
      return kept + name.substr(i, parameters - i);
    }
    if (depth == 0 && c == '(') break;
    if (c == '>') --depth;
    if (depth == 0) kept += c;
    if (depth == 0 && c == ' ') kept.clear();  // What stood before a space was the return type.
    if (c == '<') ++depth;
  }
  // If the first parenthesis was not that of the parameters, the whole name has to do.
  if (kept == "decltype" || kept.empty()) return name;
  return kept;
}

// libc++ keeps its names in the namespace std::__1, which is mangled as St3__1.
bool uses_libcxx(const Inputs& inputs, const Object& object) {
  const auto is_of_libcxx = [&](const Symbol& symbol) {
    return contains(inputs.name_of(symbol.id), "St3__1");
  };
  return std::ranges::any_of(object.symbols, is_of_libcxx) ||
         is_one_of("libc++.so.1", object.needed_libraries());
}

Strings thrust_notes(const Spelling& needed, const Spelling& defined) {
  const auto describe = [](const Spelling& side) {
    const std::string name = demangle(side.symbol);
    const std::string_view inner = thrust_namespace(name);
    return fmt::format("{} has {}", side.object->origin.name(), inner.empty() ? "none" : inner);
  };
  return {fmt::format("Thrust and CUB name a namespace after their version and the GPU architectures: {}, {}",
                      describe(needed), describe(defined)),
          "compile both with the same nvcc and the same -arch or -gencode options, a .cpp file with -x cu",
          "or keep their types out of the functions that the files share"};
}

// Names the objects of two spellings, by whether they have some property that only one of them has.
struct FileWithAndWithout {
  std::string with;
  std::string without;
};

FileWithAndWithout files_by(bool needed_has_it, const Spelling& needed, const Spelling& defined) {
  if (needed_has_it) return {.with = needed.object->origin.name(), .without = defined.object->origin.name()};
  return {.with = defined.object->origin.name(), .without = needed.object->origin.name()};
}

// Whether `symbol` has the type of a template argument no later than the place where it starts to differ from
// `other`, and the two agree apart from such types.
bool differs_by_argument_type(std::string_view symbol, std::string_view other) {
  if (!symbol.starts_with("_Z")) return false;
  const auto first_difference =
      static_cast<std::size_t>(std::ranges::mismatch(symbol, other).in1 - symbol.begin());
  // The type starts with Tn, inside the template's arguments, which start with I and end with E.
  const std::size_t type = symbol.find("Tn", symbol.find('I'));
  if (type > first_difference) return false;
  if (type == first_difference) return true;
  return symbol.substr(symbol.rfind("EE") + 1) == other.substr(other.rfind("EE") + 1);
}

}  // namespace

std::string source_name(std::string_view symbol) {
  std::string name = demangle(symbol);
  for (const std::string_view mark :
       {"[abi:cxx11]", "__cxx11::", "__debug::", "(anonymous namespace)::", "__device_stub__"}) {
    name = replace_all(name, mark, "");
  }
  name = replace_all(name, "std::__1::", "std::");
  name = replace_all(name, "std::__fs::", "std::");
  while (!thrust_namespace(name).empty()) {
    name = replace_all(name, fmt::format("::{}", thrust_namespace(name)), "");
  }
  // Mangling has abbreviations for these classes, but only in the oldest ABI.
  while (contains(name, "> >")) name = replace_all(name, "> >", ">>");
  name = replace_all(name, "basic_string<char, std::char_traits<char>, std::allocator<char>>", "string");
  for (const std::string_view stream : {"istream", "ostream", "iostream"}) {
    name = replace_all(name, fmt::format("basic_{}<char, std::char_traits<char>>", stream), stream);
  }
  return name;
}

std::string base_name(std::string_view symbol) { return replace_all(outline(symbol), "<>", ""); }

bool is_template_instance(std::string_view symbol) { return contains(outline(symbol), "<>"); }

bool is_standard_name(std::string_view symbol) {
  return starts_with_any(base_name(symbol), {"std::", "__gnu_cxx::", "__cxxabiv1::", "__cxa_", "__gxx_"});
}

std::optional<Message> explain_spellings(const Inputs& inputs, const Spelling& needed,
                                         const Spelling& defined) {
  if (source_name(needed.symbol) != source_name(defined.symbol)) return std::nullopt;
  const std::string need = fmt::format("{} needs {}, which {} defines", needed.object->origin.name(),
                                       source_name(needed.symbol), defined.object->origin.name());
  const auto differ_in = [&](std::string_view mark) {
    return contains(demangle(needed.symbol), mark) != contains(demangle(defined.symbol), mark);
  };
  if (thrust_namespace(demangle(needed.symbol)) != thrust_namespace(demangle(defined.symbol))) {
    return Message{need + " with the types of another build of Thrust or CUB", thrust_notes(needed, defined)};
  }
  if (differ_in("__device_stub__")) {
    const auto files = files_by(contains(needed.symbol, "__device_stub__"), needed, defined);
    return Message{
        need + " under another symbol",
        {fmt::format(
             "{} was compiled as CUDA by clang, which calls a kernel __device_stub__NAME, and {} was not",
             files.with, files.without),
         "compile the kernel with nvcc and its users with nvcc or as plain C++, or all of them as CUDA with "
         "clang"}};
  }
  // A return type is not in the symbol, so the rest of the object must tell which library it was made for.
  const bool needs_libcxx = uses_libcxx(inputs, *needed.object);
  const bool libraries_differ = needs_libcxx != uses_libcxx(inputs, *defined.object);
  if (libraries_differ && (differ_in("std::__1::") || differ_in("cxx11"))) {
    const auto files = files_by(needs_libcxx, needed, defined);
    return Message{
        need + " with the types of another C++ library",
        {fmt::format("{} was compiled for libc++, and {} for libstdc++", files.with, files.without),
         fmt::format("compile {} with -stdlib=libstdc++, which is what nvcc uses, or let the files "
                     "share only C types",
                     files.with)}};
  }
  if (differ_in("__debug::")) {
    const auto files = files_by(contains(needed.symbol, "__debug"), needed, defined);
    return Message{need + " with other containers",
                   {fmt::format("only {} was compiled with -D_GLIBCXX_DEBUG; give it to both, or to neither",
                                files.with)}};
  }
  if (!differ_in("cxx11")) return std::nullopt;
  const auto files = files_by(contains(needed.symbol, "cxx11"), needed, defined);
  return Message{need + " for the other ABI of std::string and std::list",
                 {fmt::format("{} was compiled with -D_GLIBCXX_USE_CXX11_ABI=0, and {} with 1", files.without,
                              files.with),
                  "give nvcc and the C++ compiler the same value; a prebuilt library decides which"}};
}

bool differ_in_clang_mangling(std::string_view one, std::string_view other) {
  return differs_by_argument_type(one, other) || differs_by_argument_type(other, one);
}

std::string how_to_instantiate(std::string_view symbol) {
  // Only the symbol of a function template has the return type that the declaration must repeat.
  const std::string name = source_name(symbol);
  const std::string example = outline(symbol).ends_with("<>") ? fmt::format(" (template {};)", name) : "";
  return fmt::format(
      "a file makes only the instances that it uses: instantiate this one explicitly after the template's "
      "definition{}, or move that definition to the header",
      example);
}

}  // namespace gpu_ld
