#include "gpu_ld/toolchain/catalog.hpp"

#include <array>

namespace gpu_ld {
namespace {

constexpr std::string_view npp = "nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps";
constexpr std::string_view runtime_package = "nvidia-cuda-runtime for pip, cuda-cudart-dev for conda";
constexpr std::string_view npp_package = "nvidia-npp for pip, libnpp-dev for conda";

using enum Family::Source;

// The first row that fits a symbol or a library is its family. A family with several prefixes has a row for
// each.
// clang-format off
constexpr auto families = std::to_array<Family>({
    // title             prefix           libraries              source    package, static_package, on_windows
    {"the CUDA runtime", "cuda",          "cudart",              runtime,  runtime_package, "cuda-cudart-static"},
    {"the CUDA runtime", "__cuda",        "cudart",              runtime,  runtime_package, "cuda-cudart-static"},
    {"cuBLASLt",         "cublasLt",      "cublasLt",            toolkit,  "nvidia-cublas for pip, libcublas-dev for conda", "libcublas-static"},
    {"cuBLAS",           "cublas",        "cublas",              toolkit,  "nvidia-cublas for pip, libcublas-dev for conda", "libcublas-static"},
    {"cuFFT",            "cufft",         "cufft",               toolkit,  "nvidia-cufft for pip, libcufft-dev for conda", "libcufft-static"},
    {"cuRAND",           "curand",        "curand",              toolkit,  "nvidia-curand for pip, libcurand-dev for conda", "libcurand-static"},
    {"cuSOLVER",         "cusolver",      "cusolver cusolverMg", toolkit,  "nvidia-cusolver for pip, libcusolver-dev for conda", "libcusolver-static"},
    {"cuSPARSE",         "cusparse",      "cusparse",            toolkit,  "nvidia-cusparse for pip, libcusparse-dev for conda", "libcusparse-static"},
    {"cuDNN",            "cudnn",         "cudnn",               separate, "nvidia-cudnn-cu13 or -cu12 for pip, cudnn for conda"},
    {"CUPTI",            "cupti",         "cupti",               toolkit,  "nvidia-cuda-cupti for pip, cuda-cupti-dev for conda", "cuda-cupti-static"},
    {"cuFile",           "cuFile",        "cufile",              toolkit,  "nvidia-cufile for pip, libcufile-dev for conda", "libcufile-static"},
    {"the CUDA driver",  "cu",            "cuda",                separate, "NVIDIA's driver, or cuda-driver-dev for conda"},
    {"NCCL",             "nccl",          "nccl",                separate, "nvidia-nccl-cu13 or -cu12 for pip, nccl for conda"},
    {"NPP",              "npp",           npp,                   toolkit,  npp_package, "libnpp-static"},
    {"NPP",              "nppi",          npp,                   toolkit,  npp_package, "libnpp-static"},
    {"NPP",              "npps",          npp,                   toolkit,  npp_package, "libnpp-static"},
    {"NVRTC",            "nvrtc",         "nvrtc",               toolkit,  "nvidia-cuda-nvrtc for pip, cuda-nvrtc-dev for conda", "cuda-nvrtc-static"},
    {"nvJitLink",        "nvJitLink",     "nvJitLink",           toolkit,  "nvidia-nvjitlink for pip, libnvjitlink-dev for conda", "libnvjitlink-static"},
    {"nvJitLink",        "__nvJitLink",   "nvJitLink",           toolkit,  "nvidia-nvjitlink for pip, libnvjitlink-dev for conda", "libnvjitlink-static"},
    {"nvJPEG",           "nvjpeg",        "nvjpeg",              toolkit,  "nvidia-nvjpeg for pip, libnvjpeg-dev for conda", "libnvjpeg-static"},
    {"NVML",             "nvml",          "nvidia-ml",           separate, "NVIDIA's driver, or cuda-nvml-dev for conda", "", "nvml"},
    {"the PTX compiler", "nvPTXCompiler", "nvptxcompiler",       toolkit,  "cuda-nvcc-dev for conda"},
    {"culibos",          "culibos",       "culibos",             toolkit,  "nvidia-cuda-culibos for pip"},
    {"NVTX",             "",              "nvToolsExt",          retired,  "include <nvtx3/nvToolsExt.h> in place of <nvToolsExt.h>"},
});

// A removed function, and what to use instead.
using Successor = std::pair<std::string_view, std::string_view>;

constexpr auto removed_in_13 = std::to_array<Successor>({
    {"cudaThreadSynchronize",    "cudaDeviceSynchronize"},
    {"cudaThreadExit",           "cudaDeviceReset"},
    {"cudaThreadGetLimit",       "cudaDeviceGetLimit"},
    {"cudaThreadSetLimit",       "cudaDeviceSetLimit"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaSetDoubleForDevice",   "the value unconverted"},
    {"cudaSetDoubleForHost",     "the value unconverted"},
    {"cudaLaunchCooperativeKernelMultiDevice", "cudaLaunchCooperativeKernel on each device"},
});

constexpr auto removed_in_12 = std::to_array<Successor>({
    {"cudaBindTexture",          "cudaCreateTextureObject"},
    {"cudaBindTexture2D",        "cudaCreateTextureObject"},
    {"cudaBindTextureToArray",   "cudaCreateTextureObject"},
    {"cudaUnbindTexture",        "cudaDestroyTextureObject"},
    {"cudaBindSurfaceToArray",   "cudaCreateSurfaceObject"},
    {"cudaConfigureCall",        "cudaLaunchKernel"},
    {"cudaSetupArgument",        "cudaLaunchKernel"},
    {"cudaLaunch",               "cudaLaunchKernel"},
});
// clang-format on

// The variants for a per-thread default stream end in _ptsz.
std::string_view without_stream_suffix(std::string_view symbol) {
  return symbol.substr(0, symbol.find("_ptsz"));
}

}  // namespace

std::string Family::how_to_get(bool is_static) const {
  if (!is_static) return std::string(package);
  if (static_package.empty()) return "from NVIDIA's installer";
  return fmt::format("{} for conda, or from NVIDIA's installer", static_package);
}

const Family* family_of_symbol(std::string_view symbol) {
  // `mentions_toolkit` calls this for every byte of a file, so most text is rejected by its first letter. A
  // prefix in `families` must start with one of these.
  if (symbol.size() < 3 || (symbol[0] != 'c' && symbol[0] != 'n' && symbol[0] != '_')) return nullptr;
  for (const Family& family : families) {
    if (symbol.size() <= family.prefix.size() || !symbol.starts_with(family.prefix)) continue;
    if (const char next = symbol[family.prefix.size()]; next >= 'A' && next <= 'Z') return &family;
  }
  return nullptr;
}

const Family* family_of_library(std::string_view name) {
  for (const Family& family : families) {
    if (is_one_of(name, family.names())) return &family;
  }
  return nullptr;
}

bool ships_apart_from_toolkit(std::string_view name) {
  const Family* family = family_of_library(name);
  return family != nullptr && family->source == separate;
}

Strings static_support_libraries() {
  return {"culibos",         "cublasLt",       "nvptxcompiler", "nvrtc-builtins",
          "cusolver_lapack", "cusolver_metis", "metis"};
}

std::optional<std::string> toolkit_library_name(std::string_view file_name) {
  if (file_name.starts_with("lib")) file_name.remove_prefix(3);
  std::string name(file_name.substr(0, std::min(file_name.find('.'), file_name.find("_static"))));
  // This rejects most other libraries without a look at the table.
  if (!starts_with_any(name, {"cu", "n"})) return std::nullopt;
  // NVIDIA's archives, but for two, end in _static.a. So a file such as libcuda.a is somebody else's.
  const bool is_plain_archive = file_name.substr(name.size()) == ".a";
  if (is_plain_archive && !is_one_of(name, {"cudadevrt", "culibos"})) return std::nullopt;

  const Family* family = family_of_library(name);
  const bool is_known = name == "cudadevrt" || is_one_of(name, static_support_libraries()) ||
                        (family != nullptr && family->source != retired);
  if (!is_known) return std::nullopt;
  return name;
}

bool mentions_toolkit(std::string_view text, bool at_start_of_word) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at_start_of_word && at > 0 && is_identifier_char(text[at - 1])) continue;
    if (family_of_symbol(text.substr(at)) != nullptr) return true;
  }
  return false;
}

