// The host's formats: ELF, archives, COFF and linker scripts.
#include <array>

#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf_view.hpp"
#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/formats/linker_script.hpp"
#include "gpu_ld/formats/lto.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

using namespace std::string_literals;

// Sorted, each with nm's letter for its kind.
Strings describe(const std::vector<LinkSymbol>& symbols) {
  Strings found;
  for (const auto& [name, kind] : symbols) {
    if (name != "_GLOBAL_OFFSET_TABLE_") {
      found.push_back(fmt::format("{}:{}", name, "UwDWC"[static_cast<int>(kind)]));
    }
  }
  std::ranges::sort(found);
  return found;
}

constexpr const char* every_kind = R"(
  int c;
  int d = 1;
  extern int u;
  extern int v __attribute__((weak));
  int w __attribute__((weak)) = 1;
  static int local = 1;
  int* x[] = {&u, &v, &local};
)";

TEST(Bytes, NoSumOrProductWrapsAround) {
  EXPECT_EQ(slice("abcd", 4, 0, "x"), "");
  EXPECT_THROW(slice("abcd", 2, UINT64_MAX, "x"), Error);
  EXPECT_THROW(slice("abcd", UINT64_MAX, 2, "x"), Error);
  EXPECT_THROW(slice_array("abcd", 0, std::uint64_t{1} << 63, 2, "x"), Error);
  EXPECT_THROW(load<std::uint32_t>("abcd", 1, "x"), Error);
  EXPECT_THROW(string_at("abcd", 0, "x"), Error);
}

using Elf = InScratch;

TEST_F(Elf, SymbolsHaveTheirKinds) {
  const elf::File file(compile_c(every_kind, "-fcommon"));
  EXPECT_EQ(describe(file.symbols().link_symbols()), words("c:C d:D u:U v:w w:W x:D"));
  EXPECT_TRUE(lto::gcc_symbols(file).empty());
}

TEST_F(Elf, SlimLtoObjectsHaveThemToo) {
  const elf::File file(compile_c(every_kind, "-fcommon -flto"));
  EXPECT_EQ(describe(lto::gcc_symbols(file)), words("c:C d:D u:U v:w w:W x:D"));
  EXPECT_FALSE(lto::is_bitcode(file.bytes()));
}

TEST_F(Elf, SharedLibrariesNameThemselvesAndTheirNeeds) {
  const elf::File file(
      made_by("gcc -shared -s -Wl,-soname,libk.so.1,--no-as-needed -lm", {compile_c(every_kind)}));
  EXPECT_FALSE(file.is_object());
  EXPECT_THAT(file.dynamic_strings(DT_SONAME), testing::ElementsAre("libk.so.1"));
  EXPECT_THAT(file.dynamic_strings(DT_NEEDED), testing::Contains("libm.so.6"));
  EXPECT_EQ(file.symbols().size(), 0U);
  EXPECT_THAT(describe(file.symbols(SHT_DYNSYM).link_symbols()), testing::IsSupersetOf(words("d:D u:U")));
}

TEST_F(Elf, PointersAreFollowedBeforeAndAfterLinking) {
  const std::string object = compile_c(R"(static const char text[] = "a target";
      __attribute__((section("pointers"))) const char* p = text + 2;
      int main(void) { return 0; })");
  const Strings forms = {object, made_by("gcc -pie", {object}), made_by("gcc -no-pie", {object})};
  for (const std::string& bytes : forms) {
    const elf::File file(bytes);
    const elf::Location target = file.follow_pointers(file.find_section("pointers").value(), {0}).at(0);
    EXPECT_EQ(string_at(file.section(target.section).data, target.offset, "the text"), "target");
  }
}

TEST_F(Elf, MayHaveMoreSectionsThanItsHeaderCanCount) {
  std::string source;
  for (int i = 0; i < 66000; ++i) {
    source += fmt::format(".section s{0},\"a\"\n.globl f{0}\nf{0}: .byte 0\n", i);
  }
  const elf::File file(made_by("gcc -c", {source}, ".s"));
  for (const elf::Symbol& symbol : file.symbols().all()) {
    if (!symbol.name.starts_with('f')) continue;
    ASSERT_EQ(file.section(symbol.section).name.substr(1), symbol.name.substr(1));
    ASSERT_FALSE(symbol.is_common) << symbol.name;
  }
  EXPECT_EQ(file.symbols().link_symbols().size(), 66000U);
}

