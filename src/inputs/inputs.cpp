#include "gpu_ld/inputs/inputs.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {

std::string Inputs::output() const {
  const std::string& named = request().link.output.empty() ? script_output_ : request().link.output;
  if (named.empty()) {
    if (request().product == Product::device_link_object) return "a_dlink.o";
    return std::string(system->default_output);
  }
  if (contains(file_name_of(named), ".")) return named;
  return named + std::string(system->output_suffix);
}

bool Inputs::is_compatible(const std::string& path) const {
  const Input input = open(path);
  const Object* sample = input.archive != nullptr ? input.archive->first_member() : input.object;
  if (machine == 0 || sample == nullptr) return true;
  if (sample->kind == Object::Kind::foreign) {
    // An ELF file of a kind that we do not read, such as a 32-bit one, is for another processor.
    return !elf::has_magic(sample->bytes) || elf::is_supported(sample->bytes);
  }
  return sample->machine == 0 || sample->machine == machine;
}

std::vector<const Archive*> Inputs::archives() const {
  std::vector<const Archive*> found;
  std::set<const Archive*> seen;
  for (const Input& input : sequence) {
    if (input.archive != nullptr && seen.insert(input.archive).second) found.push_back(input.archive);
  }
  return found;
}

std::string Inputs::machine_name() const {
  if (machine == EM_X86_64 || machine == coff::machine_x64) return "x86_64";
  return machine == EM_AARCH64 ? "aarch64" : this_machine();
}

std::set<std::string_view> Inputs::device_definitions(const Object& object,
                                                      const cuda::Module& module) const {
  const device_code::Names& defined = object.device_symbols(module.code).defined;
  std::set<std::string_view> names(defined.begin(), defined.end());
  if (!device_code::has_only_lto(module.code)) return names;
  for (const Symbol& symbol : object.symbols) {
    if (is_definition(symbol.kind)) names.insert(name_of(symbol.id));
  }
  return names;
}

}  // namespace gpu_ld
