#include "gpu_ld/inputs/object.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_file.hpp"
#include "gpu_ld/formats/lto.hpp"
#include "gpu_ld/inputs/toolkit_library.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// A module refers to its register function in a stub, and a stub to the wrapper of each module. We leave
// those references out: which device link a module gets is ours to decide, and an old stub must not drag in
// modules that the program does not need. They stay in the kinds of object for which we make no device link.
bool is_left_out_reference(const Object& object, std::string_view name) {
  if (!starts_with_any(name, {cuda::register_prefix, cuda::wrapper_prefix})) return false;
  return object.kind == Object::Kind::elf || object.machine == coff::machine_x64;
}

void add_symbols(Object& object, const std::vector<LinkSymbol>& symbols, SymbolTable& table) {
  object.symbols.reserve(symbols.size());
  std::vector<std::string_view> names;
  names.reserve(symbols.size());
  for (auto [name, kind] : symbols) {
    if (!is_definition(kind) && !object.is_shared() && name.starts_with("__")) {
      // 32-bit Windows puts one more underscore before each C name.
      if (starts_with_any(name, {"__cudaRegister", "___cudaRegister"})) object.calls_cuda_registration = true;
      if (is_left_out_reference(object, name)) continue;
    }
    // `f@@VERSION` is the default version of f, and so defines f.
    if (object.kind == Object::Kind::elf) name = name.substr(0, name.find("@@"));
    names.push_back(name);
    object.symbols.push_back({.kind = kind});
  }
  const std::vector<SymbolId> ids = table.intern_all(names);
  for (std::size_t i = 0; i < ids.size(); ++i) object.symbols[i].id = ids[i];
}

bool is_sign_of_gpu_code(const LinkSymbol& symbol) {
  return starts_with_any(symbol.name, {"__cuda", "cuda", cuda::wrapper_prefix, "GOACC_", "GOMP_target"});
}

void read_marker_sections(Object& object, const elf::File& file) {
  object.has_gcc_lto = !file.sections_starting_with(".gnu.lto_").empty();
  object.has_gcc_offload = !file.sections_starting_with(".gnu.offload_lto_").empty();
  const auto offloading = file.find_section(".llvm.offloading");
  object.has_clang_offload = offloading && contains(offloading->data, "nvptx");
  if (const auto record = file.find_section(cuda::headers_section)) {
    object.headers_version = CudaVersion::parse(record->data);
  }
}

void read_elf(Object& object, SymbolTable& table) {
  const elf::File file(object.bytes);
  object.machine = file.header().e_machine;
  if (!file.is_object()) {
    object.kind = Object::Kind::shared;
    object.toolkit_library = toolkit_library_in(object.origin.file, object.bytes).value_or("");
    add_symbols(object, file.symbols(SHT_DYNSYM).link_symbols(), table);
    return;
  }

  object.kind = Object::Kind::elf;
  std::vector<LinkSymbol> symbols = file.symbols().link_symbols();
  // A slim object has only gcc's intermediate code, whose symbols are in a table of their own.
  const bool is_slim = std::ranges::find(symbols, "__gnu_lto_slim", &LinkSymbol::name) != symbols.end();
  if (is_slim) symbols = lto::gcc_symbols(file);
  add_symbols(object, symbols, table);

  // A Haskell object can have ten thousand sections, so that many are searched only if a symbol gives a
  // reason.
  constexpr std::size_t many_sections = 256;
  const bool may_have_gpu_code = std::ranges::any_of(symbols, is_sign_of_gpu_code);
  if (may_have_gpu_code || file.section_count() <= many_sections) read_marker_sections(object, file);
  if (may_have_gpu_code) object.cuda = cuda::read(file);
}

// The device code in bitcode shows only once that is compiled, so bitcode that has any is left unread. So is
// bitcode for another system than Linux.
void read_bitcode(Object& object, SymbolTable& table) {
  object.kind = Object::Kind::bitcode;
  object.calls_cuda_registration = contains(object.bytes, "__cudaRegister");
  if (object.calls_cuda_registration || contains(object.bytes, ".llvm.offloading")) return;
  const auto [target, symbols] = lto::bitcode_symbols(object.bytes);
  if (!contains(target, "-linux")) return;
  if (target.starts_with("x86_64-")) object.machine = EM_X86_64;
  if (target.starts_with("aarch64-")) object.machine = EM_AARCH64;
  add_symbols(object, symbols, table);
}

