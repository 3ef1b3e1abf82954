#include "gpu_ld/formats/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include <array>
#include <climits>
#include <memory>

namespace gpu_ld::fatbin {
namespace {

using std::uint16_t, std::uint32_t, std::uint64_t;

constexpr uint16_t header_size = 16;
constexpr std::size_t least_entry_header = 64;
constexpr std::array known_kinds = {Kind::cubin, Kind::ptx, Kind::lto, Kind::tile};

namespace flag {
constexpr uint64_t debug = 0x2;
constexpr uint64_t lz4 = 0x2000;
constexpr uint64_t zstd = 0x8000;
constexpr uint64_t suffix_a = 0x100000;
constexpr uint64_t suffix_f = 0x200000;
}  // namespace flag

std::string name_of(Kind kind, Architecture architecture) {
  switch (kind) {
    case Kind::cubin: return architecture.name("sm_");
    case Kind::ptx: return architecture.name("compute_");
    case Kind::lto: return architecture.name("lto_");
    case Kind::tile: return architecture.name("tile_");
    default: return fmt::format("an unknown kind of code ({:#x})", static_cast<unsigned>(kind));
  }
}

constexpr const char* what = "the device code";

// What a header says of the code, wherever that is.
Entry describe(Bytes body) {
  const auto flags = load<uint64_t>(body, 0x28, what);

  Entry entry;
  entry.kind = static_cast<Kind>(load<uint16_t>(body, 0x00, what));
  entry.architecture.number = load<uint32_t>(body, 0x1C, what);
  if ((flags & flag::suffix_a) != 0) entry.architecture.suffix = 'a';
  if ((flags & flag::suffix_f) != 0) entry.architecture.suffix = 'f';
  entry.format_minor = load<uint16_t>(body, 0x18, what);
  entry.format_major = load<uint16_t>(body, 0x1A, what);
  entry.has_debug_info = (flags & flag::debug) != 0;
  return entry;
}

// Reads the first entry of `body` and removes it.
Entry take_entry(Bytes& body) {
  const auto header = load<uint32_t>(body, 0x04, what);
  if (header < least_entry_header) throw Error("a header in the device code is damaged");
  const auto flags = load<uint64_t>(body, 0x28, what);
  Entry entry = describe(body);
  entry.payload = slice(body, header, load<uint64_t>(body, 0x08, what), what);
  entry.size = entry.payload.size();
  entry.bytes = body.substr(0, header + entry.payload.size());

  if ((flags & (flag::lz4 | flag::zstd)) != 0) {
    entry.codec = (flags & flag::zstd) != 0 ? Codec::zstd : Codec::lz4;
    entry.payload = slice(entry.payload, 0, load<uint32_t>(body, 0x10, what), what);
    entry.size = load<uint64_t>(body, 0x38, what);
    if (entry.size > largest_entry) {
      throw Error(fmt::format("its device code claims to decompress to {}, and the limit is {}",
                              format_size(entry.size), format_size(largest_entry)));
    }
  }
  body.remove_prefix(entry.bytes.size());
  return entry;
}

// A header may be followed by a name, and by options, whose place it gives at 0x20 and through 0x14.
uint64_t length_of_header(Bytes header) {
  const auto end_of_text = [&](std::size_t at) {
    const uint64_t start = load<uint32_t>(header, at, what);
    return start == 0 ? 0 : align_up(start + load<uint32_t>(header, at + 4, what) + 1, 8);
  };
  const auto options = load<uint32_t>(header, 0x14, what);
  return std::max({uint64_t{least_entry_header}, end_of_text(0x20), options == 0 ? 0 : end_of_text(options)});
}

std::vector<Entry> parts_of(const Entry& whole) {
  const Bytes list = slice_from(whole.bytes, load<uint32_t>(whole.bytes, 0x14, what), what);
  Bytes headers = slice_from(slice(list, 0, load<uint32_t>(list, 4, what), what), 8, what);
  std::vector<Entry> parts;
  for (auto count = load<uint32_t>(list, 0, what); count != 0; --count) {
    Entry& part = parts.emplace_back(describe(headers));
    part.offset = load<uint32_t>(headers, 0x04, what);
    part.size = load<uint64_t>(headers, 0x08, what);
    part.codec = whole.codec;
    part.payload = whole.payload;
    part.bytes = whole.bytes;
    part.size_of_all = whole.size;
    headers = slice_from(headers, length_of_header(headers), what);
  }
  return parts;
}

// These two return false for damaged data. The size in the header is a claim, so the buffer grows only as
// fast as real output fills it.
constexpr std::size_t first_buffer = 1 << 20;

bool unpack_lz4(const Entry& entry, std::string& out) {
  if (entry.payload.size() > INT_MAX || entry.size > INT_MAX) return false;
  for (std::size_t room = first_buffer;; room *= 4) {
    out.resize(std::min(room, entry.size));
    const auto wanted = static_cast<int>(out.size());
    const int got = LZ4_decompress_safe_partial(entry.payload.data(), out.data(),
                                                static_cast<int>(entry.payload.size()), wanted, wanted);
    if (got != wanted) return false;
    if (out.size() == entry.size) return true;
  }
}

bool unpack_zstd(const Entry& entry, uint64_t offset, uint64_t size, std::string& out) {
  static const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                               ZSTD_freeDCtx);
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
  ZSTD_inBuffer input{entry.payload.data(), entry.payload.size(), 0};
  const auto fill = [&](std::size_t from, std::size_t to) {
    out.resize(to);
    ZSTD_outBuffer output{out.data(), to, from};
    return ZSTD_isError(ZSTD_decompressStream(context.get(), &output, &input)) == 0 && output.pos == to;
  };
  for (constexpr uint64_t step = 128 << 10; offset != 0; offset -= out.size()) {
    if (!fill(0, std::min(step, offset))) return false;
  }
  out.clear();
  for (std::size_t room = first_buffer; out.size() != size; room *= 4) {
    if (!fill(out.size(), std::min(room, size))) return false;
  }
  return true;
}

Error damaged(const Entry& entry) {
  return Error(fmt::format("its {} code cannot be decompressed", entry.name()));
}

}  // namespace

