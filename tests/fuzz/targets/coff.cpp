#include "gpu_ld/formats/coff.hpp"

#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/elf_view.hpp"
#include "harness.hpp"

void gpu_ld::fuzz::test_one(Bytes input) {
  if (const auto import = coff::as_import(input)) return require_inside(import->name, input);
  const coff::File file(input);
  for (const LinkSymbol& symbol : file.link_symbols()) {
    require_inside(symbol.name, input);
    require_inside(coff::undecorated(symbol.name, file.machine()), symbol.name);
  }
  if (const ElfView view{input}) cuda::read(view.file());
}
