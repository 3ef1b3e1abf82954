#include "gpu_ld/plan/own_kernels.hpp"

namespace gpu_ld {
namespace {

// Whether a function of the runtime, or one of its C++ wrappers, launches a kernel or is given the address of
// a kernel or a device variable.
bool concerns_registered_code(std::string_view function) {
  return contains_any(function, {"__cudaPushCallConfiguration", "__cudaPopCallConfiguration", "cudaLaunch",
                                 "cudaFunc", "cudaOccupancy", "cudaGetKernel", "cudaGraphAddKernelNode",
                                 "cudaMemcpyToSymbol", "cudaMemcpyFromSymbol", "cudaGetSymbol"});
}

// Returns the numbers of the code sections that call such a function. Each inline function has a section of
// its own, named `.text.NAME`, so the relocations of that section tell what the function calls.
std::set<std::uint32_t> sections_that_launch(const elf::File& file) {
  const elf::SymbolTable symbols = file.symbols();
  std::vector<bool> is_launch(symbols.size());
  for (std::size_t i = 1; i < symbols.size(); ++i) {
    const elf::Symbol symbol = symbols[i];
    // The C++ wrappers are static functions, and a call of one may name its section in place of its symbol.
    const std::string_view name =
        symbol.type == STT_SECTION ? file.section(symbol.section).name : symbol.name;
    const bool may_be_runtime_or_wrapper = !symbol.is_defined() || symbol.binding == STB_LOCAL;
    is_launch[i] = may_be_runtime_or_wrapper && concerns_registered_code(name);
  }
  std::set<std::uint32_t> sections;
  for (const elf::Section& table : file.sections_starting_with(".rela.text.")) {
    for (std::size_t at = 0; at < table.data.size(); at += sizeof(Elf64_Rela)) {
      const std::size_t symbol = ELF64_R_SYM(load<Elf64_Rela>(table.data, at, "a relocation table").r_info);
      if (symbol < symbols.size() && is_launch[symbol]) sections.insert(table.header.sh_info);
    }
  }
  return sections;
}

bool is_exported_function(const elf::Symbol& symbol) {
  return symbol.is_defined() && symbol.type == STT_FUNC && symbol.binding != STB_LOCAL &&
         ELF64_ST_VISIBILITY(symbol.other) == STV_DEFAULT;
}

// An inline function is weak and in a section group. One that the user has declared weak is in none.
bool is_inline_function(const elf::File& file, const elf::Symbol& symbol) {
  return symbol.binding == STB_WEAK && symbol.section < file.section_count() &&
         (file.section(symbol.section).header.sh_flags & SHF_GROUP) != 0;
}

// Returns the exported functions of an object that take part in a launch, among those that `can_exist_twice`.
// They are the kernels' host functions, their launch stubs, and the inline functions that launch.
std::vector<std::string_view> functions_to_bind(
    const elf::File& file,
    const std::function<bool(std::string_view name, bool is_inline)>& can_exist_twice) {
  const std::set<std::uint32_t> launchers = sections_that_launch(file);
  std::vector<std::string_view> functions;
  std::vector<std::string_view> possible_kernels;
  for (const elf::Symbol& symbol : file.symbols().all()) {
    if (!is_exported_function(symbol)) continue;
    const bool is_inline = is_inline_function(file, symbol);
    if (!can_exist_twice(symbol.name, is_inline)) continue;
    if (contains(symbol.name, "__device_stub_") || (is_inline && launchers.contains(symbol.section))) {
      functions.push_back(symbol.name);
    } else {
      possible_kernels.push_back(symbol.name);
    }
  }
  // A kernel is registered by its name, so the object holds that as a string. But __func__ makes a string of
  // a plain function's name too, so a name that is not mangled counts only if it has a launch stub.
  for (const std::string_view name : cuda::possibly_registered(file, possible_kernels)) {
    if (name.starts_with("_Z") || cuda::has_launch_stub(file.symbols().names(), name))
      functions.push_back(name);
  }
  return functions;
}

// Marks, by SymbolId, what is defined in a shared library on the line whose kernels are with another runtime
// than the output's. The result is empty if there is no such library.
std::vector<bool> defined_under_other_runtimes(const Link& link) {
  std::vector<bool> is_defined;
  for (const Input& input : link.inputs().sequence) {
    const Object* library = input.object;
    if (library == nullptr || !library->is_shared() || !input.toolkit_library.empty() ||
        !library->has_device_code_section())
      continue;
    // A library that leaves this function undefined uses the shared runtime.
    const Symbol runtime_call{link.inputs().symbol("__cudaUnregisterFatBinary"), LinkSymbol::Kind::undefined};
    const bool shares_our_runtime = !link.libraries.has_static_runtime && library->has(runtime_call);
    if (shares_our_runtime) continue;
    is_defined.resize(link.inputs().symbols().size());
    for (const Symbol& symbol : library->symbols) {
      if (is_definition(symbol.kind)) is_defined[symbol.id] = true;
    }
  }
  return is_defined;
}

}  // namespace

std::vector<elf::NewSymbol> bind_own_kernels(const Link& link) {
  const Inputs& inputs = link.inputs();
  const bool is_library = link.request().makes_shared_library();
  const bool binds_inline_functions = is_library && link.libraries.has_static_runtime;
  const std::vector<bool> is_in_other_library = defined_under_other_runtimes(link);
  if (!binds_inline_functions && is_in_other_library.empty()) return {};

  const auto can_exist_twice = [&](std::string_view name, bool is_inline) {
    const auto symbol = inputs.symbols().find(name);
    const Object* definer = symbol ? link.resolution()[*symbol].definer : nullptr;
    if (definer == nullptr || definer->is_shared()) return false;
    if (is_inline && binds_inline_functions) return true;
    return *symbol < is_in_other_library.size() && is_in_other_library[*symbol];
  };
  std::set<std::string_view> names;
  for (const Taken& taken : link.resolution().taken) {
    const Object& object = *taken.object;
    if (object.is_shared() || object.cuda.empty() || static_toolkit_library_of(&object)) continue;
    const auto functions = reading(
        object.origin.name(), [&] { return functions_to_bind(elf::File(object.bytes), can_exist_twice); });
    names.insert(functions.begin(), functions.end());
  }

  // A protected function is exported, but the library's own calls stay inside it. A program's calls always
  // do, so its functions are hidden, which keeps them from capturing the calls of its libraries.
  const std::uint8_t visibility = is_library ? STV_PROTECTED : STV_HIDDEN;
  std::vector<elf::NewSymbol> references;
  for (const std::string_view name : names)
    references.push_back({.name = std::string(name), .visibility = visibility});
  return references;
}

}  // namespace gpu_ld
