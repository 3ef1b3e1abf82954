#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <csignal>

#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/jobserver.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

TEST(Text, SplitDropsEmptyPieces) {
  EXPECT_EQ(split(",a,,b c,", ", "), words("a b c"));
  EXPECT_EQ(split("", ","), Strings{});
}

TEST(Text, JoinKeepsEmptyParts) { EXPECT_EQ(join(Strings{"", "a", ""}, ","), ",a,"); }

TEST(Text, ReplaceAllDoesNotRescanWhatItInserts) {
  EXPECT_EQ(replace_all("aba", "a", "aa"), "aabaa");
  EXPECT_EQ(replace_all("aba", "", "x"), "aba");
}

TEST(Text, TrimAndTextAfter) {
  EXPECT_EQ(trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
  EXPECT_EQ(text_after("tools, release 13.0, V13", "release ", ","), "13.0");
  EXPECT_EQ(text_after("a=b=c", "=", ""), "b=c");
  EXPECT_EQ(text_after("abc", "=", ""), "");
}

TEST(Text, WordsEndWhereIdentifiersDo) {
  EXPECT_TRUE(contains_word("run_second, `run'", "run"));
  EXPECT_FALSE(contains_word("run_second rerun run2", "run"));
}

TEST(Text, NumbersAreWholeAndDecimal) {
  EXPECT_EQ(parse_number("18446744073709551615"), UINT64_MAX);
  for (const char* text : {"", "-1", "+1", " 1", "1 ", "0x10", "18446744073709551616"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
}

TEST(Text, PlainWordsMeanNothingToAShellOrToNvcc) {
  EXPECT_TRUE(is_plain_word("/tmp/gpu-ld_1/c++.o"));
  for (const char* word : {"", "a b", "a,b", "$(x)", "`x`", "a\"", "\xff"}) {
    EXPECT_FALSE(is_plain_word(word)) << word;
  }
}

TEST(Text, OnlyMangledNamesAreDemangled) {
  EXPECT_EQ(demangle("_Z5twicei"), "twice(int)");
  EXPECT_EQ(demangle("f"), "f");
  EXPECT_EQ(demangle("_Zzz"), "_Zzz");
}

TEST(Text, SizesCountsAndLists) {
  EXPECT_EQ(format_size(1023), "1023 B");
  EXPECT_EQ(format_size(1536), "1.5 KiB");
  EXPECT_EQ(format_size(std::uint64_t{1} << 50), "1024.0 TiB");
  EXPECT_EQ(count_of(1, "kernel"), "1 kernel");
  EXPECT_EQ(count_of(0, "kernel"), "0 kernels");
  EXPECT_EQ(listing(words("a")), "a");
  EXPECT_EQ(listing(words("a b c")), "a, b and c");
  EXPECT_EQ(listing(words("a b c d"), 2), "a, b and 2 more");
}

TEST(Text, TablesAlignAllButTheLastColumn) {
  EXPECT_EQ(table(std::vector<Strings>{{"a", "b"}, {"long", "c"}, {"a whole line"}}),
            "  a     b\n  long  c\n  a whole line\n");
}

TEST(Hash, FieldsKeepTheirBorders) {
  EXPECT_NE(Hasher().field("ab").field("c").digest(), Hasher().field("a").field("bc").digest());
  EXPECT_NE(Hasher().fields({"a"}).fields({}).digest(), Hasher().fields({}).fields({"a"}).digest());
  EXPECT_EQ(Hasher().raw("ab").raw("c").digest(), Hasher().raw("abc").digest());
}

TEST(Hash, IsXxh3Of128Bits) { EXPECT_EQ(Hasher().digest(), "99aa06d3014798d86001c324468d497f"); }

TEST(Paths, ComeApartAndTogether) {
  EXPECT_EQ(path_join("a/", "b"), "a/b");
  EXPECT_EQ(path_join("a", "/b"), "/b");
  EXPECT_EQ(path_join("", "b"), "b");
  EXPECT_EQ(parent_of("a/b/c"), "a/b");
  EXPECT_EQ(parent_of("/a"), "/");
  EXPECT_EQ(parent_of("a"), ".");
  EXPECT_EQ(file_name_of("a/b.c"), "b.c");
  EXPECT_EQ(suffix_of("a.d/b"), "");
  EXPECT_EQ(with_suffix("a.d/b.x.cu", ".o"), "a.d/b.x.o");
}

using Files = InScratch;

TEST_F(Files, OnlyRegularOnesAreOpened) {
  write_file("empty", "");
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  EXPECT_EQ(MappedFile::require("empty").bytes(), "");
  for (const char* path : {"pipe", ".", "missing"}) EXPECT_FALSE(MappedFile::open(path)) << path;
  EXPECT_THAT(error_of([] { MappedFile::require("pipe"); }), HasSubstr("pipe: it is not a regular file"));
  EXPECT_THAT(error_of([] { MappedFile::require("missing"); }), HasSubstr("missing: No such file"));
}

TEST_F(Files, AFullDiskIsAnError) {
  EXPECT_THAT(error_of([] { write_file("/dev/full", "x"); }), HasSubstr("No space left"));
}

TEST_F(Files, AReaderKeepsTheFileThatWasReplaced) {
  write_file("f", "old");
  const MappedFile old = MappedFile::require("f");
  replace_file("f", std::array<Bytes, 2>{"ne", "w"});
  EXPECT_EQ(old.bytes(), "old");
  EXPECT_EQ(contents_of("f"), "new");
  EXPECT_EQ(names_in("."), Strings{"f"});
}

TEST_F(Files, AFailedReplacementLeavesNothing) {
  make_folders("f/g");
  EXPECT_THROW(replace_file("f", std::array<Bytes, 1>{"x"}), Error);
  EXPECT_EQ(names_in("."), Strings{"f"});
}

TEST_F(Files, RemovalFollowsNoLinkAndSparesSpecialFiles) {
  make_folders("keep");
  write_file("keep/f", "");
  make_symlink("../../keep", "tree/below/link");
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  remove_tree("tree");
  remove_file("pipe");
  EXPECT_EQ(names_in("."), words("keep pipe"));
  EXPECT_TRUE(is_file("keep/f"));
}

TEST_F(Files, SearchGoesFolderByFolder) {
  make_folders("a/libk.so");
  make_folders("b");
  write_file("a/libk.a", "");
  write_file("b/libk.so", "");
  EXPECT_EQ(find_file(words("a b"), words("libk.so libk.a")), "a/libk.a");
}

TEST_F(Files, GlobsGiveTheHighestVersionFirst) {
  for (const char* path : {"[x]/cuda-9.2/bin", "[x]/cuda-12.10/bin", "[x]/cuda-12.9/bin", "[x]/cuda-13.0"}) {
    make_folders(path);
  }
  EXPECT_EQ(glob_in("[x]", "cuda-*/bin"), words("[x]/cuda-12.10/bin [x]/cuda-12.9/bin [x]/cuda-9.2/bin"));
}

TEST_F(Files, AnEmptyEntryOfPathIsTheWorkingFolder) {
  make_folders("a");
  make_folders("b");
  for (const char* path : {"tool", "a/tool", "b/tool"}) write_file(path, "");
  for (const char* path : {"tool", "b/tool"}) ASSERT_EQ(chmod(path, 0700), 0);
  set("PATH", "a:b:");
  EXPECT_EQ(programs_on_path("tool"), words("b/tool ./tool"));
}

using Workspaces = InScratch;

TEST_F(Workspaces, ArePlainWordsWhateverTmpdirIs) {
  make_folders("a, $b");
  set("TMPDIR", "a, $b");
  {
    Workspace workspace;
    EXPECT_EQ(names_in("a, $b"), Strings{});
    const std::string path = workspace.unique_path("x/`k`.o");
    EXPECT_TRUE(is_plain_word(path)) << path;
    EXPECT_NE(workspace.unique_path("x/`k`.o"), path);
    run({"touch", path});
    EXPECT_EQ(glob_in("a, $b", "*/*.o").size(), 1U);
  }
  EXPECT_EQ(names_in("a, $b"), Strings{});
}

TEST_F(Workspaces, PassOverAMissingTmpdir) {
  set("TMPDIR", "missing");
  EXPECT_TRUE(is_folder(Workspace().folder()));
}

TEST_F(Workspaces, KeptOnesNeverReplaceAFile) {
  write_file(Workspace("kept").path("f"), "first");
  write_file(Workspace("kept").path("f"), "second");
  EXPECT_EQ(contents_of("kept/f"), "first");
  EXPECT_EQ(glob_in("kept", "*/f").size(), 1U);
}

using Processes = InScratch;

TEST_F(Processes, GetTheirArgumentsUnchanged) {
  EXPECT_EQ(run({"printf", "<%s>", "", "a b", "\"$x\"", "\xff"}), "<><a b><\"$x\"><\xff>");
}

TEST_F(Processes, TellAStatusFromASignal) {
  const Finished failed = run_command(command({"sh", "-c", "echo out; echo err >&2; exit 9"}));
  EXPECT_EQ(std::tie(failed.status, failed.signal, failed.output, failed.errors),
            std::tuple(9, 0, "out\n", "err\n"));
  const Finished killed = run_command(command({"sh", "-c", "kill -KILL $$"}));
  EXPECT_EQ(std::tie(killed.status, killed.signal), std::tuple(128 + SIGKILL, SIGKILL));
}

TEST_F(Processes, GetTheirOwnFolderAndVariables) {
  make_folders("below");
  for (const char* name : {"A", "B", "BB"}) set(name, "old");
  Command shell = command({"sh", "-c", "echo $A ${B-unset} $BB; : >made"});
  shell.folder = "below";
  shell.set = {{"A", "new"}};
  shell.unset = {"B"};
  EXPECT_EQ(run_command(shell).output, "new unset old\n");
  EXPECT_TRUE(is_file("below/made"));
}

TEST_F(Processes, StartWithNoSignalBlocked) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  sigprocmask(SIG_BLOCK, &blocked, nullptr);
  EXPECT_EQ(run(words("grep SigBlk /proc/self/status")), "SigBlk:\t0000000000000000\n");
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
}

TEST_F(Processes, InheritDescriptorsAsTheJobserverNeeds) {
  const Descriptor file(open("f", O_WRONLY | O_CREAT, 0600));
  run({"sh", "-c", fmt::format("echo token >/proc/self/fd/{}", file.get())});
  EXPECT_EQ(contents_of("f"), "token\n");
}

TEST_F(Processes, MayWriteMoreThanAPipeHolds) {
  EXPECT_EQ(run(words("head -c 1000000 /dev/zero")).size(), 1000000U);
}

TEST_F(Processes, ThatCannotStartAreNamed) {
  EXPECT_THAT(error_of([] { run_command(Command::of("./missing", {})); }),
              HasSubstr("./missing: No such file"));
}

TEST_F(Processes, TakeLinesPastTheSystemsLimit) {
  Command gcc = command(words("gcc -dumpmachine"));
  gcc.argv.resize(100000, "-DA_MACRO_THAT_TAKES_UP_A_GOOD_DEAL_OF_ROOM_ON_THE_COMMAND_LINE");
  gcc.reads_response_files = true;
  EXPECT_EQ(run_command(gcc).output, run(words("gcc -dumpmachine")));
}

TEST_F(Processes, EndWithTheirOwnerAndSoDoTheirChildren) {
  {
    const Child child(command({"sh", "-c", "trap '' TERM; sleep 500 & echo $! >new; mv new pid; wait"}),
                      Capture::nothing);
    while (!is_file("pid")) signals::wait_for_event(std::chrono::milliseconds(5));
  }
  EXPECT_FALSE(is_folder(path_join("/proc", trim(contents_of("pid")))));
}

TEST_F(Processes, EndWithoutTakingOthersAlong) {
  run(words("mkfifo pipe"));
  Child other(command({"sh", "-c", "cat pipe; exit 7"}), Capture::everything);
  { const Child ended(command(words("sleep 500")), Capture::nothing); }
  ASSERT_FALSE(other.poll());
  write_file("pipe", "alive");
  std::optional<Finished> finished;
  while (!(finished = other.poll())) signals::wait_for_event(std::chrono::milliseconds(5));
  EXPECT_EQ(std::tie(finished->status, finished->output), std::tuple(7, "alive"));
}

using Jobservers = InScratch;

TEST_F(Jobservers, GetBackTheVeryTokensThatTheyGave) {
  ASSERT_EQ(mkfifo("jobs", 0600), 0);
  const Descriptor make(open("jobs", O_RDWR | O_NONBLOCK));
  make.write("ab");
  {
    auto server = Jobserver::connect("-j3 --jobserver-auth=fifo:jobs");
    ASSERT_TRUE(server);
    EXPECT_EQ(server->hold_up_to(3), 2U);
    EXPECT_EQ(server->hold_up_to(1), 1U);
    EXPECT_EQ(read_to_end(make.get()), "b");
  }
  EXPECT_EQ(read_to_end(make.get()), "a");
}

TEST_F(Jobservers, OnAPipeStayBlockingForMake) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reader(ends[0]);
  const Descriptor writer(ends[1]);
  const std::string flag = fmt::format("--jobserver-auth={},{}", ends[0], ends[1]);
  auto server = Jobserver::connect("--jobserver-auth=98,99 " + flag);
  ASSERT_TRUE(server);
  EXPECT_EQ(server->hold_up_to(1), 0U);
  EXPECT_EQ(fcntl(reader.get(), F_GETFL) & O_NONBLOCK, 0);
  EXPECT_FALSE(Jobserver::connect("-j3 -- " + flag));
}

TEST_F(Jobservers, ThatAreClosedOrNoPipeAreNone) {
  write_file("file", "++");
  for (const char* flags :
       {"", "-j4", "--jobserver-auth=98,99", "--jobserver-auth=-2,-2", "--jobserver-auth=fifo:file"}) {
    EXPECT_FALSE(Jobserver::connect(flags)) << flags;
  }
}

}  // namespace
}  // namespace gpu_ld::test