std::string Entry::name() const { return name_of(kind, architecture); }

bool Entry::serves(Architecture target) const {
  return kind == Kind::cubin ? machine_code_serves(architecture, target)
                             : portable_code_serves(architecture, target);
}

bool Fatbin::has(Kind kind) const {
  return std::ranges::any_of(entries, [&](const Entry& entry) { return entry.kind == kind; });
}

bool Fatbin::serves(Architecture target) const { return best_for(target) != nullptr; }

Architectures Fatbin::architectures(Kind kind) const {
  Architectures found;
  for (const Entry& entry : entries) {
    if (entry.kind == kind) found.push_back(entry.architecture);
  }
  return sorted_unique(found);
}

Strings Fatbin::entry_names() const {
  Strings names;
  for (const Kind kind : known_kinds) {
    for (const Architecture architecture : architectures(kind)) names.push_back(name_of(kind, architecture));
  }
  for (const Entry& entry : unknown) append_unique(names, entry.name());
  return names;
}

const Entry* Fatbin::best_for(Architecture target) const {
  const auto rank = [](const Entry& of) { return std::pair(of.kind == Kind::cubin, of.architecture); };
  const Entry* best = nullptr;
  for (const Entry& entry : entries) {
    if (entry.serves(target) && (best == nullptr || rank(entry) > rank(*best))) best = &entry;
  }
  return best;
}

bool Fatbin::has_machine_code_for(Architecture target) const {
  const Entry* best = best_for(target);
  return best != nullptr && best->kind == Kind::cubin;
}

