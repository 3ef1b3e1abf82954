#include "gpu_ld/formats/elf_view.hpp"

#include <array>
#include <map>

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf_writer.hpp"

namespace gpu_ld {
namespace {

// Returns the name that a COFF section has in the view, or an empty one if it has nothing to do with CUDA. A
// program or a DLL may cut names to eight characters, so ".nvFatBi" becomes ".nvFatBinSegment" again.
std::string_view elf_name_of(std::string_view name) {
  constexpr std::size_t length_when_cut = 8;
  constexpr std::array<std::string_view, 4> long_names = {".nvFatBinSegment", ".nv_fatbin", "__nv_relfatbin",
                                                          "__nv_module_id"};
  for (const std::string_view whole : long_names) {
    if (name == whole.substr(0, length_when_cut)) return whole;
  }
  return starts_with_any(name, {".nv", "__nv", ".gpu_ld"}) ? name : "";
}

bool is_coff_for_x64(Bytes file) {
  const bool is_coff = coff::is_image(file) || (coff::looks_like_object(file) && !coff::as_import(file));
  return is_coff && coff::File(file).machine() == coff::machine_x64;
}

// Makes an ELF file from a COFF file. The result holds, in this order: the ELF header, the CUDA sections, the
// symbols, the relocations, one string table for the names of both sections and symbols, and the section
// headers. It has only the fields that `elf::File` reads, so it is not fit for a linker.
class CoffTranslator {
 public:
  explicit CoffTranslator(Bytes bytes)
      : file_(bytes), sections_(file_.sections()), section_numbers_(sections_.size(), left_out) {}

  std::string translate() && {
    add_cuda_sections();
    const std::uint16_t symbols = add_symbols();
    if (file_.is_object()) {
      for (std::size_t i = 0; i < sections_.size(); ++i) {
        if (section_numbers_[i] != left_out) add_pointer_relocations(sections_[i], section_numbers_[i]);
      }
    }
    const std::uint16_t names = add_section({}, SHT_STRTAB, names_ + '\0');
    headers_[symbols].sh_link = names;

    const Elf64_Ehdr header = file_header(names);
    for (const Elf64_Shdr& section : headers_) out_ += bytes_of(section);
    out_.replace(0, sizeof header, bytes_of(header));
    return std::move(out_);
  }

 private:
  static constexpr std::uint16_t left_out = 0;

  std::uint16_t file_type() const {
    if (file_.is_object()) return ET_REL;
    return file_.is_dll() ? ET_DYN : ET_EXEC;
  }

  // Returns the header for a file whose section headers follow what has been written so far.
  Elf64_Ehdr file_header(std::uint16_t names_section) const {
    Elf64_Ehdr header{};
    std::ranges::copy(std::string_view(ELFMAG), header.e_ident);
    header.e_ident[EI_CLASS] = ELFCLASS64;
    header.e_ident[EI_DATA] = ELFDATA2LSB;
    header.e_ident[EI_VERSION] = EV_CURRENT;
    header.e_type = file_type();
    header.e_machine = file_.machine();
    header.e_shstrndx = names_section;
    header.e_shnum = static_cast<std::uint16_t>(headers_.size());
    header.e_shoff = out_.size();
    return header;
  }

  std::uint16_t add_section(std::string_view name, std::uint32_t type, Bytes data) {
    if (headers_.size() == SHN_LORESERVE) throw Error("it has too many sections of CUDA code");
    Elf64_Shdr header{};
    if (!name.empty()) header.sh_name = elf::add_to_string_table(names_, name);
    header.sh_type = type;
    header.sh_offset = out_.size();
    header.sh_size = data.size();
    header.sh_addralign = 1;
    headers_.push_back(header);
    out_ += data;
    return static_cast<std::uint16_t>(headers_.size() - 1);
  }

