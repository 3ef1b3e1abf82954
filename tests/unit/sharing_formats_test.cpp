// What sharing device code rests on: the graph of a module, and the record of a linked file.
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_graph.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "gpu_ld/formats/sharing_record.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

using Kind = device_code::Definition::Kind;

constexpr auto ways_to_a_variable = R"(
  extern "C" {
  __device__ int state;
  __device__ __noinline__ int reads() { return state; }
  __device__ __noinline__ int calls() { return reads() + 1; }
  __device__ int (*points())() { return reads; }
  __device__ const char* speaks() { return "a literal"; }
  __device__ int scratch(int i) { __shared__ int cells[32]; cells[i] = i; __syncthreads(); return cells[1]; }
  __global__ void enters(int* out) { *out = calls(); }
  }
  struct Shape { __device__ virtual int area(); };
  __device__ int Shape::area() { return state; }
  extern "C" __device__ Shape* makes() { return new Shape; }
)";

bool reaches_datum(const device_code::Graph& graph, const std::string& start) {
  Strings seen = {start};
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const auto found = graph.find(seen[i]);
    if (found == graph.end()) continue;
    if (found->second.kind == Kind::datum) return true;
    for (const std::string& use : found->second.uses) append_unique(seen, use);
  }
  return false;
}

using DeviceGraph = testing::TestWithParam<const char*>;

TEST_P(DeviceGraph, ShowsEveryWayToAVariable) {
  const std::string& object = made_by(fmt::format("nvcc -dc {}", GetParam()), {ways_to_a_variable}, ".cu");
  const auto graph = device_code::graph_of(cuda::read(elf::File(object)).modules.at(0).code);
  EXPECT_EQ(graph.at("enters").kind, Kind::kernel);
  EXPECT_EQ(graph.at("calls").kind, Kind::function);
  for (const char* name : {"reads", "calls", "points", "enters", "makes"})
    EXPECT_TRUE(reaches_datum(graph, name)) << name;
  for (const char* name : {"speaks", "scratch"}) EXPECT_FALSE(reaches_datum(graph, name)) << name;
}

INSTANTIATE_TEST_SUITE_P(In, DeviceGraph,
                         testing::Values("-gencode=arch=compute_90,code=sm_90",
                                         "-gencode=arch=compute_120,code=sm_120",
                                         "-gencode=arch=compute_90,code=compute_90", "-arch=sm_80 -G"));

class SharingRecord : public InScratch {
 protected:
  static std::vector<sharing::Record> read(const std::string& section) {
    write_object("file.o", {EM_X86_64, {{std::string(sharing::section), {section}}}});
    return sharing::records_in(elf::File(contents_of("file.o")));
  }
};

// Libraries that users have linked hold these bytes.
std::string version_1() {
  return std::string(
             R"({"borrowed":[],"borrowed_tables":[],"hook":"h","joined":[{"fatbins":2,"hook":"","library":)"
             R"("liba.so","modules":[{"id":"_a","key":18446744073709551615}],"reason":"why"}],)"
             R"("modules":[],"tables":["t"],"version":1})") +
         '\0';
}

TEST_F(SharingRecord, KeepsItsFormat) {
  const auto records = read(version_1());
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0].joined.at(0).modules.at(0).key, UINT64_MAX);
  EXPECT_EQ(records[0].joined.at(0).entries(), Strings{"__cudaRegisterLinkedBinary_a"});
  EXPECT_EQ(sharing::encode(records[0]), version_1());
  EXPECT_EQ(sharing::key_of(bytes_of(std::uint64_t{1})), 0xfa53e0acf1bbcdcbU);
}

TEST_F(SharingRecord, PassesOverPaddingAndOtherVersions) {
  EXPECT_EQ(read(version_1() + std::string(5, '\0') + R"({"version":2})" + '\0' + version_1()).size(), 2U);
}

TEST_F(SharingRecord, SaysWhenItIsDamaged) {
  for (const char* text : {"{", "[]", R"({"version":1})"})
    EXPECT_EQ(error_of([&] { read(text); }), "its record of shared device code is damaged\n") << text;
}

}  // namespace
}  // namespace gpu_ld::test