std::vector<Bytes> Fatbin::parts_for(Architecture target) const {
  const bool has_exact = is_one_of(target, architectures(Kind::cubin));
  std::vector<Bytes> parts;
  for (const Entry& entry : entries) {
    const unsigned number = entry.architecture.number;
    const bool is_outranked = entry.kind == Kind::cubin
                                  ? has_exact ? number != target.number : number / 10 != target.number / 10
                                  : has_exact && entry.kind == Kind::ptx;
    if (entry.kind == Kind::tile || (number <= target.number && !is_outranked)) parts.push_back(entry.bytes);
  }
  for (const Entry& entry : unknown) parts.push_back(entry.bytes);
  return parts;
}

Bytes Fatbin::body() const { return bytes.substr(header_size); }

Fatbin read(Bytes bytes) {
  if (!bytes.starts_with(magic) || load<uint16_t>(bytes, 6, what) != header_size) {
    throw Error("its device code does not start with a fatbin header");
  }
  Bytes body = slice(bytes, header_size, load<uint64_t>(bytes, 8, what), what);
  Fatbin fatbin{bytes.substr(0, header_size + body.size()), {}};
  while (body.find_first_not_of('\0') != Bytes::npos) {
    const Entry whole = take_entry(body);
    for (const Entry& entry : whole.kind == Kind::concatenated ? parts_of(whole) : std::vector{whole})
      (is_one_of(entry.kind, known_kinds) ? fatbin.entries : fatbin.unknown).push_back(entry);
  }
  return fatbin;
}

std::string header(uint64_t body_size) {
  return std::string(magic) + bytes_of(uint16_t{1}) + bytes_of(header_size) + bytes_of(body_size);
}

std::string holding(const Entry& entry) {
  constexpr uint16_t entry_version = 0x101;
  constexpr uint64_t for_64_bit_linux = 0x11;
  const char suffix = entry.architecture.suffix;
  std::string options = entry.kind == Kind::ptx ? "--compile-only" : "";
  const auto length = static_cast<uint32_t>(options.size());
  options.resize(align_up(length + 1, 8));
  const uint64_t size = align_up(entry.payload.size() + 1, 8);  // PTX must end in a null.
  std::string body(least_entry_header, '\0');
  const auto put = [&](std::size_t at, auto value) { body.replace(at, sizeof value, bytes_of(value)); };
  put(0x00, std::array{static_cast<uint16_t>(entry.kind), entry_version});
  put(0x08, size);
  put(0x14, uint32_t{least_entry_header});
  put(0x18, std::array{static_cast<uint16_t>(entry.format_minor), static_cast<uint16_t>(entry.format_major)});
  put(0x1C, uint32_t{entry.architecture.number});
  put(0x28, for_64_bit_linux | (suffix == 'a' ? flag::suffix_a : suffix == 'f' ? flag::suffix_f : 0));
  body += bytes_of(std::array<uint32_t, 2>{least_entry_header + 8, length}) + options;
  put(0x04, static_cast<uint32_t>(body.size()));
  body.append(entry.payload).append(size - entry.payload.size(), '\0');
  return header(body.size()) + body;
}

Bytes unpack(const Entry& entry, std::string& storage) {
  constexpr std::size_t large = 64 << 10;
  if (entry.payload.size() > large) limit_mapped_memory();
  if (entry.size_of_all != 0) {
    Entry whole = entry;
    whole.size = std::exchange(whole.size_of_all, 0);
    return slice(unpack(whole, storage), entry.offset, entry.size, what);
  }
  if (entry.codec == Codec::none) return entry.payload;
  if (!(entry.codec == Codec::lz4 ? unpack_lz4(entry, storage) : unpack_zstd(entry, 0, entry.size, storage)))
    throw damaged(entry);
  return storage;
}

std::string unpack_part(const Entry& entry, uint64_t offset, uint64_t size) {
  std::string part;
  if (entry.codec != Codec::zstd) return std::string(slice(unpack(entry, part), offset, size, what));
  if (offset > entry.size || size > entry.size - offset ||
      !unpack_zstd(entry, entry.offset + offset, size, part))
    throw damaged(entry);
  return part;
}

}  // namespace gpu_ld::fatbin
