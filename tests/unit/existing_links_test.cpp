// What the judge decides about the device links that are already on a line.
#include "gpu_ld/device/existing_links.hpp"

#include <filesystem>

#include "fake_link.hpp"
#include "gpu_ld/toolchain/nvlink.hpp"

namespace gpu_ld::test {
namespace {

// caller.o has a kernel that calls a device function in twice.o. Both are for sm_90, and nvcc.o is their
// device link from nvcc.
class ExistingLinks : public FakeLink {
 protected:
  using Fate = ExistingLink::Fate;

  void SetUp() override {
    FakeLink::SetUp();
    use_toolkit_on_path();
    write_file("caller.o", compile_fixture("caller"));
    write_file("twice.o", compile_fixture("twice"));
    write_file("nvcc.o", device_link_object());
  }

  // Writes ours.o, which is nvcc.o with the digest that `gpu-ld -dlink` plans to record for its modules.
  void write_link_of_ours() {
    const Link link = settle("-dlink caller.o twice.o -o ours.o");
    const Plan plan = make_plan(link);
    write_file("ours.o",
               elf::with_section(device_link_object(), cuda::digest_section, plan.device.record->digest, 0));
  }

  // Writes alone.o, which has only LTO code, and lto.o, which is nvcc's device link of it and is newer.
  void write_lto_link() const {
    // nvlink loads libnvvm from the lib64 beside libdevice's folder, but NVIDIA's wheels keep it elsewhere.
    const Toolkit& toolkit = *world.toolkit;
    make_folders("nvvm/lib64");
    make_symlink(require_libnvvm(toolkit), "nvvm/lib64/libnvvm.so");
    make_folders("nvvm/libdevice");
    make_symlink(toolkit.tools + "/../nvvm/libdevice/libdevice.10.bc", "nvvm/libdevice/libdevice.10.bc");
    // Without its profile nvcc obeys -ldir, but must be told where the other parts are.
    const std::string libraries = parent_of(toolkit.find_library("libcudadevrt.a").value());
    const std::string nvcc =
        fmt::format("{} -noprof -ldir nvvm/libdevice -I{} -L{}", toolkit.nvcc(), toolkit.include, libraries);
    set("PATH", toolkit.tools + ":" + variable("PATH"));

    const std::string& module = compile_fixture("alone", "-dc -gencode arch=compute_90,code=lto_90");
    write_file("alone.o", module);
    write_file("lto.o", made_by(nvcc + " -arch=sm_90 -dlto -dlink", {module}));
    make_older("alone.o", 1);
  }

  static void make_older(const std::string& file, int hours) {
    std::filesystem::last_write_time(file,
                                     std::filesystem::last_write_time(file) - std::chrono::hours(hours));
  }

  std::vector<ExistingLink> judge_all(std::string_view line, const Architectures& requested = {},
                                      Joinable joinable = Joinable::no) {
    const Link& link = links_.emplace_back(settle(line));
    return judge_existing_links(link.reader, link.selection, link.choice, requested, joinable);
  }

  // The line must have exactly one device link.
  ExistingLink judge(std::string_view line, const Architectures& requested = {},
                     Joinable joinable = Joinable::no) {
    const std::vector<ExistingLink> verdicts = judge_all(line, requested, joinable);
    EXPECT_EQ(verdicts.size(), 1U) << line;
    return verdicts.at(0);
  }

  // Returns the modules that keep an image to themselves, as in "caller.o twice.o".
  static std::string modules_apart(const ExistingLink& verdict) {
    Strings names;
    for (const SelectedModule* module : verdict.modules) names.push_back(module->name());
    return join(names, " ");
  }

