#include "gpu_ld/formats/coff.hpp"

namespace gpu_ld::coff {
namespace {

using std::uint16_t, std::uint32_t, std::uint64_t;

// Short imports and /bigobj objects start with this, then a version and the machine.
constexpr std::string_view extended_magic("\0\0\xff\xff", 4);
constexpr std::string_view image_magic("PE\0\0", 4);
constexpr std::size_t place_of_image_header = 0x3c;

constexpr char class_weak_external = 105;
constexpr uint32_t comdat = 0x1000;  // One copy of the section is kept, as for an inline function.

constexpr const char* what = "the COFF header";

uint16_t machine_of(Bytes bytes) {
  return load<uint16_t>(bytes, bytes.starts_with(extended_magic) ? 6 : 0, what);
}

std::string_view short_name(Bytes record) {
  return record.substr(0, std::min<std::size_t>(record.find('\0'), 8));
}

}  // namespace

File::File(Bytes bytes) : bytes_(bytes) {
  const auto word = [&](uint64_t at) { return load<uint32_t>(bytes, at, what); };
  uint64_t at = is_image(bytes) ? word(place_of_image_header) + image_magic.size() : 0;
  header_ = load<FileHeader>(bytes, at, what);
  uint32_t section_count = header_.section_count;
  at += sizeof header_;
  if (bytes.starts_with(extended_magic)) {
    header_ = {.machine = machine_of(bytes), .symbols_at = word(48), .symbol_count = word(52)};
    section_count = word(44);
    symbol_size_ = 20;
    at = 56;
  }
  if (!is_object()) base_ = machine() == machine_x86 ? word(at + 28) : load<uint64_t>(bytes, at + 24, what);
  sections_ = slice_array(bytes, at + header_.optional_header_size, section_count, sizeof(SectionHeader),
                          "the section table");
  if (header_.symbols_at == 0) return;
  symbols_ = slice_array(bytes, header_.symbols_at, header_.symbol_count, symbol_size_, "the symbol table");
  names_ = bytes.substr(header_.symbols_at + symbols_.size());
}

std::vector<Section> File::sections() const {
  std::vector<Section> sections;
  for (std::size_t at = 0; at < sections_.size(); at += sizeof(SectionHeader)) {
    const auto header = load<SectionHeader>(sections_, at, "the section table");
    std::string_view name = short_name(sections_.substr(at));
    if (const auto offset =
            name.starts_with('/') && !names_.empty() ? parse_number(name.substr(1)) : std::nullopt)
      name = string_at(names_, *offset, "a section's name");
    const uint32_t size =
        is_object() || header.size < header.virtual_size ? header.size : header.virtual_size;
    sections.push_back({name, header, base_ + header.virtual_address,
                        header.data_at != 0 ? slice(bytes_, header.data_at, size, "a section") : Bytes{}});
  }
  return sections;
}

std::vector<Symbol> File::symbols() const {
  using enum LinkSymbol::Kind;
  std::vector<Symbol> symbols;
  for (std::size_t at = 0; at < symbols_.size();) {
    // A name or its offset, a value, a section, a type, a class, and how many auxiliary records follow.
    const Bytes entry = symbols_.substr(at, symbol_size_);
    const auto word = [&](std::size_t offset) { return load<uint32_t>(entry, offset, "a symbol"); };
    Symbol& symbol = symbols.emplace_back();
    symbol.name =
        word(0) == 0 && word(4) != 0 ? string_at(names_, word(4), "a symbol's name") : short_name(entry);
    symbol.number = static_cast<uint32_t>(at / symbol_size_);
    symbol.value = word(8);
    const uint32_t section = symbol_size_ == 20 ? word(12) : word(12) & 0xffff;
    symbol.section = symbol_size_ == 20 || section < 0xff00 ? static_cast<std::int32_t>(section) : -1;
    at += symbol_size_ * (1 + std::size_t{static_cast<std::uint8_t>(entry.back())});

    const char storage = entry[entry.size() - 2];
    if (storage == class_weak_external) symbol.kind = weak_defined;
    if (storage != class_external) continue;
    const bool is_merged =
        symbol.section > 0 && is_object() &&
        (load<SectionHeader>(sections_, (section - 1) * sizeof(SectionHeader), "the section table")
             .characteristics &
         comdat) != 0;
    symbol.kind = is_merged             ? weak_defined
                  : symbol.section != 0 ? defined
                  : symbol.value != 0   ? common
                                        : undefined;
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
  const auto header = load<uint32_t>(bytes, place_of_image_header, what);
  return header < bytes.size() && bytes.substr(header).starts_with(image_magic);
}

std::optional<Import> as_import(Bytes bytes) {
  if (!bytes.starts_with(extended_magic) || load<uint16_t>(bytes, 4, what) != 0) return std::nullopt;
  return Import{machine_of(bytes), string_at(bytes, sizeof(FileHeader), "an imported name")};
}

std::optional<std::string> without_msvc_libraries(Bytes object) {
  std::optional<std::string> copy;
  for (const Section& section : File(object).sections()) {
    const Bytes text = section.name == ".drectve" ? section.data : Bytes{};
    bool is_quoted = false;
    for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
      for (; end < text.size() && (is_quoted || text[end] != ' '); ++end) is_quoted ^= text[end] == '"';
      const std::string directive =
          replace_all(lower_case(std::string(text.substr(start, end - start))), "\"", "");
      const bool is_runtime = starts_with_any(text_after(directive, "defaultlib:", ""),
                                              {"libcmt", "libcpmt", "msvcrt", "msvcprt", "oldnames", "uuid"});
      if (!is_runtime && !directive.starts_with("/failifmismatch:")) continue;
      if (!copy) copy.emplace(object);
      copy->replace(static_cast<std::size_t>(text.data() - object.data()) + start, end - start, end - start,
                    ' ');
    }
  }
  return copy;
}

std::string_view undecorated(std::string_view symbol, uint16_t machine) {
  if (symbol.starts_with("__imp_")) symbol.remove_prefix(6);
  if (machine != machine_x86 || !symbol.starts_with('_')) return symbol;
  return text_after(symbol, "_", "@");
}

}  // namespace gpu_ld::coff