TEST_F(Elf, OtherClassesAreRecognisedButNotRead) {
  std::string object = compile_c(every_kind);
  object[EI_CLASS] = ELFCLASS32;
  EXPECT_TRUE(elf::has_magic(object));
  EXPECT_FALSE(elf::is_supported(object));
  EXPECT_THROW(elf::File{object}, Error);
}

TEST_F(Elf, RebindingChangesOnlyTheChosenSymbols) {
  const std::string copy = elf::rebind_symbols(compile_c(every_kind), [](elf::Symbol& symbol) {
    if (!symbol.is_defined() || symbol.name == "d") symbol.binding = STB_WEAK;
    if (symbol.name == "x") symbol.other = STV_HIDDEN;
  });
  for (const elf::Symbol& symbol : elf::File(copy).symbols().all()) {
    EXPECT_EQ(symbol.other, symbol.name == "x" ? STV_HIDDEN : STV_DEFAULT) << symbol.name;
  }
  EXPECT_EQ(describe(elf::File(copy).symbols().link_symbols()), words("c:D d:W u:w v:w w:W x:D"));
}

TEST_F(Elf, WrittenObjectsLinkSilently) {
  write_file("main.o", compile_c("extern char text[]; int puts(const char*); int main() { puts(text); }"));
  write_object("data.o", {elf::File(contents_of("main.o")).header().e_machine,
                          {{".rodata", {"in ", "pieces", {"\0", 1}}}},
                          {{"text", true}}});
  run(words("gcc -Wl,--fatal-warnings main.o data.o -o app"));
  EXPECT_EQ(run({"./app"}), "in pieces\n");
}

class Archives : public InScratch {
 protected:
  static constexpr const char* long_name = "a name too long for a header.o";

  ar::Archive make(const char* flags, Strings members) {
    make_folders("other");
    write_file("k.o", compile_c("int first;"));
    write_file("other/k.o", compile_c("int second;"));
    write_file(long_name, compile_c("int third;"));
    write_file("odd", "odd");
    members.insert(members.begin(), {"ar", flags, "libk.a"});
    run(members);
    bytes_ = contents_of("libk.a");
    return ar::Archive(bytes_);
  }

  static Strings names(const ar::Archive& archive) {
    Strings found;
    for (const std::uint64_t offset : archive.member_offsets()) {
      found.emplace_back(archive.member_at(offset).name);
    }
    return found;
  }

  static std::string member(std::string_view name, std::string_view data) {
    return fmt::format("{:48}{:<10}`\n{}{}", name, data.size(), data, data.size() % 2 != 0 ? "\n" : "");
  }

 private:
  std::string bytes_;
};

TEST_F(Archives, TellMembersOfOneNameApart) {
  const ar::Archive archive = make("qs", {"odd", "k.o", "other/k.o", long_name});
  EXPECT_EQ(names(archive), (Strings{"odd", "k.o", "k.o", long_name}));
  std::map<std::string_view, Bytes> definers;
  for (const auto& [symbol, offset] : archive.index()) definers[symbol] = archive.member_at(offset).data;
  EXPECT_EQ(definers.size(), 3U);
  EXPECT_EQ(definers["first"], contents_of("k.o"));
  EXPECT_EQ(definers["second"], contents_of("other/k.o"));
}

TEST_F(Archives, MayLackAnIndex) {
  const ar::Archive archive = make("qS", {long_name});
  EXPECT_FALSE(archive.has_index());
  EXPECT_EQ(names(archive), Strings{long_name});
}

TEST_F(Archives, MayBeEmpty) {
  const ar::Archive archive("!<arch>\n");
  EXPECT_TRUE(archive.member_offsets().empty());
  EXPECT_TRUE(archive.index().empty());
}

