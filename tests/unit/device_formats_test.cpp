// Architectures, fatbins, and the CUDA content of what the real nvcc makes.
#include <lz4.h>
#include <zstd.h>

#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_code.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

using device_code::Names;
using fatbin::Kind;

Architecture arch(std::string_view text) { return Architecture::parse(text).value(); }

TEST(Architectures, AreANumberAndASuffix) {
  EXPECT_EQ(arch("90a").name(), "sm_90a");
  EXPECT_EQ(arch("990f").name("compute_"), "compute_990f");
  for (const char* text : {"", "a", "9", "90x", "90af", "sm_90", "4294967386"}) {
    EXPECT_FALSE(Architecture::parse(text)) << text;
  }
  EXPECT_EQ(names_of(sorted_unique({arch("100"), arch("90a"), arch("90"), arch("100")})),
            words("sm_90 sm_90a sm_100"));
}

std::string served(bool (*serves)(Architecture, Architecture), std::string_view code) {
  Strings targets = words("80 86 87 88 89 90 90a 100 100a 100f 103 103a 120");
  std::erase_if(targets, [&](const std::string& target) { return !serves(arch(code), arch(target)); });
  return join(targets, " ");
}

TEST(Architectures, MachineCodeServesItsFamily) {
  EXPECT_EQ(served(machine_code_serves, "80"), "80 86 89");
  EXPECT_EQ(served(machine_code_serves, "86"), "86 89");
  EXPECT_EQ(served(machine_code_serves, "87"), "87");
  EXPECT_EQ(served(machine_code_serves, "90"), "90 90a");
  EXPECT_EQ(served(machine_code_serves, "100f"), "100 100a 100f 103 103a");
  EXPECT_EQ(served(machine_code_serves, "100a"), "100a");
}

TEST(Architectures, PortableCodeServesAllLaterOnesUnlessItHasASuffix) {
  EXPECT_EQ(served(portable_code_serves, "90"), "90 90a 100 100a 100f 103 103a 120");
  EXPECT_EQ(served(portable_code_serves, "90a"), "90a");
  EXPECT_EQ(served(portable_code_serves, "100f"), "100 100a 100f 103 103a");
}

TEST(CudaVersions, CompareAsNumbers) {
  EXPECT_EQ(CudaVersion::parse("13.0.88, built").value().name(), "13.0");
  EXPECT_TRUE(CudaVersion::parse("12.9") < CudaVersion::parse("12.10"));
  for (const char* text : {"", "13", "13.", "V13.0"}) EXPECT_FALSE(CudaVersion::parse(text)) << text;
}

constexpr std::uint64_t lz4 = 0x2000;
constexpr std::uint64_t zstd = 0x8000;

std::string entry(Kind kind, std::uint32_t number, Bytes payload, std::uint64_t flags = 0,
                  std::uint64_t size = 0) {
  std::string bytes(64, '\0');
  const auto put = [&](std::size_t at, auto value) { bytes.replace(at, sizeof value, bytes_of(value)); };
  put(0x00, kind);
  put(0x04, std::uint32_t{64});
  put(0x08, std::uint64_t{payload.size()});
  put(0x10, static_cast<std::uint32_t>(size != 0 ? payload.size() : 0));
  put(0x1C, number);
  put(0x28, flags);
  put(0x38, size);
  return bytes.append(payload);
}

std::string container(const std::string& body) { return fatbin::header(body.size()) + body; }

std::string compress(std::uint64_t codec, Bytes text) {
  std::string packed(text.size() + 64, '\0');
  packed.resize(codec == zstd ? ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1)
                              : static_cast<std::size_t>(LZ4_compress_default(
                                    text.data(), packed.data(), static_cast<int>(text.size()),
                                    static_cast<int>(packed.size()))));
  return packed;
}

std::string unpack(std::uint64_t codec, Bytes packed, std::uint64_t claimed_size) {
  const std::string bytes = container(entry(Kind::ptx, 90, packed, codec, claimed_size));
  std::string storage;
  return std::string(fatbin::unpack(fatbin::read(bytes).entries.at(0), storage));
}

TEST(Fatbins, SkipPaddingAndNameUnknownKinds) {
  const std::string bytes = container(entry(Kind::lto, 80, "x") + entry(static_cast<Kind>(16), 90, "x") +
                                      entry(Kind::ptx, 100, "x", 0x200000) +
                                      entry(Kind::cubin, 90, "x", 0x100000) + std::string(7, '\0'));
  const std::string followed = bytes + "the next one";
  const fatbin::Fatbin code = fatbin::read(followed);
  EXPECT_EQ(code.entry_names(),
            (Strings{"sm_90a", "compute_100f", "lto_80", "an unknown kind of code (0x10)"}));
  EXPECT_EQ(code.bytes, bytes);
}