 private:
  std::deque<Link> links_;  // The verdicts point into these.
};

TEST_F(ExistingLinks, AreNotFoundWhereThereAreOnlyModules) {
  EXPECT_TRUE(judge_all("caller.o twice.o").empty());
}

TEST_F(ExistingLinks, OursIsKeptIfItsDigestMatchesWhateverTheOrderAndTheTimes) {
  write_link_of_ours();
  make_older("ours.o", 1);
  const ExistingLink verdict = judge("twice.o caller.o ours.o");
  EXPECT_EQ(verdict.fate, Fate::kept) << verdict.reason;
  EXPECT_FALSE(verdict.was_wrong);
  EXPECT_EQ(verdict.object->origin.name(), "ours.o");
  EXPECT_EQ(modules_apart(verdict), "twice.o caller.o");
  EXPECT_EQ(names_of(verdict.targets), words("sm_90"));
}

TEST_F(ExistingLinks, OursIsMadeAgainAfterAnEditThatKeepsTheModulesId) {
  write_link_of_ours();
  write_file("twice.o", compile_fixture("twice", "-dc -arch=sm_90 -DFACTOR=3"));
  const ExistingLink verdict = judge("caller.o twice.o ours.o");
  EXPECT_EQ(verdict.fate, Fate::made_again);
  EXPECT_EQ(verdict.reason, "its modules have changed since");
  EXPECT_FALSE(verdict.was_wrong);
  EXPECT_EQ(modules_apart(verdict), "caller.o twice.o");
}

TEST_F(ExistingLinks, OneThatIsCurrentGetsOurStubInAJoinableLibrary) {
  write_link_of_ours();
  const ExistingLink verdict = judge("-shared caller.o twice.o ours.o", {}, Joinable::yes);
  EXPECT_EQ(verdict.fate, Fate::given_our_stub) << verdict.reason;
  EXPECT_FALSE(verdict.was_wrong);
}

TEST_F(ExistingLinks, NvccsWithMachineCodeIsMadeAgainWithoutBlame) {
  const ExistingLink verdict = judge("caller.o twice.o nvcc.o");
  EXPECT_EQ(verdict.fate, Fate::made_again);
  EXPECT_THAT(verdict.reason, HasSubstr("nothing proves that it is up to date"));
  EXPECT_FALSE(verdict.was_wrong);
  EXPECT_EQ(modules_apart(verdict), "caller.o twice.o");
  EXPECT_EQ(names_of(verdict.targets), words("sm_90"));
}

TEST_F(ExistingLinks, NvccsWithLtoIsKeptIfItIsNewerThanItsModules) {
  write_lto_link();
  const ExistingLink verdict = judge("alone.o lto.o");
  EXPECT_EQ(verdict.fate, Fate::kept) << verdict.reason;
  EXPECT_EQ(modules_apart(verdict), "alone.o");
}

TEST_F(ExistingLinks, NvccsWithLtoIsMadeAgainIfItIsOlderThanAModule) {
  write_lto_link();
  make_older("lto.o", 2);
  const ExistingLink verdict = judge("alone.o lto.o");
  EXPECT_EQ(verdict.fate, Fate::made_again);
  EXPECT_EQ(verdict.reason, "it is older than alone.o");
  EXPECT_TRUE(verdict.was_wrong);
}

TEST_F(ExistingLinks, TheTimeOfAMemberCountsOnlyIfItsFileLiesBesideTheArchive) {
  write_lto_link();
  make_older("lto.o", 2);
  archive("libk.a", "alone.o");
  EXPECT_EQ(judge("-u run lto.o libk.a").reason, "it is older than libk.a(alone.o)");
  std::filesystem::remove("alone.o");
  EXPECT_EQ(judge("-u run lto.o libk.a").fate, Fate::kept);
}

TEST_F(ExistingLinks, OneThatLeavesOutACallerLosesItsModulesToTheCommonLink) {
  write_file("partial.o", made_by("nvcc -Xcompiler -fPIC -arch=sm_90 -dlink", {compile_fixture("twice")}));
  const ExistingLink verdict = judge("caller.o twice.o partial.o");
  EXPECT_EQ(verdict.fate, Fate::made_again);
  EXPECT_EQ(verdict.reason, "it leaves out caller.o, which needs its twice(int) on the device");
  EXPECT_TRUE(verdict.was_wrong);
  EXPECT_EQ(modules_apart(verdict), "");
}

TEST_F(ExistingLinks, OneThatListsAnAbsentModuleIsMadeAgain) {
  const ExistingLink verdict = judge("twice.o nvcc.o");
  EXPECT_EQ(verdict.fate, Fate::made_again);
  EXPECT_THAT(verdict.reason, testing::ContainsRegex("lists a module that is not in this link .*caller_cu"));
  EXPECT_TRUE(verdict.was_wrong);
  EXPECT_EQ(modules_apart(verdict), "twice.o");
}

TEST_F(ExistingLinks, OneThatLacksARequestedTargetIsMadeAgainThoughItIsCurrent) {
  write_link_of_ours();
  EXPECT_EQ(judge("caller.o twice.o ours.o", {{90}}).fate, Fate::kept);
  const ExistingLink verdict = judge("caller.o twice.o ours.o", {{80}, {90}});
  EXPECT_EQ(verdict.fate, Fate::made_again);
  EXPECT_EQ(verdict.reason, "it lacks sm_80, which was asked for");
  EXPECT_TRUE(verdict.was_wrong);
  EXPECT_EQ(modules_apart(verdict), "");
}

TEST_F(ExistingLinks, OnlyTheFirstOfTwoGetsTheModulesThatBothList) {
  write_link_of_ours();
  const std::vector<ExistingLink> verdicts = judge_all("caller.o twice.o ours.o nvcc.o");
  ASSERT_EQ(verdicts.size(), 2U);
  EXPECT_EQ(verdicts[0].fate, Fate::kept);
  EXPECT_EQ(verdicts[1].fate, Fate::made_again);
  EXPECT_EQ(verdicts[1].reason, "it shares a module with ours.o");
  EXPECT_EQ(modules_apart(verdicts[1]), "");
}

}  // namespace
}  // namespace gpu_ld::test
