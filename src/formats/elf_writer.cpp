#include "gpu_ld/formats/elf_writer.hpp"

#include <array>
#include <cstddef>
#include <unordered_map>

#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::elf {
namespace {

constexpr std::size_t alignment = 8;

std::uint32_t add_string(std::string& table, std::string_view text) {
  const auto offset = static_cast<std::uint32_t>(table.size());
  table.append(text).push_back('\0');
  return offset;
}

// A program gets control-flow protection (IBT and shadow stacks, or BTI and PAC) only if each of its
// objects says that it can bear it, as ours can.
std::string protection_note(std::uint16_t machine) {
  const std::uint32_t property = machine == EM_AARCH64 ? 0xc0000000 : 0xc0000002;
  constexpr std::uint32_t owner = 0x554e47;  // "GNU"
  return bytes_of(std::array<std::uint32_t, 8>{4, 16, NT_GNU_PROPERTY_TYPE_0, owner, property, 4, 3, 0});
}

bool is_local(const NewSymbol& symbol) { return symbol.binding == STB_LOCAL; }

std::string symbol_table(const NewObject& object, std::string& names) {
  std::string table = bytes_of(Elf64_Sym{});
  for (const NewSymbol& symbol : object.symbols) {
    unsigned char type = STT_NOTYPE;
    if (symbol.section != SHN_UNDEF)
      type = (object.sections.at(symbol.section - 1U).flags & SHF_EXECINSTR) != 0 ? STT_FUNC : STT_OBJECT;
    const auto info = static_cast<unsigned char>(ELF64_ST_INFO(symbol.binding, type));
    table += bytes_of(
        Elf64_Sym{add_string(names, symbol.name), info, symbol.visibility, symbol.section, symbol.offset, 0});
  }
  return table;
}

// One table for each section. It puts the symbols in their final order, and adds those that only a
// relocation names.
Strings relocation_tables(NewObject& object) {
  std::vector<NewSymbol> locals;
  std::ranges::copy_if(object.symbols, std::back_inserter(locals), is_local);
  std::erase_if(object.symbols, is_local);
  object.symbols.insert(object.symbols.begin(), locals.begin(), locals.end());
  std::unordered_map<std::string, std::size_t> numbers;
  for (std::size_t i = 0; i < object.symbols.size(); ++i) numbers.emplace(object.symbols[i].name, i + 1);
  Strings tables;
  for (const NewSection& section : object.sections) {
    std::string& table = tables.emplace_back();
    for (const auto& [offset, type, symbol, addend] : section.relocations) {
      const auto [known, is_new] = numbers.try_emplace(symbol, object.symbols.size() + 1);
      if (is_new) object.symbols.push_back({.name = symbol, .visibility = STV_DEFAULT});
      table += bytes_of(Elf64_Rela{offset, ELF64_R_INFO(known->second, type), addend});
    }
  }
  return tables;
}

Elf64_Ehdr file_header(std::uint16_t machine, std::uint64_t table_offset, std::size_t section_count) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = EV_CURRENT;
  header.e_type = ET_REL;
  header.e_machine = machine;
  header.e_version = EV_CURRENT;
  header.e_shoff = table_offset;
  header.e_ehsize = sizeof(Elf64_Ehdr);
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = static_cast<std::uint16_t>(section_count);
  header.e_shstrndx = static_cast<std::uint16_t>(section_count - 1);
  return header;
}

}  // namespace

void write(const std::string& path, NewObject object) {
  std::string names(1, '\0');  // Of sections and symbols alike.
  const Strings relocations = relocation_tables(object);
  const std::string symbols = symbol_table(object, names);
  const std::string note = protection_note(object.machine);
  std::vector<NewSection>& sections = object.sections;
  std::vector<std::uint32_t> relocated;
  for (std::uint32_t i = 0; i < relocations.size(); ++i) {
    if (relocations[i].empty()) continue;
    sections.push_back({".rela" + sections[i].name, {relocations[i]}, SHF_INFO_LINK, SHT_RELA});
    relocated.insert(relocated.begin(), i + 1);
  }
  sections.push_back({".note.GNU-stack", {}, 0});  // Its absence would make the stack executable.
  sections.push_back({".note.gnu.property", {note}, SHF_ALLOC, SHT_NOTE});
  sections.push_back({".symtab", {symbols}, 0, SHT_SYMTAB});
  sections.push_back({".strtab", {}, 0, SHT_STRTAB});

  static constexpr std::array<char, alignment> zeros{};
  std::vector<Bytes> pieces(1);  // The first is the header, which is known last.
  std::string headers = bytes_of(Elf64_Shdr{});
  std::uint64_t offset = sizeof(Elf64_Ehdr);
  for (NewSection& section : sections) {
    Elf64_Shdr header{};
    header.sh_name = add_string(names, section.name);
    header.sh_type = section.type;
    header.sh_flags = section.flags;
    header.sh_offset = offset;
    header.sh_addralign = alignment;
    if (section.type == SHT_SYMTAB) {
      header.sh_link = static_cast<std::uint32_t>(sections.size());
      header.sh_info = 1 + static_cast<std::uint32_t>(std::ranges::count_if(object.symbols, is_local));
      header.sh_entsize = sizeof(Elf64_Sym);
    }
    if (section.type == SHT_RELA) {
      header.sh_link = static_cast<std::uint32_t>(sections.size() - 1);
      header.sh_info = relocated.back();
      header.sh_entsize = sizeof(Elf64_Rela);
      relocated.pop_back();
    }
    if (section.type == SHT_GROUP) {
      const auto signature = std::ranges::find(object.symbols, section.name, &NewSymbol::name);
      header.sh_link = static_cast<std::uint32_t>(sections.size() - 1);
      header.sh_info = 1 + static_cast<std::uint32_t>(signature - object.symbols.begin());
      header.sh_entsize = sizeof(Elf64_Word);
    }
    if (section.type == SHT_STRTAB) section.pieces = {names};
    for (const Bytes piece : section.pieces) header.sh_size += piece.size();
    append(pieces, section.pieces);
    pieces.emplace_back(zeros.data(), align_up(header.sh_size, alignment) - header.sh_size);
    offset += align_up(header.sh_size, alignment);
    headers += bytes_of(header);
  }
  const std::string header = bytes_of(file_header(object.machine, offset, sections.size() + 1));
  pieces.front() = header;
  pieces.emplace_back(headers);
  write_file(path, pieces);
}

