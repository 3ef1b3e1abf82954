// Which members each linker takes, and what we demand beyond that.
#include "fake_link.hpp"

namespace gpu_ld::test {
namespace {

class Members : public FakeLink {
 protected:
  // What bfd, gold, lld and mold take.
  Strings by_linker(const std::string& line) {
    Strings taken;
    for (const Linker linker : {Linker::bfd, Linker::gold, Linker::lld, Linker::mold}) {
      world.linker = linker;
      taken.push_back(members("-fuse-ld=asked " + line));
    }
    return taken;
  }

  // A kernel in caller.o calls a device function in libk.a(twice.o).
  void cuda_program() {
    install_toolkit();
    object("main.o", "main ?run");
    for (const std::string name : {"caller", "twice"}) put(name + ".o", compile_fixture(name));
    archive("libk.a", "twice.o");
  }

  static Strings forced(const Link& link) {
    Strings names;
    for (const SymbolId symbol : link.selection.demands.needed)
      names.emplace_back(link.inputs().name_of(symbol));
    return names;
  }
};

TEST_F(Members, AreTakenForNeedsToAnyDepthButNotForWeakOnes) {
  object("main.o", "main ?f ~?w");
  for (const char* symbols : {"g", "f ?g", "w"}) library("libk.a", symbols);
  EXPECT_EQ(by_linker("main.o libk.a"), Strings(4, "libk.a(f.o) libk.a(g.o)"));
}

TEST_F(Members, OfAnEarlierArchiveServeOnlyUnderLldAndMoldOrInAGroup) {
  object("main.o", "main ?f");
  library("libk.a", "f");
  EXPECT_EQ(by_linker("libk.a main.o"), (Strings{"", "", "libk.a(f.o)", "libk.a(f.o)"}));
  EXPECT_EQ(by_linker("-Wl,-( libk.a main.o -Wl,-)"), Strings(4, "libk.a(f.o)"));
  EXPECT_EQ(by_linker("-Wl,-( libk.a main.o"), Strings(4, "libk.a(f.o)"));
}

TEST_F(Members, ThatAreStrongBeatEarlierWeakOnesOnlyUnderMold) {
  object("main.o", "main ?f");
  library("weak.a", "~f");
  library("strong.a", "f");
  EXPECT_EQ(by_linker("main.o weak.a strong.a"), words("weak.a(f.o) weak.a(f.o) weak.a(f.o) strong.a(f.o)"));
}

TEST_F(Members, GiveACommonSymbolItsValueUnderBfdMoldAndOldLld) {
  object("main.o", "main %v");
  library("libk.a", "v");
  EXPECT_EQ(by_linker("main.o libk.a"), (Strings{"libk.a(v.o)", "", "", "libk.a(v.o)"}));
  EXPECT_EQ(by_linker("main.o libk.a -Wl,--fortran-common").at(2), "libk.a(v.o)");
  world.lld_version = 14;
  EXPECT_EQ(by_linker("main.o libk.a").at(2), "libk.a(v.o)");
  EXPECT_EQ(by_linker("main.o libk.a -Wl,--no-fortran-common").at(2), "");
}

TEST_F(Members, ReplaceASharedLibraryThatBfdHasDropped) {
  object("main.o", "main ?f");
  shared("libk.so", "f");
  library("libk.a", "f");
  EXPECT_EQ(by_linker("libk.so main.o libk.a"), Strings(4, ""));
  EXPECT_EQ(by_linker("-Wl,--as-needed libk.so main.o libk.a"), (Strings{"libk.a(f.o)", "", "", ""}));
}

TEST_F(Members, ServeASleepingLibraryUnderMoldOnlyOnceItIsNeeded) {
  shared("libk.so", "f ?g");
  library("libg.a", "g");
  world.linker = Linker::mold;
  EXPECT_EQ(members("-fuse-ld=mold -Wl,--as-needed libk.so libg.a"), "");
  EXPECT_EQ(members("-fuse-ld=mold -Wl,--as-needed libk.so libg.a -u f"), "libg.a(g.o)");
}

TEST_F(Members, FollowTheOptionsThatNeedOrDefineSymbols) {
  object("user.o", "?f");
  for (const char* symbols : {"main", "f", "__wrap_f", "_start"}) library("libk.a", symbols);
  EXPECT_EQ(members("libk.a"), "libk.a(main.o)");
  EXPECT_EQ(members("-nostartfiles libk.a"), "libk.a(_start.o)");
  EXPECT_EQ(members("-nostartfiles -e f libk.a"), "libk.a(f.o)");
  EXPECT_EQ(members("-shared user.o libk.a -Wl,--wrap=f"), "libk.a(__wrap_f.o)");
  EXPECT_EQ(members("-shared user.o libk.a -Wl,--defsym=f=main"), "libk.a(main.o)");
}

TEST_F(Members, WithoutCudaCostNoQuestion) {
  object("main.o", "main ?f");
  library("libk.a", "f");
  EXPECT_EQ(settle("main.o libk.a").libraries.cuda_use, CudaUse::none);
  EXPECT_EQ(world.asked, Strings{});
}

TEST_F(Members, AreDemandedForWhatDeviceCodeNeeds) {
  cuda_program();
  const Link link = settle("main.o caller.o libk.a");
  ASSERT_EQ(link.selection.modules.size(), 2U);
  const SelectedModule& member = link.selection.modules[1];
  EXPECT_EQ(member.reason, "caller.o needs twice(int) on the device");
  EXPECT_FALSE(member.is_outside_archive);
  EXPECT_EQ(forced(link), Strings{member.module->wrapper_symbol()});
}

TEST_F(Members, ComeForDeviceCodeFromALaterArchiveBeforeAnEarlier) {
  cuda_program();
  archive("libearlier.a", "twice.o");
  EXPECT_EQ(members("main.o libearlier.a caller.o libk.a"), "libk.a(twice.o)");
  EXPECT_EQ(members("main.o libearlier.a libk.a caller.o"), "libearlier.a(twice.o)");
}

TEST_F(Members, AreCopiedIfASharedLibraryExportsTheirModule) {
  cuda_program();
  shared("libk.so", cuda::read(elf::File(compile_fixture("twice"))).modules.at(0).wrapper_symbol());
  const Link link = settle("main.o caller.o libk.so libk.a");
  EXPECT_EQ(forced(link), Strings{});
  EXPECT_EQ(link.selection.demands.copies.at(0)->origin.name(), "libk.a(twice.o)");
}

TEST_F(Members, AreDemandedFromAnEarlierArchiveOnlyIfItHoldsCuda) {
  cuda_program();
  archive("libk.a", "caller.o");
  library("libplain.a", "run");
  EXPECT_EQ(members("libplain.a main.o twice.o"), "");
  const Link link = settle("libk.a main.o");
  EXPECT_EQ(forced(link).at(0), "run");
  EXPECT_EQ(link.selection.modules.at(0).name(), "libk.a(twice.o)");  // The archive's order counts.
  EXPECT_EQ(link.selection.modules.at(1).reason, "main.o needs run");
}

TEST_F(Members, MayNotRepeatAModule) {
  cuda_program();
  EXPECT_THAT(error_of([&] { settle("twice.o twice.o"); }), HasSubstr("the same id"));
}

}  // namespace
}  // namespace gpu_ld::test
