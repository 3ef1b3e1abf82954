#include "gpu_ld/check/linked_file.hpp"

#include "gpu_ld/formats/cuda_object.hpp"

namespace gpu_ld {

// Each fatbin that is registered has a wrapper in this section; see formats/cuda_object.hpp.
bool registers_device_code(const elf::File& file) {
  return file.find_section(cuda::wrappers_section).has_value();
}

std::set<std::string_view> names_exported_by(const elf::File& file) {
  std::set<std::string_view> names;
  for (const auto& [name, kind] : file.symbols(SHT_DYNSYM).link_symbols()) {
    if (is_definition(kind)) names.insert(name);
  }
  return names;
}

}  // namespace gpu_ld
