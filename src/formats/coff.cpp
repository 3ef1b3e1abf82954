#include "gpu_ld/formats/coff.hpp"
#include <cstddef>

namespace gpu_ld::coff {
namespace {

using std::uint16_t, std::uint32_t, std::uint64_t;

// Short imports and /bigobj objects start with this, then a version and the machine.
constexpr std::string_view extended_magic("\0\0\xff\xff", 4);
constexpr std::size_t place_of_extended_version = 4;
constexpr std::size_t place_of_extended_machine = 6;

// An object that MSVC has made with /bigobj has a longer header, and four bytes for a section's number.
constexpr std::size_t bigobj_place_of_section_count = 44;
constexpr std::size_t bigobj_place_of_symbols_at = 48;
constexpr std::size_t bigobj_place_of_symbol_count = 52;
constexpr std::size_t bigobj_header_size = 56;
constexpr std::size_t bigobj_symbol_size = 20;

// The DOS header of a program or a DLL says where the real header is, which starts with this magic.
constexpr std::size_t place_of_image_header = 0x3c;
constexpr std::string_view image_magic("PE\0\0", 4);
// The optional header has the address at which the file wants to be loaded.
constexpr std::size_t place_of_32_bit_base = 28;
constexpr std::size_t place_of_64_bit_base = 24;

constexpr char class_weak_external = 105;
// The linker keeps one copy of a section with this bit, as for an inline function.
constexpr uint32_t section_is_comdat = 0x1000;

constexpr const char* coff_header = "the COFF header";

uint16_t machine_of(Bytes bytes) {
  return load<uint16_t>(bytes, bytes.starts_with(extended_magic) ? place_of_extended_machine : 0,
                        coff_header);
}

// A name of up to eight characters stands at the start of its record, and has no null if it fills that room.
std::string_view short_name(Bytes record) {
  return record.substr(0, std::min<std::size_t>(record.find('\0'), 8));
}

std::string_view name_of_symbol(Bytes record, Bytes names) {
  const auto zero = load<uint32_t>(record, offsetof(SymbolRecord, zero), "a symbol");
  const auto name_at = load<uint32_t>(record, offsetof(SymbolRecord, name_at), "a symbol");
  if (zero == 0 && name_at != 0) return string_at(names, name_at, "a symbol's name");
  return short_name(record);
}

std::int32_t section_of_symbol(Bytes record) {
  if (record.size() == bigobj_symbol_size) {
    return load<std::int32_t>(record, offsetof(SymbolRecord, section), "a symbol");
  }
  constexpr uint16_t first_reserved_number = 0xff00;
  const auto section = load<uint16_t>(record, offsetof(SymbolRecord, section), "a symbol");
  return section < first_reserved_number ? section : -1;
}

// Splits the directives for the linker at the spaces that are outside quotes.
std::vector<Bytes> directives_in(Bytes text) {
  std::vector<Bytes> directives;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_quoted = !is_quoted;
    if (text[at] != ' ' || is_quoted) continue;
    directives.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  directives.push_back(text.substr(start));
  return directives;
}

bool is_about_msvc_runtime(Bytes directive) {
  const std::string plain = replace_all(lower_case(std::string(directive)), "\"", "");
  return plain.starts_with("/failifmismatch:") ||
         starts_with_any(text_after(plain, "defaultlib:", ""),
                         {"libcmt", "libcpmt", "msvcrt", "msvcprt", "oldnames", "uuid"});
}

}  // namespace

File::File(Bytes bytes) : bytes_(bytes) {
  const auto word_at = [&](uint64_t offset) { return load<uint32_t>(bytes, offset, coff_header); };
  const uint64_t header_at = is_image(bytes) ? word_at(place_of_image_header) + image_magic.size() : 0;
  header_ = load<FileHeader>(bytes, header_at, coff_header);
  uint32_t section_count = header_.section_count;
  uint64_t end_of_header = header_at + sizeof header_;
  if (bytes.starts_with(extended_magic)) {
    header_ = {.machine = machine_of(bytes),
               .symbols_at = word_at(bigobj_place_of_symbols_at),
               .symbol_count = word_at(bigobj_place_of_symbol_count)};
    section_count = word_at(bigobj_place_of_section_count);
    symbol_size_ = bigobj_symbol_size;
    end_of_header = bigobj_header_size;
  }
  if (!is_object()) {
    base_ = machine() == machine_x86
                ? word_at(end_of_header + place_of_32_bit_base)
                : load<uint64_t>(bytes, end_of_header + place_of_64_bit_base, coff_header);
  }
  sections_ = slice_array(bytes, end_of_header + header_.optional_header_size, section_count,
                          sizeof(SectionHeader), "the section table");
  if (header_.symbols_at == 0) return;
  symbols_ = slice_array(bytes, header_.symbols_at, header_.symbol_count, symbol_size_, "the symbol table");
  names_ = bytes.substr(header_.symbols_at + symbols_.size());
}

std::vector<Section> File::sections() const {
  std::vector<Section> sections;
  for (std::size_t at = 0; at < sections_.size(); at += sizeof(SectionHeader)) {
    const auto header = load<SectionHeader>(sections_, at, "the section table");
    Section section{.name = short_name(sections_.substr(at)),
                    .header = header,
                    .address = base_ + header.virtual_address};
    if (section.name.starts_with('/') && !names_.empty()) {
      const auto offset = parse_number(section.name.substr(1));
      if (offset) section.name = string_at(names_, *offset, "a section's name");
    }
    // In a program or a DLL the data is padded, and the virtual size is the true one.
    const uint32_t size = is_object() ? header.size : std::min<uint32_t>({header.size, header.virtual_size});
    if (header.data_at != 0) section.data = slice(bytes_, header.data_at, size, "a section");
    sections.push_back(section);
  }
  return sections;
}

LinkSymbol::Kind File::kind_of_external(const Symbol& symbol) const {
  // The value of an undefined symbol is the size of a common one.
  if (symbol.section == 0) return symbol.value != 0 ? LinkSymbol::Kind::common : LinkSymbol::Kind::undefined;
  if (symbol.section < 0 || !is_object()) return LinkSymbol::Kind::defined;
  const uint64_t header_at = static_cast<uint64_t>(symbol.section - 1) * sizeof(SectionHeader);
  const auto header = load<SectionHeader>(sections_, header_at, "the section table");
  const bool is_comdat = (header.characteristics & section_is_comdat) != 0;
  return is_comdat ? LinkSymbol::Kind::weak_defined : LinkSymbol::Kind::defined;
}

std::vector<Symbol> File::symbols() const {
  std::vector<Symbol> symbols;
  std::size_t at = 0;
  while (at < symbols_.size()) {
    const Bytes record = symbols_.substr(at, symbol_size_);
    Symbol symbol{.name = name_of_symbol(record, names_),
                  .number = static_cast<uint32_t>(at / symbol_size_),
                  .value = load<uint32_t>(record, offsetof(SymbolRecord, value), "a symbol"),
                  .section = section_of_symbol(record)};
    // A record of either size ends with these two bytes.
    const char storage_class = record[record.size() - 2];
    const std::size_t auxiliary_count = static_cast<std::uint8_t>(record.back());
    if (storage_class == class_weak_external) symbol.kind = LinkSymbol::Kind::weak_defined;
    if (storage_class == class_external) symbol.kind = kind_of_external(symbol);
    symbols.push_back(symbol);
    at += (1 + auxiliary_count) * symbol_size_;
  }
  return symbols;
}

std::vector<LinkSymbol> File::link_symbols() const {
  std::vector<LinkSymbol> globals;
  for (const Symbol& symbol : symbols()) {
    if (symbol.kind) globals.push_back({symbol.name, *symbol.kind});
  }
  return globals;
}

std::vector<Relocation> File::relocations_of(const Section& section) const {
  const auto at = [&](uint64_t index) {
    return load<Relocation>(bytes_, section.header.relocations_at + index * sizeof(Relocation),
                            "a relocation table");
  };
  const bool has_many = (section.header.characteristics & many_relocations) != 0;
  const uint32_t end = has_many ? at(0).offset : section.header.relocation_count;
  std::vector<Relocation> relocations;
  for (uint32_t i = has_many ? 1 : 0; i < end; ++i) relocations.push_back(at(i));
  return relocations;
}

bool looks_like_object(Bytes bytes) {
  return bytes.size() >= sizeof(FileHeader) &&
         is_one_of(machine_of(bytes), {machine_x86, machine_x64, machine_arm64});
}

bool is_image(Bytes bytes) {
  if (!bytes.starts_with("MZ") || bytes.size() < place_of_image_header + 4) return false;
  const auto header = load<uint32_t>(bytes, place_of_image_header, coff_header);
  return header < bytes.size() && bytes.substr(header).starts_with(image_magic);
}

std::optional<Import> as_import(Bytes bytes) {
  if (!bytes.starts_with(extended_magic)) return std::nullopt;
  // A /bigobj object has a later version.
  if (load<uint16_t>(bytes, place_of_extended_version, coff_header) != 0) return std::nullopt;
  return Import{.machine = machine_of(bytes),
                .name = string_at(bytes, sizeof(FileHeader), "an imported name")};
}

std::optional<std::string> without_msvc_libraries(Bytes object) {
  std::optional<std::string> copy;
  for (const Section& section : File(object).sections()) {
    if (section.name != ".drectve") continue;
    for (const Bytes directive : directives_in(section.data)) {
      if (!is_about_msvc_runtime(directive)) continue;
      if (!copy) copy.emplace(object);
      const auto offset = static_cast<std::size_t>(directive.data() - object.data());
      copy->replace(offset, directive.size(), directive.size(), ' ');
    }
  }
  return copy;
}

std::string_view undecorated(std::string_view symbol, uint16_t machine) {
  constexpr std::string_view import_prefix = "__imp_";
  if (symbol.starts_with(import_prefix)) symbol.remove_prefix(import_prefix.size());
  if (machine != machine_x86 || !symbol.starts_with('_')) return symbol;
  return text_after(symbol, "_", "@");
}

}  // namespace gpu_ld::coff
