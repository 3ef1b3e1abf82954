#include "gpu_ld/formats/lto.hpp"

#include <array>
#include <climits>
#include <map>

namespace gpu_ld::lto {
namespace {

// Bitcode starts with the first of these, or stands in a wrapper that starts with the second.
constexpr std::string_view bitcode_magic = "BC\xc0\xde";
constexpr std::string_view bitcode_wrapper_magic = "\xde\xc0\x17\x0b";

// Bitcode is a stream of bits, read from the lowest bit of each 32-bit word on. After the magic number comes
// a series of blocks. Each starts at a word and gives its length, so it can be passed over unread.
constexpr std::size_t bitcode_word_size = 4;

struct BlockHeader {
  std::uint32_t start = 0;  // Its lowest two bits are 1, for "enter a block", and the next eight are the id.
  std::uint32_t length_in_words = 0;

  bool is_valid() const { return (start & 0b11U) == 1; }
  unsigned id() const { return (start >> 2U) & 0xffU; }
};

// These are the ids of the two blocks that we want. Each holds one blob of plain bytes.
constexpr unsigned string_block = 23;
constexpr unsigned symbol_block = 25;

// Returns the contents of the outermost blocks, by id.
std::map<unsigned, Bytes> outer_blocks(Bytes bitcode) {
  constexpr const char* what = "a bitcode block";
  std::map<unsigned, Bytes> blocks;
  std::size_t at = bitcode_magic.size();
  while (at + sizeof(BlockHeader) <= bitcode.size()) {
    const auto header = load<BlockHeader>(bitcode, at, what);
    if (!header.is_valid()) break;
    const Bytes contents =
        slice_array(bitcode, at + sizeof header, header.length_in_words, bitcode_word_size, what);
    blocks[header.id()] = contents;
    at += sizeof header + contents.size();
  }
  return blocks;
}

// Returns the blob of a block that holds only that, or nothing for any other block.
//
// Such a block starts with 24 fixed bits that say "one record with a blob". The blob's size follows in chunks
// of six bits: five bits of the number, lowest first, and one that is set if another chunk follows. The blob
// itself starts at the next word.
Bytes blob_in(Bytes block) {
  constexpr const char* what = "a bitcode blob";
  constexpr std::uint64_t preamble = 0x940312;
  constexpr std::uint64_t preamble_mask = 0xffffff;
  constexpr unsigned preamble_width = 24;
  constexpr unsigned chunk_width = 6;
  constexpr std::uint64_t number_mask = 0b011111;
  constexpr std::uint64_t more_follows = 0b100000;

  if (block.size() < sizeof(std::uint64_t)) return {};
  const auto bits = load<std::uint64_t>(block, 0, what);
  if ((bits & preamble_mask) != preamble) return {};

  std::uint64_t size = 0;
  unsigned shift = 0;
  for (unsigned at = preamble_width; at + chunk_width <= sizeof bits * CHAR_BIT; at += chunk_width) {
    const std::uint64_t chunk = bits >> at;
    size |= (chunk & number_mask) << shift;
    shift += chunk_width - 1;
    if ((chunk & more_follows) == 0) {
      const std::uint64_t start_in_bits = align_up(at + chunk_width, bitcode_word_size * CHAR_BIT);
      return slice(block, start_in_bits / CHAR_BIT, size, what);
    }
  }
  return {};
}

// The blob of the symbol block consists of the plain records below. A `Span` is either a string, as an offset
// and a length in the blob of the string block, or an array, as an offset and a count in the symbols' own
// blob.
struct Span {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct TableHeader {
  std::uint32_t version = 0;
  Span producer, modules, groups, symbols, rare_fields, target;

  bool has_known_version() const { return version == 2 || version == 3; }
};

struct TableEntry {
  enum Flag : std::uint32_t { undefined = 8, weak = 16, common = 32, global = 1024, internal_to_llvm = 2048 };

  Span name, name_in_code;
  std::uint32_t group = 0;
  std::uint32_t flags = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  LinkSymbol::Kind kind() const {
    using Kind = LinkSymbol::Kind;
    if (has(undefined)) return has(weak) ? Kind::weak_undefined : Kind::undefined;
    if (has(common)) return Kind::common;
    return has(weak) ? Kind::weak_defined : Kind::defined;
  }
};

}  // namespace

BitcodeSymbols bitcode_symbols(Bytes bitcode) {
  constexpr const char* what = "the bitcode's symbol table";
  std::map<unsigned, Bytes> blocks = outer_blocks(bitcode);
  const Bytes table = blob_in(blocks[symbol_block]);
  const Bytes strings = blob_in(blocks[string_block]);
  if (table.empty()) return {};
  const auto header = load<TableHeader>(table, 0, what);
  if (!header.has_known_version()) return {};

  BitcodeSymbols found{slice(strings, header.target.offset, header.target.size, what), {}};
  for (std::size_t i = 0; i < header.symbols.size; ++i) {
    const auto entry = load<TableEntry>(table, header.symbols.offset + i * sizeof(TableEntry), what);
    if (!entry.has(TableEntry::global) || entry.has(TableEntry::internal_to_llvm)) continue;
    found.symbols.push_back({slice(strings, entry.name.offset, entry.name.size, what), entry.kind()});
  }
  return found;
}

bool is_bitcode(Bytes bytes) { return starts_with_any(bytes, {bitcode_magic, bitcode_wrapper_magic}); }

// Each entry of gcc's table is a symbol's name and the name of its COMDAT group, both null-terminated. Then
// come one byte for its kind, one for its visibility, eight for its size and four for a slot number.
std::vector<LinkSymbol> gcc_symbols(const elf::File& file) {
  using enum LinkSymbol::Kind;
  // The byte for the kind is an index into this array.
  constexpr std::array kinds = {defined, weak_defined, undefined, weak_undefined, common};
  constexpr std::size_t size_after_names = 1 + 1 + 8 + 4;

  std::vector<LinkSymbol> symbols;
  for (const elf::Section& table : file.sections_starting_with(".gnu.lto_.symtab")) {
    for (std::size_t at = 0; at < table.data.size(); at += size_after_names) {
      const std::string_view name = string_at(table.data, at, "an LTO symbol's name");
      at += name.size() + 1;
      at += string_at(table.data, at, "an LTO symbol's group").size() + 1;
      const auto kind = load<std::uint8_t>(table.data, at, "the LTO symbol table");
      if (kind >= kinds.size()) throw Error("the LTO symbol table is damaged");
      symbols.push_back({name, kinds.at(kind)});
    }
  }
  return symbols;
}

}  // namespace gpu_ld::lto
