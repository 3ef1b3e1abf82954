// Finding toolkits, host compilers and libraries. The toolkits are folders whose nvcc only tells its version.
#include <sys/stat.h>

#include "gpu_ld/toolchain/catalog.hpp"
#include "gpu_ld/toolchain/nvlink.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

TEST(Catalog, SymbolsLeadToTheirLibraries) {
  const std::map<std::string_view, std::string_view> libraries = {{"cudaMalloc", "cudart"},
                                                                  {"__cudaRegisterFatBinary", "cudart"},
                                                                  {"cuInit", "cuda"},
                                                                  {"cublasSgemm_v2", "cublas"},
                                                                  {"cublasLtMatmul", "cublasLt"},
                                                                  {"cuFileRead", "cufile"},
                                                                  {"nvmlInit_v2", "nvidia-ml"},
                                                                  {"__nvJitLinkCreate_13_0", "nvJitLink"},
                                                                  {"cuda_helper", ""},
                                                                  {"current", ""},
                                                                  {"cuserid", ""},
                                                                  {"cuda", ""},
                                                                  {"", ""}};
  for (const auto& [symbol, library] : libraries) {
    const Family* family = family_of_symbol(symbol);
    EXPECT_EQ(family != nullptr ? family->libraries : "", library) << symbol;
  }
}

TEST(Catalog, KnowsTheToolkitsLibrariesFromOthers) {
  EXPECT_EQ(toolkit_library_name("libcudart.so.13"), "cudart");
  EXPECT_EQ(toolkit_library_name("libcufft_static_nocallback.a"), "cufft");
  EXPECT_EQ(toolkit_library_name("cublasLt"), "cublasLt");
  for (const char* name : {"libcurl.so", "libncurses.a", "libcuda_kernels.a"}) {
    EXPECT_FALSE(toolkit_library_name(name)) << name;
  }
}

TEST(Catalog, FindsMentionsInText) {
  EXPECT_TRUE(mentions_toolkit("return cuInit(0);", true));
  EXPECT_FALSE(mentions_toolkit("return my_cuInit(0);", true));
  EXPECT_TRUE(mentions_toolkit("maincuInit", false));
}

TEST(Catalog, KnowsWhatCuda13Changed) {
  EXPECT_EQ(removal_of("cudaThreadSynchronize")->replacement, "cudaDeviceSynchronize");
  EXPECT_EQ(removal_of("cudaMemPrefetchAsync_v2_ptsz")->replacement, "cudaMemPrefetchAsync");
  EXPECT_FALSE(removal_of("cudaMalloc"));
  EXPECT_FALSE(removal_of("cudaBindTexture")->is_in_12);
  EXPECT_TRUE(changed_parameters_in_13("cudaMemPrefetchAsync_ptsz"));
  EXPECT_FALSE(changed_parameters_in_13("cudaMalloc"));
}

class Toolchains : public InScratch {
 protected:
  void SetUp() override {
    InScratch::SetUp();
    for (const char* name :
         {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT", "CUDACXX", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH"}) {
      set(name, "");
    }
  }

  static void file(const std::string& path, const std::string& script = "") {
    make_folders(parent_of(path));
    write_file(path, "#!/bin/sh\n" + script);
    chmod(path.c_str(), 0700);
  }

  static void toolkit(const std::string& root, std::string_view version,
                      std::string_view libraries = "lib64") {
    file(root + "/bin/nvcc", fmt::format("echo 'Cuda compilation tools, release {0}, V{0}.1'", version));
    file(fmt::format("{}/{}/libcudadevrt.a", root, libraries));
  }

  Toolkit choose(const std::string& folder, std::optional<CudaVersion> objects = {}) {
    return find_toolkit({folder, this_machine(), objects}, answers_).value();
  }

  static Host host(const std::string& program, const std::string& driver = "") {
    return find_host(program, driver);
  }

  Job nvlink(const Toolkit& toolkit, const Host& host, std::size_t count) {
    static const cuda::Module module;
    return plan_nvlink(toolkit, host, answers_, absolute_path("work"),
                       {.modules = {count, {"k.o", &module}}, .targets = {{90}}})
        .job;
  }

 private:
  Answers answers_;
};

TEST_F(Toolchains, TheFirstToolkitThatFitsTheObjectsWins) {
  toolkit("a", "13.1");
  toolkit("b", "12.4");
  toolkit("c", "12.9");
  set("CUDA_HOME", "a");
  set("CUDA_PATH", "b");
  set("PATH", "c/bin");
  EXPECT_EQ(choose("").release, "13.1.1");
  EXPECT_EQ(choose("", CudaVersion{12, 0}).reason, "CUDA_PATH");
  EXPECT_EQ(choose("", CudaVersion{12, 5}).root, absolute_path("c"));
  EXPECT_EQ(choose("", CudaVersion{99, 0}).reason, "CUDA_HOME");
}

