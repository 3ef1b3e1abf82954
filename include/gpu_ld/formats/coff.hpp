// COFF is the object format of Windows, and a program or a DLL is a COFF file behind a DOS header. An import
// library is an archive of tiny "short import" records, each saying that a DLL exports one name; it defines
// that name and a pointer to it, `__imp_NAME`.
//
// On 32-bit x86 a name shows its calling convention: `_f` for cdecl, and `_f@8` for stdcall with eight
// bytes of arguments.
#pragma once

#include "gpu_ld/formats/bytes.hpp"
#include "gpu_ld/formats/symbol.hpp"

namespace gpu_ld::coff {

constexpr std::uint16_t machine_x86 = 0x14c;
constexpr std::uint16_t machine_x64 = 0x8664;
constexpr std::uint16_t machine_arm64 = 0xaa64;

// These structures are the records of the file, byte for byte.
#pragma pack(push, 1)
struct FileHeader {
  std::uint16_t machine = 0;
  std::uint16_t section_count = 0;
  std::uint32_t time = 0;
  std::uint32_t symbols_at = 0;
  std::uint32_t symbol_count = 0;
  std::uint16_t optional_header_size = 0;
  std::uint16_t characteristics = 0;
};

struct SectionHeader {
  std::uint64_t name = 0;  // This holds eight characters, or "/OFFSET" for a name in the string table.
  std::uint32_t virtual_size = 0;
  std::uint32_t virtual_address = 0;
  std::uint32_t size = 0;
  std::uint32_t data_at = 0;
  std::uint32_t relocations_at = 0;
  std::uint32_t lines_at = 0;
  std::uint16_t relocation_count = 0;
  std::uint16_t line_count = 0;
  std::uint32_t characteristics = 0;
};

// A record can also hold a short name itself, in place of the first two members.
struct SymbolRecord {
  std::uint32_t zero = 0;
  std::uint32_t name_at = 0;
  std::uint32_t value = 0;
  std::uint16_t section = 0;
  std::uint16_t type = 0;
  std::uint8_t storage_class = 0;
  std::uint8_t auxiliary_count = 0;
};

// The addend of a relocation is in the place that it applies to.
struct Relocation {
  std::uint32_t offset = 0;
  std::uint32_t symbol = 0;
  std::uint16_t type = 0;
};
#pragma pack(pop)

// Microsoft calls these IMAGE_REL_AMD64_ADDR64, ADDR32NB and REL32.
constexpr std::uint16_t relocation_address = 1;
constexpr std::uint16_t relocation_offset_in_image = 3;
constexpr std::uint16_t relocation_distance = 4;

constexpr std::uint8_t class_external = 2;
constexpr std::uint8_t class_static = 3;
constexpr std::uint16_t type_function = 0x20;

// This is a bit of the file's characteristics.
constexpr std::uint16_t file_is_dll = 0x2000;

// These are bits of a section's characteristics.
constexpr std::uint32_t section_has_code = 0x20;
constexpr std::uint32_t section_has_data = 0x40;
constexpr std::uint32_t section_is_removed = 0x800;
constexpr std::uint32_t section_is_discardable = 0x02000000;
constexpr std::uint32_t section_is_executable = 0x20000000;
constexpr std::uint32_t section_is_readable = 0x40000000;
constexpr std::uint32_t section_is_writable = 0x80000000;
// The section has over 65,534 relocations, and the first only holds their number.
constexpr std::uint32_t many_relocations = 0x01000000;

// Four bits of the characteristics hold the alignment: 1 for one byte, 2 for two, 3 for four, and so on.
constexpr int alignment_shift = 20;
constexpr std::uint32_t alignment_as_bits(std::uint64_t alignment) {
  return static_cast<std::uint32_t>(std::bit_width(alignment)) << alignment_shift;
}
constexpr std::uint64_t alignment_of(const SectionHeader& header) {
  const std::uint32_t bits = (header.characteristics >> alignment_shift) & 0xf;
  return (std::uint64_t{1} << bits) / 2;
}

struct Section {
  std::string_view name;  // In a program or a DLL it may be cut to eight characters.
  SectionHeader header;
  std::uint64_t address = 0;
  Bytes data = {};
};

struct Symbol {
  std::string_view name;
  std::uint32_t number = 0;  // Relocations refer to the symbol by this number.
  std::uint32_t value = 0;
  // Sections count from 1. An undefined symbol has 0, and one that is in no section has less.
  std::int32_t section = 0;
  std::optional<LinkSymbol::Kind> kind = {};  // A local symbol has none.
};

class File {
 public:
  explicit File(Bytes bytes);

  std::uint16_t machine() const { return header_.machine; }
  bool is_object() const { return header_.optional_header_size == 0; }
  bool is_dll() const { return (header_.characteristics & file_is_dll) != 0; }

  std::vector<Section> sections() const;
  std::vector<Symbol> symbols() const;
  std::vector<LinkSymbol> link_symbols() const;
  std::vector<Relocation> relocations_of(const Section& section) const;

 private:
  LinkSymbol::Kind kind_of_external(const Symbol& symbol) const;

  Bytes bytes_;
  FileHeader header_;
  std::uint64_t base_ = 0;
  std::size_t symbol_size_ = sizeof(SymbolRecord);
  Bytes sections_;
  Bytes symbols_;
  Bytes names_;
};

// COFF has no magic number; this goes by the machines that CUDA has run on.
bool looks_like_object(Bytes bytes);

// Returns whether the bytes are those of a program or a DLL.
bool is_image(Bytes bytes);

struct Import {
  std::uint16_t machine = 0;
  std::string_view name;
};

// The bytes must be ones that `looks_like_object` accepts.
std::optional<Import> as_import(Bytes bytes);

// MSVC leaves directives in an object that name its runtime's libraries. lld would look for those, and GNU ld
// calls them corrupt. This returns a copy without them, if there are any.
std::optional<std::string> without_msvc_libraries(Bytes object);

constexpr int word_size(std::uint16_t machine) { return machine == machine_x86 ? 32 : 64; }

// Returns the name as C source has it, without `__imp_` and the marks of the calling convention.
std::string_view undecorated(std::string_view symbol, std::uint16_t machine);

}  // namespace gpu_ld::coff
