#include "gpu_ld/formats/device_file.hpp"

#include "gpu_ld/formats/assembler.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_code.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld::device_file {
namespace {

using fatbin::Entry, fatbin::Kind;

constexpr std::string_view lto_magic = "\xed\x43\x4e\x7f";
constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";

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

bool is_one(std::string_view name, Bytes bytes) {
  return starts_with_any(bytes, {fatbin::magic, lto_magic}) || is_cubin(bytes) ||
         (name.ends_with(".ptx") && !bytes.empty() && !elf::has_magic(bytes));
}

std::string as_fatbin(Bytes bytes) {
  if (bytes.starts_with(fatbin::magic)) return std::string(fatbin::read(bytes).bytes);
  // An editor may start PTX with a byte order mark, which ptxas rejects.
  if (bytes.starts_with(utf8_byte_order_mark)) bytes.remove_prefix(utf8_byte_order_mark.size());
  Entry entry = entry_of_code(bytes);
  entry.payload = bytes;
  return fatbin::with_one_entry(entry);
}

void write_module(const std::string& path, std::uint16_t machine, Bytes fatbin) {
  using enum Assembler::Register;
  // In the form of nvcc's: a hash, the length of a name, and the name.
  const std::string digest = Hasher().field(fatbin).digest();
  const std::string id = fmt::format("_{}_4_file_{}", digest.substr(0, 8), digest.substr(8, 8));
  const cuda::Module module{id, fatbin::read(fatbin)};
  elf::NewObject object = cuda::object_for_nvlink(machine, module, {});
  constexpr std::uint16_t code_section = 1, wrapper_section = 3, text_section = 4;
  const std::uint32_t pointer = elf::pointer_relocation(machine);
  object.sections[wrapper_section - 1].relocations = {{cuda::pointer_in_wrapper, pointer, "gpu_ld_code"}};

  // The module has no kernel or variable that the host can name, so both of its callbacks do nothing.
  Assembler code(machine);
  const Assembler::Function nothing = code.function([] {});
  const Assembler::Function constructor = code.function([&] {
    code.set_address(a0, "gpu_ld_text", nothing);
    code.set_address(a1, "gpu_ld_wrapper", 0);
    code.set(t0, a0);
    code.call(module.register_symbol());
  });
  const std::string place = bytes_of(std::uint64_t{});
  append(object.sections, {code.section(),
                           {".init_array.00101",
                            {place},
                            SHF_ALLOC | SHF_WRITE,
                            SHT_INIT_ARRAY,
                            {{0, pointer, "gpu_ld_text", static_cast<std::int64_t>(constructor)}}}});
  object.symbols = {{"gpu_ld_code", code_section, 0, STB_LOCAL},
                    {"gpu_ld_wrapper", wrapper_section, 0, STB_LOCAL},
                    {"gpu_ld_text", text_section, 0, STB_LOCAL},
                    {module.wrapper_symbol(), wrapper_section}};
  write_object(path, std::move(object));
}

}  // namespace gpu_ld::device_file
