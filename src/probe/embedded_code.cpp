// The part of `Probes` that supplies gpu-ld's embedded C code for the machine that a link is for.
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/probe/probes.hpp"

namespace gpu_ld {
namespace {

std::uint16_t machine_of_object(Bytes object) {
  if (elf::has_magic(object)) return elf::File(object).header().e_machine;
  return coff::File(object).machine();
}

Strings flags_for_embedded_code(std::uint16_t machine) {
  Strings flags = split(embedded::flags, " ");
  if (machine == EM_X86_64) flags.emplace_back(embedded::flag_for_x86_64);
  if (machine == EM_AARCH64) flags.emplace_back(embedded::flag_for_aarch64);
  append(flags, {"-x", "c"});  // g++ would take the file for C++.
  return flags;
}

bool host_compiles_for(const Probes& probes, std::uint16_t machine) {
  if (probes.host_is_for_windows()) return machine == coff::machine_x64;
  if (machine == EM_AARCH64) return probes.machine().starts_with("aarch64");
  return machine == EM_X86_64 && probes.machine().starts_with("x86_64");
}

}  // namespace

Bytes Probes::object_of(const embedded::Code& code, std::uint16_t machine) const {
  if (machine_of_object(code.object) == machine) return code.object;
  // If the host compiler is for another machine, its linker is sure to refuse the user's objects. Any object
  // will then do, and the report of that failure names the user's.
  if (!host_compiles_for(*this, machine)) return code.object;

  return compile_own_source(code.file_name, code.source, flags_for_embedded_code(machine),
                            fmt::format("compile gpu-ld's {}", code.file_name));
}

}  // namespace gpu_ld
