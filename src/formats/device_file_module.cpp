#include "gpu_ld/formats/device_file_module.hpp"

#include "gpu_ld/formats/compiled_code.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld::device_file {
namespace {

// The id has the form of nvcc's: a hash, the length of a name, the name, and another hash.
std::string id_for(Bytes fatbin) {
  const std::string digest = Hasher().field(fatbin).digest();
  return fmt::format("_{}_4_file_{}", digest.substr(0, 8), digest.substr(8, 8));
}

void redirect_references(elf::NewObject& object, std::string_view from, const std::string& to) {
  for (elf::NewSection& section : object.sections) {
    for (elf::Relocation& relocation : section.relocations) {
      if (relocation.symbol == from) relocation.symbol = to;
    }
  }
}

}  // namespace

void write_module(const std::string& path, Bytes compiled_constructor, Bytes fatbin) {
  const std::string id = id_for(fatbin);
  const cuda::Module module{.id = id, .code = fatbin::read(fatbin)};
  elf::NewObject object = copy_compiled_code(compiled_constructor);
  redirect_references(object, "gpu_ld_register_module", module.register_symbol());
  add_early_constructor(object, "gpu_ld_construct_module");

  // The object that nvlink would get has the three sections that make a module, in this order.
  const std::vector<elf::NewSection> sections = cuda::object_for_nvlink(object.machine, module, {}).sections;
  const std::uint16_t code_section = object.add_section(sections.at(0));
  const std::uint16_t id_section = object.add_section(sections.at(1));
  const std::uint16_t wrapper_section = object.add_section(sections.at(2));
  object.sections.back().relocations = {{.offset = cuda::pointer_in_wrapper,
                                         .type = elf::pointer_relocation(object.machine),
                                         .symbol = "gpu_ld_module_code"}};
  append(object.symbols, {{.name = "gpu_ld_module_code", .section = code_section, .binding = STB_LOCAL},
                          {.name = "gpu_ld_module_id", .section = id_section, .binding = STB_LOCAL},
                          {.name = "gpu_ld_module_wrapper", .section = wrapper_section, .binding = STB_LOCAL},
                          {.name = module.wrapper_symbol(), .section = wrapper_section}});
  write_object(path, std::move(object));
}

}  // namespace gpu_ld::device_file
