#include "gpu_ld/formats/object_writer.hpp"

#include <array>
#include <deque>
#include <unordered_map>

namespace gpu_ld {
namespace {

// COFF keeps the addend of a relocation in the place that it applies to, where ELF has a field for it.
struct RelocationKind {
  std::uint16_t in_coff = 0;
  std::uint32_t in_elf = 0;
  std::size_t size = 0;
  // COFF measures a distance from the end of the place, and ELF from its start.
  std::int64_t added_to_addend_in_coff = 0;
};

constexpr std::array<RelocationKind, 3> relocation_kinds = {{
    {.in_coff = coff::relocation_address, .in_elf = R_X86_64_64, .size = 8},
    {.in_coff = coff::relocation_distance, .in_elf = R_X86_64_PC32, .size = 4, .added_to_addend_in_coff = 4},
    // ELF has nothing like this kind, which the tables for unwinding use. Any spare number can stand for it.
    {.in_coff = coff::relocation_offset_in_image, .in_elf = R_X86_64_RELATIVE, .size = 4},
}};

template <typename Number>
const RelocationKind& find_relocation_kind(Number RelocationKind::*format, Number type) {
  const auto kind = std::ranges::find(relocation_kinds, type, format);
  if (kind == relocation_kinds.end()) {
    throw Error(fmt::format("gpu-ld cannot write a relocation of type {} for Windows", type));
  }
  return *kind;
}

std::uint32_t characteristics_of(const elf::NewSection& section) {
  std::uint32_t characteristics = coff::section_is_readable | coff::alignment_as_bits(section.alignment);
  if ((section.flags & SHF_EXECINSTR) != 0) {
    characteristics |= coff::section_has_code | coff::section_is_executable;
  } else {
    characteristics |= coff::section_has_data;
  }
  if ((section.flags & SHF_WRITE) != 0) characteristics |= coff::section_is_writable;
  return characteristics;
}

// The file consists of its header, the section headers, each section's data and relocations, the symbols,
// and the table of names.
class CoffWriter {
 public:
  explicit CoffWriter(const elf::NewObject& object) : object_(object) {}

  void write(const std::string& path) && {
    for (const elf::NewSymbol& symbol : object_.symbols) add_symbol(symbol);
    std::string section_headers;
    for (const elf::NewSection& section : object_.sections) section_headers += bytes_of(add_section(section));

    const coff::FileHeader header{.machine = object_.machine,
                                  .section_count = static_cast<std::uint16_t>(object_.sections.size()),
                                  .symbols_at = offset_of_next_piece(),
                                  .symbol_count = symbol_count()};
    pieces_.insert(pieces_.begin(), keep(bytes_of(header) + section_headers));
    append(pieces_, {symbols_, keep(bytes_of(size_of_name_table())), names_});
    write_file(path, pieces_);
  }

 private:
  Bytes keep(std::string bytes) { return kept_.emplace_back(std::move(bytes)); }

  std::uint32_t symbol_count() const {
    return static_cast<std::uint32_t>(symbols_.size() / sizeof(coff::SymbolRecord));
  }

  // The table starts with its own size, which counts towards it.
  std::uint32_t size_of_name_table() const {
    return static_cast<std::uint32_t>(sizeof(std::uint32_t) + names_.size());
  }

  std::uint32_t offset_of_next_piece() const {
    std::uint64_t size = sizeof(coff::FileHeader) + object_.sections.size() * sizeof(coff::SectionHeader);
    for (const Bytes piece : pieces_) size += piece.size();
    if (size > UINT32_MAX) throw Error("the device code is too large for a Windows object");
    return static_cast<std::uint32_t>(size);
  }

  // Returns the name's offset in the table.
  std::uint32_t add_name(const std::string& name) {
    const std::uint32_t offset = size_of_name_table();
    names_.append(name).push_back('\0');
    return offset;
  }

