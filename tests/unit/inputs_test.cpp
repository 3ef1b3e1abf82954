// Finding and reading the files of a link, and asking about those that only the host's tools can read.
#include "fake_link.hpp"
#include "gpu_ld/formats/object_writer.hpp"

namespace gpu_ld::test {
namespace {

TEST(SymbolTables, KeepTheirNumbersAsTheyGrow) {
  SymbolTable table;
  for (SymbolId i = 0; i < 5000; ++i) ASSERT_EQ(table.intern_copy(std::to_string(i)), i);
  for (SymbolId i = 0; i < 5000; ++i) {
    ASSERT_EQ(table.intern_copy(std::to_string(i)), i);
    ASSERT_EQ(table.name(i), std::to_string(i));
  }
  EXPECT_FALSE(table.find("5000"));
}

class InputLists : public FakeLink {
 protected:
  InputReader read(std::string_view line) {
    return InputReader::named_by(context_for(line), {}).with_default_folders();
  }

  static std::string names_of(const InputReader& reader) {
    constexpr std::array marks = {"", "", "missing:", "(", ")"};
    Strings names;
    for (const Input& input : reader.inputs().sequence)
      names.push_back(marks.at(static_cast<std::size_t>(input.kind)) + input.name);
    return join(names, " ");
  }
};

TEST_F(InputLists, FindLibrariesAsTheLinkerDoes) {
  for (const char* path : {"mine/liba.a", "system/liba.a", "system/libb.a", "late/libb.a", "late/libd.a"})
    library(path, "f");
  shared("system/libb.so", "f");
  EXPECT_EQ(names_of(read("-Wl,-Llate -Lmine -la -lb -ld -le -l:libb.a -Wl,-Bstatic -lb")),
            "mine/liba.a system/libb.so late/libd.a missing:e system/libb.a system/libb.a");
}

TEST_F(InputLists, AskForTheHostsFoldersOnlyIfTheUsersFail) {
  library("liba.a", "f");
  read("-L. -la -lm -lpthread");
  EXPECT_EQ(world.asked, Strings{});
  read("-L. -lb -ld");
  EXPECT_EQ(world.asked, words("folders"));
}

TEST_F(InputLists, PassOverALibraryForAnotherProcessor) {
  object("main.o", "main");
  const std::uint16_t other = this_machine() == "x86_64" ? EM_AARCH64 : EM_X86_64;
  write_object("other.o", {other, {{".data"}}, {{"f", true}}});
  archive("a/libk.a", "other.o");
  library("b/libk.a", "f");
  EXPECT_EQ(names_of(read("main.o -La -Lb -lk")), "main.o b/libk.a");
}

TEST_F(InputLists, ExpandScripts) {
  library("lib/liba.a", "f");
  library("more/libb.a", "g");
  put("lib/libk.so", "SEARCH_DIR(more) EXTERN(f) GROUP(liba.a AS_NEEDED(-lb))");
  const InputReader reader = read("-Llib -lk");
  EXPECT_EQ(names_of(reader), "( lib/liba.a more/libb.a )");
  EXPECT_EQ(reader.inputs().script_symbols, words("f"));
  EXPECT_EQ(reader.inputs().sequence.at(2).state.as_needed, true);
  EXPECT_FALSE(reader.inputs().sequence.at(1).words);
}

TEST_F(InputLists, ReadALibraryOnceUnderAnyName) {
  library("libk.a", "f");
  make_symlink("libk.a", "alias.a");
  EXPECT_EQ(read("libk.a alias.a -L. -lk").inputs().archives().size(), 1U);
}

TEST_F(InputLists, KnowTheToolkitsLibrariesFromObjectsOfTheirName) {
  object("cuda.o", "f");
  shared("libcublas.so", "cublasCreate");
  const InputReader reader = read("cuda.o libcublas.so -lcufft_static");
  EXPECT_EQ(reader.inputs().sequence.at(0).toolkit_library, "");
  EXPECT_EQ(reader.inputs().sequence.at(1).toolkit_library, "cublas");
  EXPECT_EQ(reader.inputs().sequence.at(2).toolkit_library, "cufft");
}

TEST_F(InputLists, TakeALibraryInPlaceOrAtTheEnd) {
  library("x/libk.a", "f");
  const InputReader reader =
      read("-Wl,--whole-archive -lk").with_library("x/libk.a", 0).with_library("x/libk.a", {});
  EXPECT_EQ(names_of(reader), "x/libk.a x/libk.a");
  EXPECT_TRUE(reader.inputs().sequence[0].state.whole_archive && !reader.inputs().sequence[0].is_added);
  EXPECT_TRUE(!reader.inputs().sequence[1].state.whole_archive && reader.inputs().sequence[1].is_added);
}

TEST_F(InputLists, CompileASourceOnlyIfItsSymbolsCanChangeThePlan) {
  library("libplain.a", "f");
  library("libgpu.a", "g ?cudaMalloc");
  const auto questions = [&](std::string_view line) {
    InputReader reader = read(line);
    EXPECT_EQ(world.asked, Strings{});
    std::move(reader).with_help_of_host_tools();
    return join(world.asked, ", ");
  };
  EXPECT_EQ(questions("main.c libplain.a"), "");
  EXPECT_EQ(questions("main.c cuda.c libplain.a"), "compile cuda.c");
  EXPECT_EQ(questions("main.c k.h libgpu.a"), "compile main.c");
  EXPECT_EQ(questions("main.c --gpu-extern-c"), "compile main.c");
}

TEST_F(InputLists, CompileBitcodeOnceAndKeepItsIdentity) {
  library("libgpu.a", "g ?cudaMalloc");
  put("main.bc", "BC\xc0\xde");
  object("compiled.o", "main ?g");
  world.compiled["main.bc"] = "compiled.o";
  const InputReader reader = read("main.bc libgpu.a").with_help_of_host_tools();
  const Object& named = reader.inputs().sequence.at(0).object->as_named();
  const Object& compiled = reader.readable(named);
  EXPECT_TRUE(named.is_unread());
  EXPECT_TRUE(compiled.has({reader.inputs().symbol("g")}));
  EXPECT_EQ(&compiled.as_named(), &named);
  EXPECT_EQ(&reader.readable(named), &compiled);
  EXPECT_EQ(world.asked, Strings{"compile main.bc"});
}

TEST_F(InputLists, AskTheLinkerAboutAScriptThatWeCannotRead) {
  library("libplain.a", "f");
  library("libgpu.a", "g ?cudaMalloc");
  put("k.ld", "SECTIONS { h = g; }");
  world.traced = {{"libgpu.a", "g.o"}};
  EXPECT_EQ(members("-T k.ld libplain.a"), "");
  EXPECT_EQ(world.asked, Strings{});
  EXPECT_EQ(members("-T k.ld libgpu.a"), "libgpu.a(g.o)");
}

}  // namespace
}  // namespace gpu_ld::test
