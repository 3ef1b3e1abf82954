#include "gpu_ld/formats/archive.hpp"

namespace gpu_ld::ar {
namespace {

constexpr std::string_view magic = "!<arch>\n";
constexpr std::string_view thin_magic = "!<thin>\n";

// A member's header consists of text fields that are padded with spaces. Between the name and the size lie a
// date, an owner, a group and a mode, which do not matter to a link.
constexpr std::size_t header_size = 60;
constexpr std::size_t name_field_width = 16;
constexpr std::size_t size_field_offset = 48;
constexpr std::size_t size_field_width = 10;
constexpr std::string_view header_end = "`\n";

// A member of odd size is followed by one byte of padding.
constexpr std::size_t member_alignment = 2;

// These are the names of the special members.
constexpr std::string_view index_32_name = "/";
constexpr std::string_view index_64_name = "/SYM64/";
constexpr std::string_view long_names_name = "//";

// BSD's ar puts a long name before the member's contents, and "#1/LENGTH" in the header.
constexpr std::string_view bsd_name_prefix = "#1/";

// GNU ar puts a long name in the member "//", and "/OFFSET" in the header. In a thin archive the header may
// say "/OFFSET:NESTED", where the second number is `Member::nested_offset`.
bool refers_to_long_name(std::string_view name) {
  return name.size() > 1 && name[0] == '/' && is_digit(name[1]);
}

std::uint64_t number_in(std::string_view field) {
  const auto number = parse_number(trim(field));
  if (!number) throw Error("an archive member's header is damaged");
  return *number;
}

std::uint64_t big_endian(Bytes bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

}  // namespace

bool has_magic(Bytes bytes) { return bytes.starts_with(magic) || bytes.starts_with(thin_magic); }

Archive::Archive(Bytes bytes)
    : bytes_(bytes), is_thin_(bytes.starts_with(thin_magic)), first_member_(magic.size()) {
  if (!has_magic(bytes)) throw Error("it is not an archive");
  while (first_member_ < bytes.size()) {
    const Header header = header_at(first_member_);
    if (!is_one_of(header.name, {index_32_name, index_64_name, long_names_name})) break;
    const Bytes data = slice(bytes, first_member_ + header_size, header.size, "the archive's index");
    if (header.name == long_names_name) {
      long_names_ = data;
    } else if (!has_index()) {  // Microsoft's archives have a second index, in another layout.
      index_ = data;
      index_width_ = header.name == index_32_name ? sizeof(std::uint32_t) : sizeof(std::uint64_t);
    }
    first_member_ += header_size + align_up(header.size, member_alignment);
  }
}

Archive::Header Archive::header_at(std::uint64_t offset) const {
  const Bytes header = slice(bytes_, offset, header_size, "the archive");
  if (!header.ends_with(header_end)) throw Error("an archive member's header is damaged");
  const std::string_view padded_name = header.substr(0, name_field_width);
  return {.name = padded_name.substr(0, padded_name.find_last_not_of(' ') + 1),
          .size = number_in(header.substr(size_field_offset, size_field_width))};
}

// The index holds a count, then that many offsets of members, then that many null-terminated names of
// symbols. Its numbers are big-endian on every machine.
std::vector<IndexEntry> Archive::index() const {
  if (!has_index()) return {};
  const std::uint64_t count = big_endian(slice(index_, 0, index_width_, "the archive's index"));
  const Bytes offsets = slice_array(index_, index_width_, count, index_width_, "the archive's index");
  std::uint64_t name_at = index_width_ + offsets.size();
  std::vector<IndexEntry> entries(count);
  for (std::size_t i = 0; i < count; ++i) {
    entries[i] = {string_at(index_, name_at, "a name in the archive's index"),
                  big_endian(offsets.substr(i * index_width_, index_width_))};
    name_at += entries[i].symbol.size() + 1;
  }
  return entries;
}

Member Archive::member_at(std::uint64_t offset) const {
  const Header header = header_at(offset);
  Member member{.name = header.name, .offset = offset};
  if (!is_thin_) member.data = slice(bytes_, offset + header_size, header.size, "an archive member");

  if (header.name.starts_with(bsd_name_prefix) && !is_thin_) {
    const std::uint64_t length = number_in(header.name.substr(bsd_name_prefix.size()));
    const Bytes name = slice(member.data, 0, length, "an archive member");
    member.data.remove_prefix(name.size());
    member.name = name.substr(0, name.find('\0'));
    return member;
  }
  if (refers_to_long_name(header.name)) {
    const std::uint64_t name_offset = number_in(text_after(header.name, "/", ": "));
    const Bytes rest = slice_from(long_names_, name_offset, "a member's name");
    member.name = rest.substr(0, rest.find_first_of(std::string_view("\n\0", 2)));
    if (contains(header.name, ":")) member.nested_offset = number_in(text_after(header.name, ":", " "));
  }
  // GNU ar ends each name with a slash, which is no part of it.
  if (member.name.ends_with('/')) member.name.remove_suffix(1);
  return member;
}

std::vector<std::uint64_t> Archive::member_offsets() const {
  std::vector<std::uint64_t> offsets;
  for (std::uint64_t at = first_member_; at < bytes_.size();) {
    offsets.push_back(at);
    const std::uint64_t size = header_at(at).size;
    at += header_size;
    if (!is_thin_) at += align_up(size, member_alignment);
  }
  return offsets;
}

}  // namespace gpu_ld::ar
