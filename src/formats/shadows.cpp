#include "gpu_ld/formats/shadows.hpp"

namespace gpu_ld::cuda {
namespace {

std::string static_name(std::string_view symbol) { return "static " + device_code::readable_name(symbol); }

// Linking can make any symbol local, so only its mangling shows that it is static. Either it lies in an
// unnamed namespace, or its last part has an L before it, as in `_ZL6primes` and `_ZN4mathL6primesE`.
bool is_mangled_as_static(std::string_view symbol) {
  if (!symbol.starts_with("_Z") || !contains(symbol, "L")) return false;
  const std::string readable = demangle(symbol);
  const std::string last = readable.substr(readable.rfind(':') + 1);
  return contains_any(symbol, {fmt::format("L{}{}", last.size(), last), "_GLOBAL__N_"});
}

// Takes a host symbol, and returns what `table_name` does for the datum that it would be the shadow of.
std::string name_of_shadow(std::string_view symbol) {
  return is_mangled_as_static(symbol) ? static_name(symbol) : std::string(symbol);
}

// Registration hands the runtime each datum's name as a string. So a constant of an object is a shadow
// only if its name is among these.
device_code::Names strings_in(const elf::File& object) {
  device_code::Names names;
  for (const elf::Section& section : object.sections_starting_with(".rodata")) {
    for (const std::string& text : split(section.data, std::string(1, '\0'))) {
      if (is_identifier_char(text.front())) names.insert(table_name(text));
    }
  }
  return names;
}

// Adds the constant data of `file` to `tables`, and the symbols of its other data to `writable`.
void classify_data(const elf::File& file, device_code::Names& tables,
                   std::vector<std::string_view>& writable) {
  const elf::SymbolTable symbols = file.symbols().size() != 0 ? file.symbols() : file.symbols(SHT_DYNSYM);
  device_code::Names registered;
  if (file.is_object()) {
    const bool has_shadows = contains_any(symbols.names(), {"__cudaRegisterVar", "__cudaRegisterManagedVar"});
    if (!has_shadows) return;
    registered = strings_in(file);
  }
  for (const elf::Symbol& symbol : symbols.all()) {
    if (symbol.type != STT_OBJECT || !symbol.is_defined() || symbol.section >= file.section_count()) continue;
    const bool is_constant = starts_with_any(file.section(symbol.section).name, {".rodata", ".data.rel.ro"});
    if (!is_constant) {
      writable.push_back(symbol.name);
      continue;
    }
    std::string name = name_of_shadow(symbol.name);
    if (!file.is_object() || registered.contains(name)) tables.insert(std::move(name));
  }
}

}  // namespace

std::string table_name(std::string_view datum) {
  const bool is_static = device_code::without_static_prefix(datum) != datum;
  return is_static ? static_name(datum) : std::string(datum);
}

device_code::Names tables_in(std::span<const elf::File> files) {
  device_code::Names tables;
  std::vector<std::string_view> writable;
  for (const elf::File& file : files) classify_data(file, tables, writable);
  // Two sources may each have a static of one name, of which only one is constant.
  for (const std::string_view symbol : writable) {
    if (tables.empty()) break;
    tables.erase(name_of_shadow(symbol));
  }
  return tables;
}

}  // namespace gpu_ld::cuda
