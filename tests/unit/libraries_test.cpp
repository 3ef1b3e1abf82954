// Which libraries a link gets.
#include "fake_link.hpp"
#include "gpu_ld/libraries/flags.hpp"
#include "gpu_ld/libraries/missing.hpp"
#include "gpu_ld/libraries/run_paths.hpp"

namespace gpu_ld::test {
namespace {

class LibraryChoice : public FakeLink {
 protected:
  void SetUp() override {
    FakeLink::SetUp();
    install_toolkit();
    shared("cuda/lib/libcublas.so", "cublasCreate");
    library("cuda/lib/libcublas_static.a", "cublasCreate ?helper");
    library("cuda/lib/libculibos.a", "helper");
    object("runtime.o", "main ?cudaMalloc");
    object("blas.o", "main ?cublasCreate");
  }

  // Those that we add, by their files.
  std::string added(std::string_view line) {
    Strings names;
    for (const Library& library : settle(line).libraries.chosen) {
      if (library.is_added)
        names.push_back(library.path.empty() ? join(library.flags, " ") : file_name_of(library.path));
    }
    return join(names, " ");
  }

  std::string flags(std::string_view line) {
    const Link link = settle(line);
    Strings words = library_flags(link.resolved(), link.libraries.chosen, false);
    append(words, plan_run_paths(link.context(), link.libraries.chosen).flags);
    return join(words, " ");
  }
};

TEST_F(LibraryChoice, GivesEveryCudaLinkOneRuntime) {
  shared("libuser.so", "f ?cudaMalloc");
  EXPECT_EQ(added("runtime.o"), "libcudadevrt.a libcudart_static.a");
  EXPECT_EQ(added("runtime.o --gpu-cudart=shared"), "libcudadevrt.a libcudart.so");
  EXPECT_EQ(added("libuser.so"), "libcudadevrt.a libcudart.so");
  EXPECT_EQ(added("runtime.o --gpu-cudart=none"), "libcudadevrt.a");
  EXPECT_EQ(added("runtime.o -r"), "");
}

TEST_F(LibraryChoice, KeepsTheRuntimeThatTheLineNames) {
  EXPECT_EQ(added("runtime.o cuda/lib/libcudart.so"), "libcudadevrt.a");
  EXPECT_EQ(added("cuda/lib/libcudart_static.a runtime.o"), "libcudadevrt.a libcudart_static.a");
  EXPECT_EQ(settle("runtime.o cuda/lib/libcudart.so --gpu-cudart=static").libraries.findings.size(), 1U);
  EXPECT_EQ(settle("runtime.o cuda/lib/libcudart.so --gpu-cudart=shared").libraries.findings.size(), 0U);
}

TEST_F(LibraryChoice, AddsOthersOnlyForASymbolAndStaticOnesWithTheirNeeds) {
  EXPECT_EQ(added("blas.o"), "libcublas.so libcudadevrt.a libcudart_static.a");
  EXPECT_EQ(added("blas.o -static"), "libcublas_static.a libculibos.a libcudadevrt.a libcudart_static.a");
  EXPECT_EQ(std::ranges::count(world.asked, "toolkit"), 1);
}

TEST_F(LibraryChoice, TakesNoNameForTheToolkitsThatItDoesNotDefine) {
  object("mine.o", "main ?cudaOfMine");
  EXPECT_EQ(added("mine.o"), "");
  EXPECT_EQ(settle("mine.o").libraries.cuda_use, CudaUse::possible);
  object("own.o", "cublasCreate");
  EXPECT_EQ(settle("blas.o own.o").libraries.cuda_use, CudaUse::none);
}

TEST_F(LibraryChoice, FindsANamedLibraryInTheToolkitBeforeTheSystems) {
  shared("system/libcublas.so", "cublasCreate");
  shared("mine/libcublas.so", "cublasCreate");
  EXPECT_THAT(flags("blas.o -lcublas"), testing::StartsWith("-Lcuda/lib "));
  EXPECT_THAT(flags("blas.o -Lmine -lcublas"), testing::StartsWith("-Wl,--push-state"));
}

TEST_F(LibraryChoice, LooksInTheSystemOnlyForWhatShipsApart) {
  object("others.o", "main ?cuInit ?cufftPlan");
  shared("system/libcuda.so.1", "cuInit");
  shared("system/libcufft.so", "cufftPlan");
  EXPECT_EQ(added("others.o"), "libcuda.so.1 libcudadevrt.a libcudart_static.a");
}

TEST_F(LibraryChoice, AddsTheRuntimesThatTheHostDriverWouldNot) {
  object("mixed.o", "main ?cudaMalloc ?_Znwm ?_gfortran_stop");
  EXPECT_THAT(added("mixed.o"), testing::EndsWith(".a -lgfortran -lstdc++ -lgcc_s"));
  EXPECT_THAT(added("mixed.o -static-libgcc"), testing::EndsWith(" -lstdc++"));
  EXPECT_THAT(added("mixed.o -stdlib=libc++"), testing::EndsWith(" -lc++"));
  world.driver += R"( "-lstdc++")";
  EXPECT_THAT(added("mixed.o"), testing::EndsWith(".a -lgfortran"));
}

TEST_F(LibraryChoice, GivesRunPathsButNeverToStubs) {
  object("driver.o", "main ?cuInit");
  shared("cuda/lib/stubs/libcuda.so", "cuInit");
  EXPECT_THAT(flags("blas.o"), testing::EndsWith("--pop-state"));  // This toolkit is in the temporary folder.
  make_folders("temporary");
  set("TMPDIR", real_path("temporary"));
  EXPECT_THAT(flags("blas.o"), testing::EndsWith(" -Wl,-rpath," + real_path("cuda/lib")));
  EXPECT_THAT(flags("blas.o --gpu-no-rpath"), testing::EndsWith("--pop-state"));
  EXPECT_THAT(flags("driver.o"), testing::EndsWith("--pop-state"));
}

TEST_F(LibraryChoice, GivesNoRunPathToCondasFolderOfEverything) {
  make_folders("cuda/conda-meta");
  EXPECT_THAT(flags("blas.o"), testing::EndsWith("--pop-state"));
}

TEST_F(LibraryChoice, TakesNoCallOfLibcForCxx) {
  object("c.o", "main ?cudaMalloc ?__cxa_atexit ?__cxa_finalize");
  EXPECT_EQ(added("c.o"), "libcudadevrt.a libcudart_static.a");
}

TEST_F(LibraryChoice, SaysHowToGetWhatIsMissing) {
  object("fft.o", "main ?cudaMalloc ?cufftPlan");
  const auto cure = [&](std::string_view line) {
    const Link link = settle(line);
    return explain_missing_symbol(link.resolved(), link.choice.toolkit, link.libraries,
                                  link.inputs().symbol("cufftPlan"))
        .value()
        .notes.at(0);
  };
  EXPECT_THAT(cure("fft.o"), HasSubstr("nvidia-cufft for pip"));
  EXPECT_THAT(cure("fft.o -static"), HasSubstr("libcufft-static for conda"));
  EXPECT_TRUE(explain_retired_library({.name = "nvToolsExt"}));
  EXPECT_FALSE(explain_retired_library({.name = "cufft"}));
}

}  // namespace
}  // namespace gpu_ld::test