void read_coff(Object& object, SymbolTable& table) {
  object.kind = Object::Kind::coff;
  // A member of an import library stands for a name in a DLL, and for the pointer to it.
  if (const auto import = coff::as_import(object.bytes)) {
    object.machine = import->machine;
    for (const char* prefix : {"", "__imp_"}) {
      const SymbolId symbol = table.intern_copy(fmt::format("{}{}", prefix, import->name));
      object.symbols.push_back({symbol, LinkSymbol::Kind::defined});
    }
    return;
  }

  const coff::File file(object.bytes);
  object.machine = file.machine();
  add_symbols(object, file.link_symbols(), table);
  const auto has_wrappers = [](const coff::Section& section) { return section.name.starts_with(".nvFatBi"); };
  if (object.machine != coff::machine_x64 || std::ranges::none_of(file.sections(), has_wrappers)) return;
  object.view = ElfView(object.bytes);
  object.cuda = cuda::read(object.view.file());
  object.bytes = object.view.bytes();
}

void read_by_format(Object& object, SymbolTable& table) {
  if (!object.origin.member && device_file::is_device_file(object.origin.file, object.bytes)) {
    object.kind = Object::Kind::device_file;
  } else if (elf::is_supported(object.bytes)) {
    read_elf(object, table);
  } else if (lto::is_bitcode(object.bytes)) {
    read_bitcode(object, table);
  } else if (coff::looks_like_object(object.bytes)) {
    read_coff(object, table);
  }
}

}  // namespace

bool Object::is_pure_device_link(const SymbolTable& table) const {
  if (cuda.registered_ids.empty() || !cuda.whole_programs.empty()) return false;
  return std::ranges::all_of(symbols, [&](const Symbol& symbol) {
    if (!is_definition(symbol.kind)) return true;
    // MSVC makes a weak symbol of every literal.
    if (kind == Kind::coff && symbol.kind == LinkSymbol::Kind::weak_defined) return true;
    return starts_with_any(table.name(symbol.id), {cuda::register_prefix, cuda::image_prefix});
  });
}

const device_code::Symbols& Object::device_symbols(const fatbin::Fatbin& code) const {
  if (const auto known = known_device_symbols.find(&code); known != known_device_symbols.end()) {
    return known->second;
  }
  device_code::Symbols found = reading(origin.name(), [&] { return device_code::symbols_of(code); });
  return known_device_symbols.emplace(&code, std::move(found)).first->second;
}

bool Object::defines_on_device(std::string_view symbol) const {
  return std::ranges::any_of(cuda.fatbins(), [&](const fatbin::Fatbin* code) {
    return device_symbols(*code).defined.contains(symbol);
  });
}

std::vector<std::string_view> Object::needed_libraries() const {
  if (kind != Kind::shared) return {};
  return reading(origin.name(), [&] { return elf::File(bytes).dynamic_strings(DT_NEEDED); });
}

bool Object::has_device_code_section() const try {
  return elf::File(bytes).find_section(cuda::wrappers_section).has_value();
} catch (const Error&) {
  return false;  // A damaged library is the linker's to judge.
}

bool Object::is_cuda_library() const try {
  const auto is_of_toolkit = [](std::string_view file) { return toolkit_library_name(file).has_value(); };
  return is_shared() && (has_device_code_section() || std::ranges::any_of(needed_libraries(), is_of_toolkit));
} catch (const Error&) {
  return false;  // A damaged library is the linker's to judge.
}

Object read_object(Origin origin, Bytes bytes, SymbolTable& table) {
  constexpr std::size_t large_object_size = 256 << 10;
  if (bytes.size() > large_object_size) limit_mapped_memory();
  Object object{.origin = std::move(origin), .bytes = bytes, .contents = bytes};
  try {
    reading(object.origin.name(), [&] { read_by_format(object, table); });
  } catch (const Error&) {
    if (object.kind != Object::Kind::shared && cuda::has_signs_of_cuda(object.bytes)) throw;
    object.kind = Object::Kind::foreign;
    object.symbols.clear();
  }
  return object;
}

}  // namespace gpu_ld