  void add_symbol(const elf::NewSymbol& symbol) {
    if (symbol.section == SHN_UNDEF && symbol.binding == STB_WEAK) {
      symbol_numbers_.try_emplace(symbol.name, std::nullopt);
      return;
    }
    symbol_numbers_[symbol.name] = symbol_count();
    coff::SymbolRecord record{.name_at = add_name(symbol.name),
                              .value = static_cast<std::uint32_t>(symbol.offset),
                              .section = symbol.section,
                              .storage_class = coff::class_external};
    if (object_.is_in_code(symbol)) record.type = coff::type_function;
    if (symbol.binding == STB_LOCAL) record.storage_class = coff::class_static;
    symbols_ += bytes_of(record);
  }

  // Returns the section's table of relocations, and puts their addends into `data`.
  std::string relocate(const elf::NewSection& section, std::string& data) {
    std::string table;
    for (const elf::Relocation& relocation : section.relocations) {
      if (!symbol_numbers_.contains(relocation.symbol)) add_symbol({.name = relocation.symbol});
      const std::optional<std::uint32_t> symbol = symbol_numbers_.at(relocation.symbol);
      if (!symbol) continue;
      const RelocationKind& kind = find_relocation_kind(&RelocationKind::in_elf, relocation.type);
      const std::string addend = bytes_of(relocation.addend + kind.added_to_addend_in_coff);
      data.replace(relocation.offset, kind.size, addend.substr(0, kind.size));
      table += bytes_of(coff::Relocation{
          .offset = static_cast<std::uint32_t>(relocation.offset), .symbol = *symbol, .type = kind.in_coff});
    }
    return table;
  }

  // A header has room for eight characters. A longer name goes into the table of names.
  std::uint64_t name_field_of(const elf::NewSection& section) {
    constexpr std::size_t room = 8;
    std::string name = section.type == SHT_INIT_ARRAY ? ".ctors" : section.name;
    if (name.size() > room) name = fmt::format("/{}", add_name(name));
    name.resize(room);
    return load<std::uint64_t>(name, 0, "a name");
  }

  coff::SectionHeader add_section(const elf::NewSection& section) {
    coff::SectionHeader header{.name = name_field_of(section),
                               .data_at = offset_of_next_piece(),
                               .characteristics = characteristics_of(section)};
    std::string relocations;
    if (section.relocations.empty()) {
      // An image can be very large, so it is not copied.
      append(pieces_, section.pieces);
    } else {
      std::string data;
      for (const Bytes piece : section.pieces) data += piece;
      relocations = relocate(section, data);
      pieces_.push_back(keep(std::move(data)));
    }
    header.size = offset_of_next_piece() - header.data_at;
    if (relocations.empty()) return header;

    header.relocations_at = offset_of_next_piece();
    const auto count = static_cast<std::uint32_t>(relocations.size() / sizeof(coff::Relocation));
    header.relocation_count = static_cast<std::uint16_t>(std::min<std::uint32_t>(count, UINT16_MAX));
    if (count >= UINT16_MAX) {
      header.characteristics |= coff::many_relocations;
      relocations.insert(0, bytes_of(coff::Relocation{.offset = count + 1}));
    }
    pieces_.push_back(keep(std::move(relocations)));
    return header;
  }

  const elf::NewObject& object_;
  std::vector<Bytes> pieces_;
  std::deque<std::string> kept_;  // These hold the bytes of the pieces that the writer itself has made.
  std::string symbols_;
  std::string names_;
  // A weak reference has an entry without a number.
  std::unordered_map<std::string, std::optional<std::uint32_t>> symbol_numbers_;
};

}  // namespace

void write_object(const std::string& path, elf::NewObject object) {
  if (object.machine == coff::machine_x64) {
    CoffWriter(object).write(path);
  } else {
    elf::write(path, std::move(object));
  }
}

elf::Relocation in_terms_of_elf(const coff::Relocation& relocation, std::string symbol, Bytes section_data) {
  const RelocationKind& kind = find_relocation_kind(&RelocationKind::in_coff, relocation.type);
  const std::int64_t addend = kind.size == sizeof(std::int64_t)
                                  ? load<std::int64_t>(section_data, relocation.offset, "a section")
                                  : load<std::int32_t>(section_data, relocation.offset, "a section");
  return {.offset = relocation.offset,
          .type = kind.in_elf,
          .symbol = std::move(symbol),
          .addend = addend - kind.added_to_addend_in_coff};
}

}  // namespace gpu_ld
