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

// The records of the file.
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
  std::uint64_t name = 0;  // Eight characters, or "/OFFSET" into the string table.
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

// Its addend is in the place that it applies to.
struct Relocation {
  std::uint32_t offset = 0;
  std::uint32_t symbol = 0;
  std::uint16_t type = 0;
};
#pragma pack(pop)

constexpr std::uint16_t relocation_address = 1;   // IMAGE_REL_AMD64_ADDR64
constexpr std::uint16_t relocation_distance = 4;  // IMAGE_REL_AMD64_REL32, from the end of its four bytes.
constexpr std::uint8_t class_external = 2;
constexpr std::uint8_t class_static = 3;
constexpr std::uint16_t type_function = 0x20;
// The section has over 65,534 relocations, and the first only holds their number.
constexpr std::uint32_t many_relocations = 0x01000000;

struct Section {
  std::string_view name;  // In a program or a DLL it may be cut to eight characters.
  SectionHeader header;
  std::uint64_t address = 0;
  Bytes data;
};

struct Symbol {
  std::string_view name;
  std::uint32_t number = 0;  // As relocations count.
  std::uint32_t value = 0;
  std::int32_t section = 0;              // From 1. 0 is undefined, and below that is in no section.
  std::optional<LinkSymbol::Kind> kind;  // Unset for a local one.
};

class File {
 public:
  explicit File(Bytes bytes);

  std::uint16_t machine() const { return header_.machine; }
  bool is_object() const { return header_.optional_header_size == 0; }
  bool is_dll() const { return (header_.characteristics & 0x2000) != 0; }

  std::vector<Section> sections() const;
  std::vector<Symbol> symbols() const;
  std::vector<LinkSymbol> link_symbols() const;
  std::vector<Relocation> relocations_of(const Section& section) const;

 private:
  Bytes bytes_;
  FileHeader header_;
  std::uint64_t base_ = 0;
  std::size_t symbol_size_ = 18;
  Bytes sections_;
  Bytes symbols_;
  Bytes names_;
};

// COFF has no magic number; this goes by the machines that CUDA has run on.
bool looks_like_object(Bytes bytes);

// A program or a DLL.
bool is_image(Bytes bytes);

struct Import {
  std::uint16_t machine = 0;
  std::string_view name;
};

// Of something that `looks_like_object`.
std::optional<Import> as_import(Bytes bytes);

// MSVC leaves directives in an object that name its runtime's libraries. lld would look for those, and GNU ld
// calls them corrupt. This returns a copy without them, if there are any.
std::optional<std::string> without_msvc_libraries(Bytes object);

constexpr int word_size(std::uint16_t machine) { return machine == machine_x86 ? 32 : 64; }

// The name as C source has it, without `__imp_` and the marks of the calling convention.
std::string_view undecorated(std::string_view symbol, std::uint16_t machine);

}  // namespace gpu_ld::coff