TEST_F(Archives, ThinOnesHoldPaths) {
  // ar leaves a stray slash in the header of a member whose name has 15 letters.
  write_file("fifteen-chars.o", compile_c("int fourth;"));
  const ar::Archive archive = make("qsT", {"other/k.o", "fifteen-chars.o"});
  EXPECT_TRUE(archive.is_thin());
  EXPECT_EQ(names(archive), words("other/k.o fifteen-chars.o"));
}

TEST_F(Archives, ThinOnesPointIntoOthers) {
  make("qs", {"odd", "k.o"});
  run(words("mv libk.a inner.a"));
  const ar::Archive outer = make("qsT", {"inner.a"});
  const ar::Member member = outer.member_at(outer.index().at(0).member_offset);
  EXPECT_EQ(member.name, "inner.a");
  EXPECT_EQ(ar::Archive(contents_of("inner.a")).member_at(member.nested_offset.value()).data,
            contents_of("k.o"));
}

TEST_F(Archives, BsdNamesPrecedeTheContents) {
  const std::string bytes = "!<arch>\n" + member("#1/8", "a b.o\0\0\0data"s);
  const ar::Member first = ar::Archive(bytes).member_at(8);
  EXPECT_EQ(first.name, "a b.o");
  EXPECT_EQ(first.data, "data");
}

TEST_F(Archives, MayHaveAnIndexOf64Bits) {
  const std::string bytes = "!<arch>\n" +
                            member("/SYM64/",
                                   "\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\x56"
                                   "f\0"s) +
                            member("k.o/", "");
  const ar::Archive archive(bytes);
  EXPECT_EQ(archive.index().at(0).symbol, "f");
  EXPECT_EQ(archive.member_at(archive.index().at(0).member_offset).name, "k.o");
}

TEST_F(Archives, AnIndexCannotClaimMoreThanItHolds) {
  const std::string bytes = "!<arch>\n" + member("/", "\xff\xff\xff\xff");
  EXPECT_THAT(error_of([&] { ar::Archive(bytes).index(); }), HasSubstr("index is cut short"));
}

using Coff = InScratch;

TEST_F(Coff, ObjectsAreReadInBothLayouts) {
  const std::string source = "int c; int a_long_name = 1; extern int eight_ch; int* x = &eight_ch;";
  for (const char* flag : {"", "-Wa,-mbig-obj"}) {
    const std::string bytes = made_by("x86_64-w64-mingw32-gcc -c -fcommon "s + flag, {source}, ".c");
    ASSERT_TRUE(coff::looks_like_object(bytes));
    EXPECT_EQ(coff::File(bytes).machine(), coff::machine_x64);
    EXPECT_FALSE(coff::as_import(bytes));
    EXPECT_EQ(describe(coff::File(bytes).link_symbols()), words("a_long_name:D c:C eight_ch:U x:D"));
  }
  EXPECT_FALSE(coff::looks_like_object(compile_c(every_kind)));
}

TEST_F(Coff, AShortImportDefinesOneName) {
  const std::string bytes = "\0\0\xff\xff\0\0\x4c\x01\0\0\0\0\x15\0\0\0\0\0\x0c\0_cuInit@4\0nvcuda.dll\0"s;
  const coff::Import import = coff::as_import(bytes).value();
  EXPECT_EQ(coff::word_size(import.machine), 32);
  EXPECT_EQ(import.name, "_cuInit@4");
}

