#include "gpu_ld/formats/elf_view.hpp"

#include <array>

#include "gpu_ld/formats/coff.hpp"

namespace gpu_ld {
namespace {

// Empty for a section that has nothing to do with CUDA.
std::string_view elf_name_of(std::string_view name) {
  constexpr std::array<std::string_view, 4> long_names = {".nvFatBinSegment", ".nv_fatbin", "__nv_relfatbin",
                                                          "__nv_module_id"};
  for (const std::string_view whole : long_names) {
    if (name == whole.substr(0, 8)) return whole;
  }
  return starts_with_any(name, {".nv", "__nv", ".gpu_ld"}) ? name : "";
}

class Translator {
 public:
  explicit Translator(Bytes bytes) : file_(bytes), sections_(file_.sections()), numbers_(sections_.size()) {}

  std::string translate() && {
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      const std::string_view name = elf_name_of(sections_[i].name);
      if (name.empty()) continue;
      numbers_[i] = add_section(name, SHT_PROGBITS, sections_[i].data);
      headers_.back().sh_flags = SHF_ALLOC;
      headers_.back().sh_addr = sections_[i].address;
    }
    const std::uint16_t symbols = add_symbols();
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      if (numbers_[i] != 0 && file_.is_object()) add_pointers(sections_[i], numbers_[i]);
    }

    Elf64_Ehdr header{};
    std::ranges::copy(std::string_view(ELFMAG "\2\1\1"),
                      header.e_ident);  // 64 bits, little-endian, version 1.
    header.e_type = file_.is_object() ? ET_REL : file_.is_dll() ? ET_DYN : ET_EXEC;
    header.e_machine = file_.machine();
    header.e_shstrndx = add_section({}, SHT_STRTAB, names_ + '\0');
    headers_[symbols].sh_link = header.e_shstrndx;
    header.e_shnum = static_cast<std::uint16_t>(headers_.size());
    header.e_shoff = out_.size();
    for (const Elf64_Shdr& section : headers_) out_ += bytes_of(section);
    return std::move(out_.replace(0, sizeof header, bytes_of(header)));
  }

 private:
  std::uint32_t add_name(std::string_view name) {
    const auto offset = static_cast<std::uint32_t>(names_.size());
    names_.append(name).push_back('\0');
    return offset;
  }

  std::uint16_t add_section(std::string_view name, std::uint32_t type, Bytes data) {
    if (headers_.size() == SHN_LORESERVE) throw Error("it has too many sections of CUDA code");
    headers_.push_back({name.empty() ? 0 : add_name(name), type, 0, 0, out_.size(), data.size(), 0, 0, 1, 0});
    out_ += data;
    return static_cast<std::uint16_t>(headers_.size() - 1);
  }

  Elf64_Sym translate(const coff::Symbol& symbol) {
    const auto index = static_cast<std::size_t>(symbol.section - 1);
    const bool is_kept = index < numbers_.size() && numbers_[index] != 0;
    const int binding = !symbol.kind                                    ? STB_LOCAL
                        : symbol.kind == LinkSymbol::Kind::weak_defined ? STB_WEAK
                                                                        : STB_GLOBAL;
    const int section = is_kept                                      ? numbers_[index]
                        : symbol.kind == LinkSymbol::Kind::undefined ? SHN_UNDEF
                                                                     : SHN_ABS;
    return {add_name(symbol.name),
            static_cast<unsigned char>(ELF64_ST_INFO(binding, STT_NOTYPE)),
            STV_DEFAULT,
            static_cast<std::uint16_t>(section),
            symbol.value + (is_kept ? sections_[index].address : 0),
            0};
  }

  std::uint16_t add_symbols() {
    const std::vector<coff::Symbol> symbols = file_.symbols();
    std::string table = bytes_of(Elf64_Sym{});
    std::size_t first_global = 0;
    for (const bool wants_global : {false, true}) {
      first_global = table.size() / sizeof(Elf64_Sym);
      for (const coff::Symbol& symbol : symbols) {
        if (symbol.kind.has_value() != wants_global) continue;
        symbol_numbers_[symbol.number] = table.size() / sizeof(Elf64_Sym);
        table += bytes_of(translate(symbol));
      }
    }
    const std::uint16_t section = add_section(".symtab", SHT_SYMTAB, table);
    headers_.back().sh_info = static_cast<std::uint32_t>(first_global);
    return section;
  }

  void add_pointers(const coff::Section& section, std::uint16_t number) {
    std::string table;
    for (const coff::Relocation relocation : file_.relocations_of(section)) {
      if (relocation.type != coff::relocation_address) continue;
      const std::uint32_t symbol = relocation.symbol;
      table += bytes_of(Elf64_Rela{relocation.offset, ELF64_R_INFO(symbol_numbers_[symbol], R_X86_64_64),
                                   load<std::int64_t>(section.data, relocation.offset, "a pointer")});
    }
    if (table.empty()) return;
    add_section(".rela", SHT_RELA, table);
    headers_.back().sh_info = number;
  }

  const coff::File file_;
  const std::vector<coff::Section> sections_;
  std::vector<std::uint16_t> numbers_;  // What each has become; 0 if it is left out.
  std::map<std::uint32_t, std::uint64_t> symbol_numbers_;

  std::string out_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::string names_ = std::string(1, '\0');
  std::vector<Elf64_Shdr> headers_ = std::vector<Elf64_Shdr>(1);
};

}  // namespace

ElfView::ElfView(Bytes file) {
  if (elf::is_supported(file)) {
    bytes_ = file;
  } else if ((coff::is_image(file) || (coff::looks_like_object(file) && !coff::as_import(file))) &&
             coff::File(file).machine() == coff::machine_x64) {
    translation_ = std::make_shared<std::string>(Translator(file).translate());
    bytes_ = *translation_;
  }
}

}  // namespace gpu_ld