TEST_F(Toolchains, ANamedToolkitHasNoFallback) {
  toolkit("a", "13.0");
  toolkit("b", "12.0");
  set("CUDA_HOME", "a");
  EXPECT_EQ(choose("b", CudaVersion{13, 0}).version.name(), "12.0");
  EXPECT_THAT(error_of([&] { choose("missing"); }), HasSubstr("no CUDA toolkit in missing"));
}

TEST_F(Toolchains, LibrariesAreFoundInEachLayout) {
  const std::string conda = fmt::format("targets/{}-linux/lib", this_machine());
  const std::string wheels = "venv/lib/python3.12/site-packages/nvidia";
  toolkit("conda", "13.0", conda);
  toolkit(wheels + "/cu13", "13.0", "lib");
  toolkit("sdk/cuda/13.0", "13.0");
  const std::map<std::string, std::string> places = {
      {"conda", "conda/" + conda}, {"venv", wheels + "/cudnn/lib"}, {"sdk", "sdk/math_libs/13.0/lib64"}};
  file("conda/lib/libx.so.1");
  for (const auto& [named, folder] : places) {
    for (const char* name : {"libx.so.1", "libx.so.1.2", "stubs/libx.so"}) file(path_join(folder, name));
    EXPECT_EQ(choose(named).find_library("libx.so*"), absolute_path(folder + "/libx.so.1"));
  }
}

TEST_F(Toolchains, TheHostIsNeverGpuLdNorWhatLeadsBackToIt) {
  for (const char* path : {"ccache", "real/gcc"}) file(path);
  make_symlink(this_program(), "gpu-ld");
  make_symlink("../gpu-ld", "ours/gcc");
  make_symlink("../ccache", "cached/gcc");
  set("PATH", "cached:ours:real");
  EXPECT_EQ(host("gcc").command({}).program, "real/gcc");
  EXPECT_THAT(error_of([&] { host("gpu-ld", "./gpu-ld"); }), HasSubstr("leads back to gpu-ld"));
  set("PATH", "cached:real");
  EXPECT_EQ(host("gpu-ld").command({}).program, "cached/gcc");
  EXPECT_EQ(host("gpu-ld").compiler, absolute_path("real/gcc"));
}

TEST_F(Toolchains, NvccGetsOnlyPlainWords) {
  toolkit("a, $b", "13.0");
  file("`c`/gcc");
  Job job = nvlink(choose("a, $b"), host("gpu-ld", "`c`/gcc"), 1);
  const Strings argv = std::exchange(job.steps, {}).at(0).command.argv;
  for (const std::string& word : argv) EXPECT_EQ(shell_quote(word), word);
  EXPECT_TRUE(std::ranges::all_of(
      argv, [](const std::string& word) { return word.starts_with("-") || is_plain_word(word); }));
  make_folders("work");
  run_job(job, Capture::nothing);
  EXPECT_TRUE(is_same_file("work/" + argv.front(), "a, $b/bin/nvcc"));
}

TEST_F(Toolchains, NvlinkGetsAnyNumberOfModulesInOrder) {
  toolkit("a", "13.0");
  file("bin/gcc");
  for (const std::size_t count : {1U, 1000U, 1001U}) {
    const Job job = nvlink(choose("a"), host("gpu-ld", "bin/gcc"), count);
    Strings named = job.files.texts.empty() ? Strings{} : split(job.files.texts[0].second, "\n");
    append(named, job.steps.at(0).command.argv);
    std::erase_if(named, [](const std::string& word) { return !word.starts_with("module"); });
    ASSERT_EQ(named.size(), count);
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(named[i], file_name_of(job.files.objects.at(i).first));
  }
}

TEST_F(Toolchains, AWrapperIsAskedOnceForItsFolderAndVersion) {
  file("real/bin/nvcc", "exit 1");
  file("prefix/lib64/libcudadevrt.a");
  file("prefix/bin/nvcc", fmt::format("echo $1 >>{}\necho '#$ _HERE_={}' >&2\necho 'release 12.9, V12.9.86'",
                                      absolute_path("calls"), absolute_path("real/bin")));
  choose("prefix");
  const Toolkit chosen = choose("prefix");
  EXPECT_EQ(chosen.tools, absolute_path("real/bin"));
  EXPECT_EQ(chosen.release, "12.9.86");
  EXPECT_THAT(split(contents_of("calls"), "\n"),
              testing::UnorderedElementsAre("-v", "--version", "--list-gpu-code"));
}

}  // namespace
}  // namespace gpu_ld::test
