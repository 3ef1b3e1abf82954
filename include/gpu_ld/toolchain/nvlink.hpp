// The one builder of the commands that link device code.
#pragma once

#include "gpu_ld/cli/nvcc_line.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/toolchain/nvcc.hpp"

namespace gpu_ld {

struct NvlinkModule {
  std::string name;  // The user's, for messages.
  const cuda::Module* module = nullptr;
  std::span<const elf::Section> host_info = {};

  bool offers_lto() const { return module->code.has(fatbin::Kind::lto) && !module->is_device_runtime(); }
};

struct NvlinkRequest {
  enum class Product {
    images,  // One for each target, with the list of the modules that nvlink took.
    object,  // What plain `nvcc -dlink` makes: the image and its stub, in `stub.o`.

  };

  Product product = Product::images;
  std::uint16_t machine = 0;
  std::vector<NvlinkModule> modules = {};
  Architectures targets = {};
  bool prunes = false;  // Whether nvlink may drop the kernels that no module launches.
  bool compresses = false;
  bool avoids_lto = false;
  DeviceLinkFlags flags = {};

  bool uses_lto() const { return !avoids_lto && std::ranges::any_of(modules, &NvlinkModule::offers_lto); }
  bool is_all_lto() const { return !avoids_lto && std::ranges::all_of(modules, &NvlinkModule::offers_lto); }
  bool has_debug_info() const;
};

struct Nvlink {
  Job job;
  std::vector<Step> packing;  // If nvcc does not do that, each makes an image of what its step has linked.
  Strings images;
  Strings module_lists;
  Strings tools;  // The toolkit's files that the result depends on.
};

// The commands run in `folder`. Their arguments name nothing by its path, because nvlink copies them into the
// image, which must not depend on where anything is.
Nvlink plan_nvlink(const Toolkit& toolkit, const Host& host, Answers& answers, const std::string& folder,
                   const NvlinkRequest& request);

// Adds an object for each module to `job`, and returns their names. nvlink reads only its own system's
// format.
Strings add_modules(Job& job, const Toolkit& toolkit, const std::string& folder,
                    const NvlinkRequest& request);

// What device LTO runs on.
std::optional<std::string> find_libnvvm(const Toolkit& toolkit);
std::string require_libnvvm(const Toolkit& toolkit);

// What makes LTO use several cores: ptxas compiles the kernels side by side, and makes the very code that it
// would on one. nvcc's own -split-compile cuts the program up sooner and is quicker, but gives many kernels
// more registers, after which a large block no longer launches. So does this flag if some of the code is not
// LTO's, since ptxas then makes relocatable code.
//
// The image records the number, so it cannot follow the machine; the runner holds the threads to the cores
// that we may use. More threads gain nothing on 16 cores.
constexpr std::string_view flag_for_threads = "-Xptxas=-split-compile=16";

// The ids in one of `Nvlink::module_lists`.
Strings modules_listed_in(std::string_view text);

// The symbols that nvlink's messages call undefined. Under LTO it only warns of a variable, and makes one up.
Strings undefined_symbols_in(std::string_view messages);

}  // namespace gpu_ld
