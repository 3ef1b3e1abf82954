// How CUDA code sits in a host ELF file.
//
// Each compiled .cu file contributes a fatbin, a 24-byte wrapper in `.nvFatBinSegment` that points to it,
// and a constructor. In a whole-program object (`nvcc -c`) the fatbin is in `.nv_fatbin`, ready to run, and
// the constructor hands it to the runtime.
//
// Relocatable code (`nvcc -dc`) is a *module*. Its fatbin is in `__nv_relfatbin`, its wrapper is called
// `__fatbinwrap<id>`, and its constructor calls `__cudaRegisterLinkedBinary<id>`, which it leaves undefined.
// A *device link* joins modules into one *image* in `.nv_fatbin` and defines those functions in a *stub*.
// The stub hands the image to the runtime once every module on its list has called in: with one module too
// many or too few, no kernel is registered, and no tool complains.
#pragma once

#include "gpu_ld/formats/elf.hpp"
#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/formats/fatbin.hpp"

namespace gpu_ld::cuda {

constexpr std::string_view modules_section = "__nv_relfatbin";
constexpr std::string_view wrapper_prefix = "__fatbinwrap";
constexpr std::string_view register_prefix = "__cudaRegisterLinkedBinary";

// A wrapper is a magic number, a version (2 for an image), a pointer to the fatbin and one more pointer.
constexpr std::uint32_t wrapper_magic = 0x466243b1;
constexpr std::int8_t wrapper_size = 24;
constexpr std::size_t pointer_in_wrapper = 8;
constexpr Bytes image_wrapper{"\xb1\x43\x62\x46\2\0\0\0", 8};

// What comes before each id on a stub's list, in `__nv_module_id`.
constexpr std::string_view stub_mark = "def ";

// The symbol by which our stubs find their image, less a suffix that tells images apart.
constexpr std::string_view image_prefix = "__gpu_ld_image_";

// `--gpu-seal` leaves this section in its output, with the version of the sealed format as text.
constexpr std::string_view seal_section = ".gpu_ld.sealed";
constexpr std::string_view seal_version = "1\n";
// If it holds the runtime, it defines this name with the major version at its end.
constexpr std::string_view sealed_runtime_prefix = "sealed_CUDA_runtime_";
// `gpu-ld -dlink` leaves this section in its output, with a digest of the modules that it linked.
constexpr std::string_view digest_section = ".gpu_ld.modules";
// And this one, with the options of that device link, each ended by a null byte.
constexpr std::string_view options_section = ".gpu_ld.options";

// An object of C or C++ that has read the toolkit's headers through gpu-ld has this section, with their
// version as text. Linkers leave it out of a program.
constexpr std::string_view headers_section = ".gpu_ld.headers";

struct Module {
  std::string_view id;  // Empty if a stripped file no longer tells.
  fatbin::Fatbin code;
  // `nvcc -r` adds a module that repeats the code of the others. It must be registered, but not linked.
  bool is_merge = false;

  bool is_device_runtime() const;
  std::string wrapper_symbol() const { return std::string(wrapper_prefix).append(id); }
  std::string register_symbol() const { return std::string(register_prefix).append(id); }
};

struct Content {
  std::vector<Module> modules;         // Those that await a device link, or may get another.
  std::vector<Module> closed_modules;  // Those in a sealed object, a shared library or a program.
  std::vector<fatbin::Fatbin> whole_programs;
  std::vector<fatbin::Fatbin> images;
  std::vector<std::string_view> registered_ids;  // The modules that a stub in this object stands for.
  std::vector<elf::Section> host_info;           // `.nvHR*`: the kernels and variables that host code uses.
  bool is_sealed = false;

  bool empty() const;
  std::vector<const fatbin::Fatbin*> fatbins() const;

  // The kernels and variables that host code uses, as patterns for `matches`.
  Strings used_by_host() const;
};

Content read(const elf::File& file);

// Each module leaves its id in `__nv_module_id`, and each stub the ids on its list. They stay there, in link
// order, when a file is stripped.
struct IdRecord {
  std::string_view id;
  bool is_of_stub = false;
};
std::vector<IdRecord> id_records(const elf::File& file);

// Those of the host's `symbols` that may stand for a kernel or a device variable. Registration hands the
// runtime each one's name, so the file holds it as a string; that is much quicker to see than its device
// code.
std::vector<std::string_view> may_be_registered(const elf::File& file,
                                                std::span<const std::string_view> symbols);

// A copy of an object in which a device link is merged with other code, whose stub yields to another.
std::string without_device_link(Bytes object);

bool is_device_runtime_id(std::string_view id);

// The static runtime shows, even in a stripped file, by the name under which it loads the driver.
bool has_static_runtime(const elf::File& linked);

// Whether the host function `name` stands for a kernel: nvcc then also makes a `__device_stub_` function for
// it, which shows in the object's `symbol_names`.
bool has_launch_stub(Bytes symbol_names, std::string_view name);

// Whether bytes that we could not parse show signs of CUDA code, and so cannot be left to the host linker.
bool has_traces(Bytes bytes);

// An object with just `module` in it, for nvlink, which reads only the first module of a file.
elf::NewObject object_for_nvlink(std::uint16_t machine, const Module& module,
                                 std::span<const elf::Section> host_info);

}  // namespace gpu_ld::cuda