  void add_cuda_sections() {
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      const std::string_view name = elf_name_of(sections_[i].name);
      if (name.empty()) continue;
      section_numbers_[i] = add_section(name, SHT_PROGBITS, sections_[i].data);
      headers_.back().sh_flags = SHF_ALLOC;
      headers_.back().sh_addr = sections_[i].address;
    }
  }

  static int binding_of(const coff::Symbol& symbol) {
    if (!symbol.kind) return STB_LOCAL;
    return symbol.kind == LinkSymbol::Kind::weak_defined ? STB_WEAK : STB_GLOBAL;
  }

  void add_symbol(const coff::Symbol& symbol, std::string& table) {
    Elf64_Sym entry{};
    entry.st_name = elf::add_to_string_table(names_, symbol.name);
    entry.st_info = static_cast<unsigned char>(ELF64_ST_INFO(binding_of(symbol), STT_NOTYPE));
    entry.st_value = symbol.value;

    // COFF counts sections from 1. The number of a symbol in no section wraps round to a huge index.
    const auto index = static_cast<std::size_t>(symbol.section) - 1;
    if (index < section_numbers_.size() && section_numbers_[index] != left_out) {
      entry.st_shndx = section_numbers_[index];
      entry.st_value += sections_[index].address;
    } else if (symbol.kind == LinkSymbol::Kind::undefined) {
      entry.st_shndx = SHN_UNDEF;
    } else {
      entry.st_shndx = SHN_ABS;  // The symbol stays defined, though the view lacks its section.
    }
    symbol_numbers_[symbol.number] = table.size() / sizeof(Elf64_Sym);
    table += bytes_of(entry);
  }

  // ELF wants a blank symbol first, then the local ones, and then the global ones. Returns the number of the
  // table's section.
  std::uint16_t add_symbols() {
    const std::vector<coff::Symbol> symbols = file_.symbols();
    std::string table = bytes_of(Elf64_Sym{});
    for (const coff::Symbol& symbol : symbols) {
      if (binding_of(symbol) == STB_LOCAL) add_symbol(symbol, table);
    }
    const std::size_t first_global = table.size() / sizeof(Elf64_Sym);
    for (const coff::Symbol& symbol : symbols) {
      if (binding_of(symbol) != STB_LOCAL) add_symbol(symbol, table);
    }
    const std::uint16_t section = add_section(".symtab", SHT_SYMTAB, table);
    headers_.back().sh_info = static_cast<std::uint32_t>(first_global);
    return section;
  }

  // COFF keeps a relocation's addend in the place that it applies to, and ELF in the relocation.
  void add_pointer_relocations(const coff::Section& section, std::uint16_t number) {
    std::string table;
    for (const coff::Relocation relocation : file_.relocations_of(section)) {
      if (relocation.type != coff::relocation_address) continue;
      const std::uint32_t symbol = relocation.symbol;
      table +=
          bytes_of(Elf64_Rela{.r_offset = relocation.offset,
                              .r_info = ELF64_R_INFO(symbol_numbers_[symbol], R_X86_64_64),
                              .r_addend = load<std::int64_t>(section.data, relocation.offset, "a pointer")});
    }
    if (table.empty()) return;
    add_section(".rela", SHT_RELA, table);
    headers_.back().sh_info = number;
  }

  const coff::File file_;
  const std::vector<coff::Section> sections_;

  // These give the number in the view of each COFF section and of each COFF symbol.
  std::vector<std::uint16_t> section_numbers_;
  std::map<std::uint32_t, std::uint64_t> symbol_numbers_;

  // The output starts with room for its header, the names with an empty one, and the sections with a blank
  // one.
  std::string out_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::string names_ = std::string(1, '\0');
  std::vector<Elf64_Shdr> headers_ = std::vector<Elf64_Shdr>(1);
};

}  // namespace

ElfView::ElfView(Bytes file) {
  if (elf::is_supported(file)) {
    bytes_ = file;
  } else if (is_coff_for_x64(file)) {
    translation_ = std::make_shared<std::string>(CoffTranslator(file).translate());
    bytes_ = *translation_;
  }
}

}  // namespace gpu_ld
