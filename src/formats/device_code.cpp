#include "gpu_ld/formats/device_code.hpp"

#include <array>

namespace gpu_ld::device_code {
namespace {

using fatbin::Entry, fatbin::Kind;

// NVIDIA's bits in a symbol's st_other.
constexpr std::uint8_t kernel_bit = 0x10;
constexpr std::uint8_t memory_space_bits = 0xe0;
constexpr std::uint8_t shared_memory = 0x40;

// Cubins up to this ABI version describe themselves in the ELF header, later ones in notes.
constexpr int last_abi_without_notes = 7;

// A cubin has its tables at both ends. This leaves out the code between them, which can be hundreds of
// megabytes, so only the symbols of the result can be read.
std::string without_code(const Entry& entry) {
  constexpr const char* what = "a cubin";
  auto header = load<Elf64_Ehdr>(unpack_part(entry, 0, sizeof(Elf64_Ehdr)), 0, what);
  const std::string sections = unpack_part(entry, header.e_shoff, entry.size - header.e_shoff);
  const std::uint64_t count =
      header.e_shnum != 0 ? header.e_shnum : load<Elf64_Shdr>(sections, 0, what).sh_size;
  std::uint64_t end = sizeof header;
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto section = load<Elf64_Shdr>(sections, i * sizeof(Elf64_Shdr), what);
    if (is_one_of(section.sh_type,
                  {Elf64_Word{SHT_SYMTAB}, Elf64_Word{SHT_STRTAB}, Elf64_Word{SHT_SYMTAB_SHNDX}}))
      end = std::max(end, section.sh_offset + section.sh_size);
  }
  header.e_shoff = end;
  return bytes_of(header) + unpack_part(entry, sizeof header, end - sizeof header) + sections;
}

void add_cubin_symbols(const Entry& entry, Symbols& symbols) {
  constexpr std::uint64_t large = 1 << 20;
  std::string storage;
  const Bytes cubin = entry.codec == fatbin::Codec::zstd&& entry.size > large ? storage = without_code(entry)
                                                                              : unpack(entry, storage);
  for (const elf::Symbol& symbol : elf::File(cubin).symbols().all()) {
    if (symbol.is_defined()) {
      if (symbol.binding != STB_LOCAL) symbols.defined.emplace(symbol.name);
      if (is_kernel(symbol)) symbols.kernels.emplace(symbol.name);
    } else if (symbol.binding == STB_GLOBAL && !is_in_shared_memory(symbol)) {
      // `extern __shared__` arrays are undefined too, but get their memory from the launch.
      symbols.undefined.emplace(symbol.name);
    }
  }
}

void add_ptx_symbols(std::string_view ptx, Symbols& symbols) {
  constexpr std::size_t longest_declaration = 1 << 16;
  for (std::size_t at = 0; at < ptx.size();) {
    const std::size_t end = std::min(ptx.find('\n', at), ptx.size());
    const std::string_view line = trim(ptx.substr(at, end - at));
    if (starts_with_any(line, {".extern", ".visible", ".weak", ".common", ".entry"})) {
      const std::string_view name = declared_name(ptx.substr(at, longest_declaration));
      if (line.starts_with(".extern")) {
        if (!contains(line, ".shared")) symbols.undefined.emplace(name);
      } else {
        if (!line.starts_with(".entry")) symbols.defined.emplace(name);
        if (contains(line, ".entry")) symbols.kernels.emplace(name);
      }
    }
    at = end + 1;
  }
}

void add_symbols(const Entry& entry, Symbols& symbols) {
  std::string storage;
  if (entry.kind == Kind::cubin) add_cubin_symbols(entry, symbols);
  if (entry.kind == Kind::ptx) add_ptx_symbols(unpack(entry, storage), symbols);
  std::erase_if(symbols.undefined, [&](const std::string& name) {
    return is_provided_by_driver(name) || symbols.defined.contains(name);
  });
}

std::optional<CudaVersion> version_of_cubin(const Entry& entry) {
  std::string storage;
  const elf::File cubin(unpack(entry, storage));
  if (cubin.header().e_ident[EI_ABIVERSION] <= last_abi_without_notes) {
    return CudaVersion{cubin.header().e_version / 10, cubin.header().e_version % 10};
  }
  const auto note = cubin.find_section(".note.nv.tkinfo");
  return note ? CudaVersion::parse(text_after(note->data, "release ", ",")) : std::nullopt;
}

// PTX 8.x came with CUDA 12.x and 9.x with 13.x, except that 12.6 brought no new version.
CudaVersion version_of_ptx(const Entry& entry) {
  const bool after_gap = entry.format_major == 8 && entry.format_minor > 5;
  return {entry.format_major + 4, entry.format_minor + (after_gap ? 1 : 0)};
}

// The oldest toolkit that may have written this format. nvlink reads no newer one than its own.
CudaVersion version_of_lto(const Entry& entry) {
  constexpr auto firsts = std::to_array<std::pair<unsigned, CudaVersion>>({{68, {13, 6}},
                                                                           {67, {13, 3}},
                                                                           {66, {13, 1}},
                                                                           {65, {13, 0}},
                                                                           {64, {12, 8}},
                                                                           {58, {12, 1}},
                                                                           {0, {12, 0}}});
  return std::ranges::find_if(firsts, [&](const auto& first) { return entry.format_minor >= first.first; })
      ->second;
}

}  // namespace

