#include "gpu_ld/formats/device_file.hpp"

#include "gpu_ld/formats/device_code.hpp"
#include "gpu_ld/formats/fatbin.hpp"

namespace gpu_ld::device_file {
namespace {

using fatbin::Entry, fatbin::Kind;

constexpr std::string_view lto_magic = "\xed\x43\x4e\x7f";

bool is_cubin(Bytes bytes) {
  return elf::is_supported(bytes) && load<Elf64_Ehdr>(bytes, 0, "the ELF header").e_machine == EM_CUDA;
}

Entry entry_of_cubin(Bytes bytes) {
  const elf::File cubin(bytes);
  if (!cubin.is_object()) throw Error("its code is not relocatable, as it was compiled without -rdc=true");
  return {.kind = Kind::cubin,
          .architecture = device_code::architecture_of(cubin),
          .format_major = 1,
          .format_minor = 7};
}

Entry entry_of_lto(Bytes bytes) {
  constexpr const char* what = "the header of the LTO code";
  constexpr std::size_t offset_of_major = 4;
  constexpr std::size_t offset_of_minor = 5;
  constexpr std::size_t offset_of_architecture = 26;  // It holds ten times the number: 900 for lto_90.
  return {.kind = Kind::lto,
          .architecture = {load<std::uint16_t>(bytes, offset_of_architecture, what) / 10U},
          .format_major = load<std::uint8_t>(bytes, offset_of_major, what),
          .format_minor = load<std::uint8_t>(bytes, offset_of_minor, what)};
}

// Returns "sm_90" for the directive ".target" of PTX that has the line ".target sm_90, debug".
std::string first_argument_of(std::string_view directive, std::string_view ptx) {
  std::size_t at = 0;
  while (at < ptx.size()) {
    const std::size_t end = std::min(ptx.find('\n', at), ptx.size());
    const Strings words = split(ptx.substr(at, end - at), " \t\r,");
    if (words.size() > 1 && words.front() == directive) return words[1];
    at = end + 1;
  }
  return {};
}

Entry entry_of_ptx(std::string_view text) {
  const auto version = CudaVersion::parse(first_argument_of(".version", text));
  const auto target = Architecture::parse(text_after(first_argument_of(".target", text), "sm_", ""));
  if (!version || !target) throw Error("it lacks the .version and .target that PTX starts with");
  return {.kind = Kind::ptx,
          .architecture = *target,
          .format_major = version->major,
          .format_minor = version->minor};
}

// Returns an entry that describes the code, but has no payload yet.
Entry entry_of_code(Bytes bytes) {
  if (is_cubin(bytes)) return entry_of_cubin(bytes);
  if (bytes.starts_with(lto_magic)) return entry_of_lto(bytes);
  return entry_of_ptx(bytes);
}

}  // namespace

bool is_device_file(std::string_view name, Bytes bytes) {
  return starts_with_any(bytes, {fatbin::magic, lto_magic}) || is_cubin(bytes) ||
         (name.ends_with(".ptx") && !bytes.empty() && !elf::has_magic(bytes));
}

std::string as_fatbin(Bytes bytes) {
  if (bytes.starts_with(fatbin::magic)) return std::string(fatbin::read(bytes).bytes);
  // An editor may start PTX with a byte order mark, which ptxas rejects.
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  Entry entry = entry_of_code(bytes);
  entry.payload = bytes;
  return fatbin::with_one_entry(entry);
}

}  // namespace gpu_ld::device_file