TEST(Fatbins, OfferATargetOnlyWhatItCanUse) {
  const std::string bytes =
      container(entry(Kind::cubin, 80, "a") + entry(Kind::cubin, 86, "b") + entry(Kind::ptx, 86, "c") +
                entry(Kind::lto, 80, "d") + entry(Kind::cubin, 90, "e"));
  const fatbin::Fatbin code = fatbin::read(bytes);
  const auto payloads = [&](unsigned target) {
    std::string found;
    for (const fatbin::Entry& each : code.entries) {
      if (is_one_of(each.bytes, code.parts_for({target}))) found += each.payload.front();
    }
    return found;
  };
  EXPECT_EQ(payloads(80), "ad");
  EXPECT_EQ(payloads(86), "bd");
  EXPECT_EQ(payloads(89), "abcd");
  EXPECT_EQ(payloads(100), "cd");
}

TEST(Fatbins, OfferTheNearestMachineCodeBeforePtx) {
  const std::string bytes =
      container(entry(Kind::cubin, 80, "") + entry(Kind::cubin, 86, "") + entry(Kind::ptx, 89, ""));
  const fatbin::Fatbin code = fatbin::read(bytes);
  EXPECT_EQ(code.best_for(arch("89"))->name(), "sm_86");
  EXPECT_EQ(code.best_for(arch("90"))->name(), "compute_89");
  EXPECT_FALSE(code.serves(arch("75")));
}

TEST(Fatbins, UnpackEntriesLargerThanTheFirstBuffer) {
  std::string text;
  for (int i = 0; text.size() < 5000000; ++i) text += fmt::format("add.s32 %r{0}, %r{0}, 1;\n", i);
  for (const std::uint64_t codec : {lz4, zstd}) {
    EXPECT_TRUE(unpack(codec, compress(codec, text), text.size()) == text) << codec;
  }
}

TEST(Fatbins, DoNotBelieveTheSizeInAHeader) {
  for (const std::uint64_t codec : {lz4, zstd}) {
    const std::string packed = compress(codec, "short");
    EXPECT_THAT(error_of([&] { unpack(codec, packed, 1 << 30); }), HasSubstr("compute_90 code cannot be"));
    EXPECT_THAT(error_of([&] { unpack(codec, packed, fatbin::largest_entry + 1); }),
                HasSubstr("limit is 2.0 GiB"));
    EXPECT_EQ(unpack(codec, packed, 5), "short");
  }
}