std::string rebind_symbols(Bytes object, const std::function<void(Symbol&)>& edit) {
  std::string copy(object);
  const auto put = [&](std::size_t at, const auto& value) {
    copy.replace(at, sizeof value, bytes_of(value));
  };
  const File file(object);
  const SymbolTable table = file.symbols();
  std::string names(table.names());
  for (std::size_t i = 1; i < table.size(); ++i) {
    Symbol symbol = table[i];
    if (symbol.binding == STB_LOCAL) continue;
    edit(symbol);
    const auto at = static_cast<std::size_t>(table.entries().data() - object.data()) + i * sizeof(Elf64_Sym);
    put(at + offsetof(Elf64_Sym, st_info), static_cast<char>(ELF64_ST_INFO(symbol.binding, symbol.type)));
    put(at + offsetof(Elf64_Sym, st_other), symbol.other);
    if (symbol.name != table[i].name) put(at + offsetof(Elf64_Sym, st_name), add_string(names, symbol.name));
  }
  // With new names the string table has outgrown its place, and moves to the end.
  for (std::uint32_t i = 1; i < file.section_count() && names.size() > table.names().size(); ++i) {
    const Section section = file.section(i);
    if (section.header.sh_type != SHT_STRTAB || section.data.data() != table.names().data()) continue;
    const std::size_t header = file.header().e_shoff + i * sizeof(Elf64_Shdr);
    put(header + offsetof(Elf64_Shdr, sh_offset), std::uint64_t{copy.size()});
    put(header + offsetof(Elf64_Shdr, sh_size), std::uint64_t{names.size()});
    copy += names;
  }
  return copy;
}

// The data, the section names and the section headers go at the end, and all else stays where it is.
std::string with_section(Bytes object, std::string_view name, Bytes data, std::uint64_t flags) {
  const File file(object);
  std::vector<Elf64_Shdr> headers;
  for (std::uint32_t i = 0; i < file.section_count(); ++i) headers.push_back(file.section(i).header);
  Elf64_Ehdr header = file.header();
  const std::uint32_t names_index =
      header.e_shstrndx == SHN_XINDEX ? headers.at(0).sh_link : header.e_shstrndx;
  std::string names(file.section(names_index).data);

  std::string copy(object);
  Elf64_Shdr added{};
  added.sh_name = add_string(names, name);
  added.sh_type = SHT_PROGBITS;
  added.sh_flags = flags;
  added.sh_offset = copy.size();
  added.sh_size = data.size();
  added.sh_addralign = 1;
  headers.push_back(added);
  copy += data;

  headers[names_index].sh_offset = copy.size();
  headers[names_index].sh_size = names.size();
  copy += names;
  copy.resize(align_up(copy.size(), alignment));

  // A count that does not fit the file's header is kept in the first section's.
  const bool is_large = headers.size() >= SHN_LORESERVE;
  header.e_shnum = is_large ? 0 : static_cast<std::uint16_t>(headers.size());
  headers.front().sh_size = is_large ? headers.size() : 0;
  header.e_shoff = copy.size();
  for (const Elf64_Shdr& each : headers) copy += bytes_of(each);
  return copy.replace(0, sizeof header, bytes_of(header));
}

// A pointer is its bytes in the array and, in a file that can be loaded anywhere, a relocation for that
// place.
std::vector<Patch> reorder_pointers(const File& file, const Section& array,
                                    std::span<const std::size_t> order) {
  constexpr std::size_t size = sizeof(Elf64_Addr);
  std::vector<Patch> patches = {{array.header.sh_offset, {}}};
  std::map<std::uint64_t, std::uint64_t> new_address;
  for (std::size_t i = 0; i < order.size(); ++i) {
    patches.front().second += slice(array.data, order[i] * size, size, "a table of pointers");
    new_address[array.header.sh_addr + order[i] * size] = array.header.sh_addr + i * size;
  }
  for (const Section& table : file.sections_starting_with(".rela")) {
    if ((table.header.sh_flags & SHF_ALLOC) == 0 && table.header.sh_info != array.index) continue;
    for (std::size_t at = 0; at < table.data.size(); at += sizeof(Elf64_Rela)) {
      const auto moved = new_address.find(load<Elf64_Addr>(table.data, at, "a relocation table"));
      if (moved == new_address.end()) continue;
      // A bitmap in .relr.dyn says which places hold plain addresses, and would have to move too.
      if ((table.header.sh_flags & SHF_ALLOC) != 0 && file.find_section(".relr.dyn")) return {};
      patches.emplace_back(table.header.sh_offset + at, bytes_of(moved->second));
    }
  }
  return patches;
}

}  // namespace gpu_ld::elf
