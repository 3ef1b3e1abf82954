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

// Its header has the format's version at byte 4, and ten times the architecture at byte 26.
Entry entry_of_lto(Bytes bytes) {
  constexpr const char* what = "the header of the LTO code";
  return {.kind = Kind::lto,
          .architecture = {load<std::uint16_t>(bytes, 26, what) / 10U},
          .format_major = load<std::uint8_t>(bytes, 4, what),
          .format_minor = load<std::uint8_t>(bytes, 5, what)};
}

Entry entry_of_ptx(std::string_view text) {
  const auto directive = [&](std::string_view name) {
    for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
      const Strings words = split(text.substr(at, text.find('\n', at) - at), " \t\r,");
      if (words.size() > 1 && words.front() == name) return words[1];
    }
    return std::string();
  };
  const auto version = CudaVersion::parse(directive(".version"));
  const auto target = Architecture::parse(text_after(directive(".target"), "sm_", ""));
  if (!version || !target) throw Error("it lacks the .version and .target that PTX starts with");
  return {.kind = Kind::ptx,
          .architecture = *target,
          .format_major = version->major,
          .format_minor = version->minor};
}

}  // namespace

bool is_one(std::string_view name, Bytes bytes) {
  return starts_with_any(bytes, {fatbin::magic, lto_magic}) || is_cubin(bytes) ||
         (name.ends_with(".ptx") && !bytes.empty() && !elf::has_magic(bytes));
}

std::string as_fatbin(Bytes bytes) {
  if (bytes.starts_with(fatbin::magic)) return std::string(fatbin::read(bytes).bytes);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);  // An editor's mark, which ptxas rejects.
  Entry entry = is_cubin(bytes)                ? entry_of_cubin(bytes)
                : bytes.starts_with(lto_magic) ? entry_of_lto(bytes)
                                               : entry_of_ptx(bytes);
  entry.payload = bytes;
  return fatbin::holding(entry);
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