std::vector<const Entry*> telling_entries(const fatbin::Fatbin& fatbin) {
  const Architectures compiled = fatbin.architectures(Kind::cubin);
  std::vector<const Entry*> entries;
  for (const Entry& entry : fatbin.entries) {
    if (entry.kind == Kind::cubin || (entry.kind == Kind::ptx && !is_one_of(entry.architecture, compiled)))
      entries.push_back(&entry);
  }
  return entries;
}

bool is_kernel(const elf::Symbol& symbol) {
  return symbol.type == STT_FUNC && (symbol.other & kernel_bit) != 0;
}

bool is_in_shared_memory(const elf::Symbol& symbol) {
  return (symbol.other & memory_space_bits) == shared_memory;
}

bool is_provided_by_driver(std::string_view name) {
  return is_one_of(name, {"vprintf", "vfprintf", "malloc", "free", "__assertfail", "__profile"}) ||
         starts_with_any(name, {"__cuda_syscall", ".nv.", "__nv_reservedSMEM"});
}

std::string_view declared_name(std::string_view declaration) {
  const auto in_word = [](char c) { return is_identifier_char(c) || c == '$' || c == '.'; };
  int depth = 0;
  for (std::size_t at = 0; at < declaration.size() && declaration[at] != ';' && declaration[at] != '{';) {
    std::size_t end = at;
    while (end < declaration.size() && in_word(declaration[end])) ++end;
    const char first = declaration[at];
    if (end > at && depth == 0 && first != '.' && !is_digit(first)) return declaration.substr(at, end - at);
    if (first == '(') ++depth;
    if (first == ')') --depth;
    at = std::max(end, at + 1);
  }
  return {};
}

Symbols symbols_of(const Entry& entry) {
  Symbols symbols;
  add_symbols(entry, symbols);
  return symbols;
}

Symbols symbols_of(const fatbin::Fatbin& fatbin) {
  Symbols symbols;
  for (const Entry* entry : telling_entries(fatbin)) add_symbols(*entry, symbols);
  return symbols;
}

bool is_opaque(const fatbin::Fatbin& fatbin) {
  return fatbin.has(Kind::lto) && !fatbin.has(Kind::cubin) && !fatbin.has(Kind::ptx);
}

bool is_device_runtime_symbol(std::string_view symbol) {
  return starts_with_any(symbol, {"cuda", "__cuda", "cnp"});
}

std::optional<CudaVersion> toolkit_version(const fatbin::Fatbin& fatbin) {
  // A cubin tells best and LTO code least. Of equals, the one that is soonest decompressed is read.
  const auto entry = std::ranges::min_element(fatbin.entries, {}, [](const Entry& each) {
    const bool must_unpack = each.kind == Kind::cubin && each.codec != fatbin::Codec::none;
    return std::tuple(each.kind != Kind::cubin, each.kind != Kind::ptx, must_unpack ? each.size : 0);
  });
  if (entry == fatbin.entries.end()) return std::nullopt;
  if (entry->kind == Kind::tile) return CudaVersion{entry->format_major >> 8, entry->format_major & 0xff};
  if (entry->kind != Kind::lto)
    return entry->kind == Kind::cubin ? version_of_cubin(*entry) : version_of_ptx(*entry);
  return version_of_lto(*entry);
}

// Of a cubin's flags, one byte is the number and one bit the suffix `a`. From 13.0 on an attribute says that.
Architecture architecture_of(const elf::File& cubin) {
  const std::uint32_t flags = cubin.header().e_flags;
  if (cubin.header().e_ident[EI_ABIVERSION] <= last_abi_without_notes)
    return {flags & 0xff, (flags & 0x800) != 0 ? 'a' : '\0'};
  const auto attributes = cubin.find_section(".nv.compat");
  const bool is_specific = (flags & 0x8) != 0 || (attributes && attributes->data.starts_with("\x02\x09\x01"));
  return {flags >> 8 & 0xff, is_specific ? 'a' : '\0'};
}

unsigned virtual_architecture(const Entry& entry) {
  if (entry.kind != Kind::cubin) return entry.architecture.number;
  std::string storage;
  const elf::File cubin(unpack(entry, storage));
  if (cubin.header().e_ident[EI_ABIVERSION] <= last_abi_without_notes) {
    return cubin.header().e_flags >> 16 & 0xff;
  }
  constexpr std::size_t field = 26;  // After the note's header, its owner and a version.
  const auto note = cubin.find_section(".note.nv.cuinfo");
  return note ? load<std::uint16_t>(note->data, field, "a cubin's note") : entry.architecture.number;
}

// The note's strings are the tool's name, two about its version, and its options.
Strings options_of_ptxas(const Entry& cubin) {
  std::string storage;
  const auto note = elf::File(unpack(cubin, storage)).find_section(".note.nv.tkinfo");
  const Strings texts = split(note ? note->data : "", std::string_view("\0", 1));
  const auto tool = std::ranges::find_if(texts, [](const std::string& text) {
    return is_one_of(text, {"ptxas", "nvlink"});
  });
  if (texts.end() - tool < 4 || *tool != "ptxas") return {};
  return split(tool[3], " ");
}

std::string_view without_static_prefix(std::string_view kernel) {
  if (!kernel.starts_with("__nv_static_")) return kernel;
  const std::string_view length = text_after(kernel, "__nv_static_", "_");
  if (const auto id_length = parse_number(length); id_length && *id_length < kernel.size()) {
    kernel.remove_prefix(std::min<std::size_t>(kernel.size(), 14 + length.size() + *id_length));
  }
  return kernel;
}

std::string readable_name(std::string_view kernel) { return demangle(without_static_prefix(kernel)); }

}  // namespace gpu_ld::device_code