// A callback is device code of the user's, which must be linked with cuFFT's own.
bool works_only_when_static(std::string_view symbol) { return symbol == "cufftXtSetCallback"; }

bool is_hpc_sdk_symbol(std::string_view symbol) {
  return starts_with_any(symbol, {"__pgi_", "pgf90_", "pghpf_"});
}

std::optional<Removal> removal_of(std::string_view symbol) {
  symbol = without_stream_suffix(symbol);
  for (const auto& [removed, successor] : removed_in_13) {
    if (symbol == removed) return Removal{.replacement = std::string(successor)};
  }
  for (const auto& [removed, successor] : removed_in_12) {
    if (symbol == removed) return Removal{.replacement = std::string(successor), .is_in_12 = false};
  }
  // CUDA 13 gave the newest form of each function its plain name.
  if (symbol.ends_with("_v2") || symbol.ends_with("_v3")) {
    return Removal{.replacement = std::string(symbol.substr(0, symbol.rfind('_'))), .is_renamed = true};
  }
  return std::nullopt;
}

// The test toolkits.changed_signatures derives this list from the headers of both versions.
bool changed_parameters_in_13(std::string_view symbol) {
  return is_one_of(without_stream_suffix(symbol),
                   {"cudaMemPrefetchAsync", "cudaMemAdvise", "cudaGraphAddNode", "cudaGraphGetEdges",
                    "cudaGraphAddDependencies", "cudaGraphRemoveDependencies", "cudaGraphNodeGetDependencies",
                    "cudaGraphNodeGetDependentNodes", "cudaStreamUpdateCaptureDependencies",
                    "cudaMemcpyBatchAsync", "cudaMemcpy3DBatchAsync"});
}

}  // namespace gpu_ld
