#include "gpu_ld/formats/object_writer.hpp"

#include <array>
#include <deque>
#include <unordered_map>

#include "gpu_ld/formats/coff.hpp"

namespace gpu_ld {
namespace {

using std::uint16_t, std::uint32_t;

uint32_t characteristics_of(const elf::NewSection& section) {
  constexpr uint32_t aligned_to_8 = 0x00400000;
  constexpr uint32_t readable = 0x40000000;
  constexpr uint32_t code = 0x20000020;
  constexpr uint32_t data = 0x40;
  constexpr uint32_t writable = 0x80000000;
  return aligned_to_8 | readable | ((section.flags & SHF_EXECINSTR) != 0 ? code : data) |
         ((section.flags & SHF_WRITE) != 0 ? writable : 0);
}

class CoffWriter {
 public:
  explicit CoffWriter(const elf::NewObject& object) : object_(object) {}

  void write(const std::string& path) && {
    for (const elf::NewSymbol& symbol : object_.symbols) add_symbol(symbol);
    std::string headers;
    for (const elf::NewSection& section : object_.sections) headers += bytes_of(add_section(section));
    const coff::FileHeader header{.machine = object_.machine,
                                  .section_count = static_cast<uint16_t>(object_.sections.size()),
                                  .symbols_at = offset(),
                                  .symbol_count = static_cast<uint32_t>(symbols_.size() / symbol_size)};
    pieces_.front() = keep(bytes_of(header) + headers);
    append(pieces_, {symbols_, keep(bytes_of(static_cast<uint32_t>(names_.size() + 4))), names_});
    write_file(path, pieces_);
  }

 private:
  static constexpr std::size_t symbol_size = 18;

  Bytes keep(std::string bytes) { return kept_.emplace_back(std::move(bytes)); }

  // Where the next piece goes.
  uint32_t offset() const {
    std::uint64_t size = sizeof(coff::FileHeader) + object_.sections.size() * sizeof(coff::SectionHeader);
    for (const Bytes piece : pieces_) size += piece.size();
    if (size > UINT32_MAX) throw Error("the device code is too large for a Windows object");
    return static_cast<uint32_t>(size);
  }

  uint32_t add_name(const std::string& name) {
    const auto place = static_cast<uint32_t>(names_.size() + 4);  // The table starts with its size.
    names_.append(name).push_back('\0');
    return place;
  }

  void add_symbol(const elf::NewSymbol& symbol) {
    if (symbol.section == SHN_UNDEF && symbol.binding == STB_WEAK) return void(numbers_[symbol.name]);
    numbers_[symbol.name] = static_cast<uint32_t>(symbols_.size() / symbol_size);
    const bool is_code =
        symbol.section != SHN_UNDEF && (object_.sections.at(symbol.section - 1U).flags & SHF_EXECINSTR) != 0;
    symbols_ +=
        bytes_of(std::array<uint32_t, 3>{0, add_name(symbol.name), static_cast<uint32_t>(symbol.offset)});
    symbols_ += bytes_of(
        std::array<uint16_t, 3>{symbol.section, is_code ? coff::type_function : uint16_t{},
                                symbol.binding == STB_LOCAL ? coff::class_static : coff::class_external});
  }

  // It puts the addends into `data`.
  std::string relocate(const elf::NewSection& section, std::string& data) {
    std::string table;
    for (const auto& [place, type, symbol, addend] : section.relocations) {
      if (!numbers_.contains(symbol)) add_symbol({symbol});
      const std::optional<uint32_t> number = numbers_[symbol];
      if (!number) continue;
      const bool is_address = type == R_X86_64_64;
      const std::string value =
          is_address ? bytes_of(addend) : bytes_of(static_cast<std::int32_t>(addend + 4));
      data.replace(place, value.size(), value);
      table += bytes_of(coff::Relocation{static_cast<uint32_t>(place), *number,
                                         is_address ? coff::relocation_address : coff::relocation_distance});
    }
    return table;
  }

  coff::SectionHeader add_section(const elf::NewSection& section) {
    std::string name = section.type == SHT_INIT_ARRAY ? ".ctors" : section.name;
    if (name.size() > 8) name = fmt::format("/{}", add_name(name));
    name.resize(8);
    coff::SectionHeader header{.name = load<std::uint64_t>(name, 0, "a name"),
                               .data_at = offset(),
                               .characteristics = characteristics_of(section)};
    std::string data;
    for (const Bytes piece : section.pieces)
      section.relocations.empty() ? pieces_.push_back(piece) : void(data += piece);
    std::string table = relocate(section, data);
    pieces_.push_back(keep(std::move(data)));
    header.size = offset() - header.data_at;
    header.relocations_at = table.empty() ? 0 : offset();
    const auto count = static_cast<uint32_t>(table.size() / sizeof(coff::Relocation));
    header.relocation_count = static_cast<uint16_t>(std::min<uint32_t>(count, UINT16_MAX));
    if (count >= UINT16_MAX) {
      header.characteristics |= coff::many_relocations;
      table.insert(0, bytes_of(coff::Relocation{count + 1}));
    }
    pieces_.push_back(keep(std::move(table)));
    return header;
  }

  const elf::NewObject& object_;
  std::vector<Bytes> pieces_ = std::vector<Bytes>(1);  // The first is the headers, which are known last.
  std::deque<std::string> kept_;
  std::string symbols_;
  std::string names_;
  std::unordered_map<std::string, std::optional<uint32_t>> numbers_;  // Unset for a weak reference.
};

}  // namespace

void write_object(const std::string& path, elf::NewObject object) {
  object.machine == coff::machine_x64 ? CoffWriter(object).write(path) : elf::write(path, std::move(object));
}

}  // namespace gpu_ld