TEST(DeviceCode, PtxDeclarationsGiveSymbols) {
  const std::string bytes = container(entry(Kind::ptx, 90, R"(
.extern .func  (.param .b32 func_retval0) wanted
(
  .param .b32 wanted_param_0
)
;
.extern .func  (.param .b32 func_retval0) vprintf();
.extern .shared .align 16 .b8 dynamic[];
.extern .global .align 4 .u32 later;
.visible .global .attribute(.managed) .align 4 .u32 later = 1;
  // .weak commented
.weak .func inlined() {}
.func hidden() {}
.visible .entry kernel() {}
.entry static_kernel() {})"));
  const device_code::Symbols symbols = device_code::symbols_of(fatbin::read(bytes));
  EXPECT_EQ(symbols.undefined, Names{"wanted"});
  EXPECT_EQ(symbols.defined, (Names{"later", "inlined", "kernel"}));
  EXPECT_EQ(symbols.kernels, (Names{"kernel", "static_kernel"}));
}

using CudaObjects = InScratch;

cuda::Content content_of(Bytes bytes) { return cuda::read(elf::File(bytes)); }

fatbin::Fatbin code_of(Bytes bytes) { return content_of(bytes).modules.at(0).code; }

Strings ids_of(const std::vector<cuda::Module>& modules) {
  Strings ids;
  for (const cuda::Module& module : modules) ids.emplace_back(module.id);
  return ids;
}

Strings both_ids() {
  return {ids_of(content_of(compile_fixture("caller")).modules).at(0),
          ids_of(content_of(compile_fixture("twice")).modules).at(0)};
}

TEST_F(CudaObjects, AreNotOrdinaryOnes) {
  EXPECT_TRUE(content_of(compile_c("int first;")).empty());
  EXPECT_FALSE(cuda::has_signs_of_cuda(compile_c("int first;")));
  EXPECT_TRUE(cuda::has_signs_of_cuda(compile_fixture("twice")));
}

TEST_F(CudaObjects, AModuleHasAnIdCodeAndLaunches) {
  const cuda::Content content = content_of(compile_fixture("caller"));
  ASSERT_EQ(content.modules.size(), 1U);
  EXPECT_THAT(ids_of(content.modules)[0], HasSubstr("caller_cu"));
  EXPECT_EQ(content.modules[0].code.entry_names(), words("sm_90 compute_90"));
  ASSERT_EQ(content.used_by_host().size(), 1U);
  EXPECT_TRUE(matches(content.used_by_host()[0], "answer"));
}

TEST_F(CudaObjects, CubinAndPtxTellTheSameSymbols) {
  for (const fatbin::Entry& form : code_of(compile_fixture("caller")).entries) {
    const device_code::Symbols symbols = device_code::symbols_of(form);
    EXPECT_EQ(symbols.kernels, Names{"answer"}) << form.name();
    EXPECT_EQ(symbols.undefined, Names{"_Z5twicei"}) << form.name();
  }
  EXPECT_TRUE(device_code::symbols_of(code_of(compile_fixture("twice"))).defined.contains("_Z5twicei"));
}

TEST_F(CudaObjects, DriverFunctionsAndSharedArraysAreNotWanted) {
  const fatbin::Fatbin code =
      code_of(made_by("nvcc -dc -gencode arch=compute_80,code=[sm_90,compute_80]", {R"(
      #include <cassert>
      #include <cstdio>
      extern __shared__ int tile[];
      static __global__ void kernel(void** p) { assert(p); printf("%d", tile[1]); free(*p); *p = malloc(1); }
      void launch() { kernel<<<1, 1>>>(nullptr); })"},
                      ".cu"));
  ASSERT_EQ(code.entries.size(), 2U);
  for (const fatbin::Entry& form : code.entries) {
    const device_code::Symbols symbols = device_code::symbols_of(form);
    EXPECT_EQ(symbols.undefined, Names{}) << form.name();
    ASSERT_EQ(symbols.kernels.size(), 1U) << form.name();
    EXPECT_EQ(device_code::readable_name(*symbols.kernels.begin()), "kernel(void**)");
    EXPECT_EQ(device_code::virtual_architecture(form), 80U);
  }
}

TEST_F(CudaObjects, TellWhichToolkitMadeThem) {
  const std::string release(text_after(run(words("nvcc --version")), "release ", ","));
  EXPECT_EQ(device_code::toolkit_version(code_of(compile_fixture("twice"))).value().name(), release);
}

TEST_F(CudaObjects, LtoCodeIsOpaque) {
  const fatbin::Fatbin code = code_of(compile_fixture("twice", "-dc -gencode arch=compute_90,code=lto_90"));
  EXPECT_TRUE(device_code::has_only_lto(code));
  EXPECT_EQ(device_code::toolkit_version(code).value().major,
            device_code::toolkit_version(code_of(compile_fixture("twice"))).value().major);
}

TEST_F(CudaObjects, AWholeProgramIsNoModule) {
  const cuda::Content content = content_of(compile_fixture("alone", "-c -arch=sm_90"));
  EXPECT_EQ(content.whole_programs.size(), 1U);
  EXPECT_EQ(content.fatbins().size(), 1U);
}

TEST_F(CudaObjects, AMergeHoldsEachModule) {
  const cuda::Content content =
      content_of(made_by("ld -r", {compile_fixture("caller"), compile_fixture("twice")}));
  ASSERT_EQ(ids_of(content.modules), both_ids());
  EXPECT_EQ(content.modules[1].code.bytes, code_of(compile_fixture("twice")).bytes);
  EXPECT_FALSE(content.modules[0].is_merge || content.modules[1].is_merge);
}

TEST_F(CudaObjects, ADeviceLinkListsItsModules) {
  const cuda::Content content = content_of(device_link_object());
  EXPECT_THAT(content.registered_ids, testing::UnorderedElementsAreArray(both_ids()));
  ASSERT_EQ(content.images.size(), 1U);
  EXPECT_EQ(device_code::symbols_of(content.images[0]).kernels, Names{"answer"});
}

TEST_F(CudaObjects, ModulesInALibraryAreClosedAndKeepTheirIdsWhenStripped) {
  for (const std::string& library : {cuda_library(), made_by("strip", {cuda_library()})}) {
    const cuda::Content content = content_of(library);
    EXPECT_TRUE(content.modules.empty());
    EXPECT_EQ(ids_of(content.closed_modules), both_ids());
    EXPECT_EQ(content.images.size(), 1U);
  }
}

TEST_F(CudaObjects, AnIdThatIsNoIdentifierIsRefused) {
  const std::string damaged = replace_all(compile_fixture("twice"), "twice_cu", "twi\");cu");
  EXPECT_THAT(error_of([&] { content_of(damaged); }), HasSubstr("id is damaged"));
}

TEST_F(CudaObjects, AModuleWithoutItsCodeIsRefused) {
  const std::string damaged = replace_all(compile_fixture("twice"), ".nvFatBinSegment", ".xxFatBinSegment");
  EXPECT_THAT(error_of([&] { content_of(damaged); }), HasSubstr("is missing"));
}

TEST_F(CudaObjects, NvlinkMakesTheSameImageOfExtractedModules) {
  Strings extracted;
  for (const char* name : {"caller", "twice"}) {
    const elf::File file(compile_fixture(name));
    const cuda::Content content = cuda::read(file);
    write_object("module.o",
                 cuda::object_for_nvlink(file.header().e_machine, content.modules.at(0), content.host_info));
    extracted.push_back(contents_of("module.o"));
  }
  EXPECT_TRUE(content_of(made_by("nvcc -Xcompiler -fPIC -arch=sm_90 -dlink", extracted)).images.at(0).bytes ==
              content_of(device_link_object()).images.at(0).bytes);
}

}  // namespace
}  // namespace gpu_ld::test