TEST_F(Coff, OurObjectsSurviveTheLinkerAndTheView) {
  const std::string pointer = bytes_of(std::uint64_t{});
  // More relocations than the header can count, each with an addend.
  constexpr std::size_t count = 70'000;
  elf::NewSection pointers{".nvFatBinSegment", std::vector<Bytes>(count, pointer)};
  for (std::size_t i = 0; i < count; ++i)
    pointers.relocations.push_back({i * 8, R_X86_64_64, "code", static_cast<std::int64_t>(i % 5)});
  write_object("a.o", {coff::machine_x64, {{".nv_fatbin", {"hello"}}, pointers}, {{"code", 1}}});
  run(words("x86_64-w64-mingw32-gcc -shared -s a.o -o a.dll"));
  for (const char* path : {"a.o", "a.dll"}) {
    const std::string bytes = contents_of(path);
    const ElfView view(bytes);
    const elf::File file = view.file();
    const std::uint64_t last = (count - 1) * 8;
    const elf::Location target =
        file.follow_pointers(file.find_section(".nvFatBinSegment").value(), {last}).at(last);
    EXPECT_EQ(file.section(target.section).name, ".nv_fatbin") << path;
    EXPECT_EQ(file.section(target.section).data.substr(target.offset, 1), "o") << path;
  }
}

TEST_F(Coff, OnlyX86DecoratesNames) {
  EXPECT_EQ(coff::undecorated("__imp__cuInit@4", coff::machine_x86), "cuInit");
  EXPECT_EQ(coff::undecorated("_cuInit", coff::machine_x86), "cuInit");
  EXPECT_EQ(coff::undecorated("__imp___cudaRegisterVar", coff::machine_x64), "__cudaRegisterVar");
}

// A mark for each kind of directive, and `?` after what is only linked as needed.
std::string directives(std::string_view text) {
  constexpr std::array marks = {"", "lib:", "include:", "dir:", "need:", "out:", "(", ")"};
  const linker_script::Script script = linker_script::parse(text);
  Strings found;
  for (const auto& [kind, name, as_needed] : script.directives) {
    found.push_back(marks.at(static_cast<std::size_t>(kind)) + name + (as_needed ? "?" : ""));
  }
  return script.is_understood ? join(found, " ") : "not understood";
}

TEST(LinkerScripts, NameFilesAndLibraries) {
  EXPECT_EQ(directives("/* (libc) */ OUTPUT_FORMAT(a, b)\r\nGROUP ( /a.so b.a AS_NEEDED ( c.so -lm ) -lk )"),
            "( /a.so b.a c.so? lib:m? lib:k )");
  EXPECT_EQ(directives("# INPUT(no.o)\nSEARCH_DIR(\"=/l b\"); INCLUDE more STARTUP(s.o) INPUT(\"-lk\")"),
            "dir:=/l b include:more s.o -lk");
  EXPECT_EQ(directives("OUTPUT(app) INPUT(a.o)"), "out:app a.o");
}

TEST(LinkerScripts, ACommaEndsASymbolButNotAFileName) {
  EXPECT_EQ(directives("INPUT(a,b.o, c.o , d.o)"), "a,b.o c.o d.o");
  EXPECT_EQ(directives("EXTERN(a,b c , \"d,e\") ENTRY(f)"), "need:a need:b need:c need:d,e need:f");
}

TEST(LinkerScripts, TheRestIsLeftToTheLinker) {
  for (const char* text :
       {"SECTIONS { .text : { a.o } }", "alias = run;", "INPUT(a.o", "INPUT a.o", "INCLUDE", ")"}) {
    EXPECT_EQ(directives(text), "not understood") << text;
  }
}

// The number is the lowest that such an object can hold, so that to subtract from it would overflow.
TEST(BigObject, KeepsASymbolWithANegativeSectionDefined) {
  constexpr std::uint32_t header_size = 56;
  std::string bytes = bytes_of(std::array<std::uint16_t, 4>{0, 0xffff, 2, coff::machine_x64});
  bytes.resize(header_size - 8);
  bytes += bytes_of(std::array<std::uint32_t, 2>{header_size, 1});  // These place and count the symbols.
  bytes += "absolute" + bytes_of(std::array<std::int32_t, 2>{42, INT32_MIN});
  bytes += bytes_of(std::array<std::uint8_t, 4>{0, 0, coff::class_external, 0});

  const ElfView view(bytes);
  const elf::Symbol symbol = view.file().symbols()[1];
  EXPECT_EQ(symbol.name, "absolute");
  EXPECT_EQ(symbol.value, 42);
  EXPECT_TRUE(symbol.is_defined());
}

}  // namespace
}  // namespace gpu_ld::test
