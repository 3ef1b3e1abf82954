#include "gpu_ld/device/plain_stub.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

std::string why_stub_does_not_fit(const Toolkit& toolkit, std::uint16_t machine) {
  const bool is_known_machine = machine == EM_X86_64 || machine == EM_AARCH64 || machine == coff::machine_x64;
  if (!is_known_machine) return "gpu-ld has no registration stub for this processor";
  const auto source = read_file(path_join(toolkit.tools, "crt/link.stub"));
  if (!source) return "the toolkit has no crt/link.stub where we look for it";

  const Strings known_names = {"__cudaRegisterFatBinary",   "__cudaRegisterFatBinaryEnd",
                               "__cudaUnregisterFatBinary", "__cudaRegisterLinkedBinary",
                               "__cudaPrelinkedFatbins",    "__cudaUnregisterBinaryUtil",
                               "__cudaFatCubinHandle"};
  for (const std::string& name : known_names) {
    if (!contains_word(*source, name)) return fmt::format("the toolkit's link.stub does not use {}", name);
  }
  constexpr std::string_view between_names = " \t\r\n()[]{}*&,;#";
  for (const std::string& word : split(*source, between_names)) {
    if (word.starts_with("__cuda") && !is_one_of(word, known_names))
      return fmt::format("the toolkit's link.stub uses {}, which gpu-ld does not know", word);
  }
  return {};
}

std::string adapt_plain_stub(Bytes stub_object) {
  return elf::rebind_symbols(stub_object, [](elf::Symbol& symbol) {
    if (symbol.is_defined() || !symbol.name.starts_with(cuda::wrapper_prefix)) return;
    symbol.other = STV_HIDDEN;
    if (!cuda::is_device_runtime_id(symbol.name)) symbol.binding = STB_WEAK;
  });
}

}  // namespace gpu_ld
