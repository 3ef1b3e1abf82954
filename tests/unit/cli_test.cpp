#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/cli/response_files.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

Request line(std::string_view text, const std::string& program = "gpu-ld") {
  Strings argv = {program};
  append(argv, words(text));
  return parse(read_call(argv));
}

std::string error_for(std::string_view text) {
  return error_of([&] { line(text); });
}

std::string host_line(std::string_view text) { return join(line(text).host_arguments(), " "); }

// Each item with a mark for its kind and its state.
std::string items(std::string_view text) {
  constexpr std::array marks = {"", "lib:", "source:", "script:", "(", ")"};
  Strings found;
  for (const LinkItem& item : line(text).link.items) {
    const InputState& state = item.state;
    found.push_back(fmt::format("{}{}{}{}{}{}{}", marks.at(static_cast<std::size_t>(item.kind)), item.name,
                                state.prefer_static ? "+static" : "", state.whole_archive ? "+whole" : "",
                                state.as_needed == true ? "+needed" : "", state.is_raw_data ? "+raw" : "",
                                state.is_lazy ? "+lazy" : ""));
  }
  return join(found, " ");
}

using ResponseFiles = InScratch;

TEST_F(ResponseFiles, QuoteAndEscapeAsGccDoes) {
  EXPECT_EQ(split_response_file("a\\ b 'c \"d' \"e\\\"f\"g '' \r\n\t\xff"),
            (Strings{"a b", "c \"d", "e\"fg", "", "\xff"}));
  EXPECT_EQ(split_response_file(" \r\n"), Strings{});
}

TEST_F(ResponseFiles, EscapeAsAShellDoesForGcc15) {
  const std::string text = "'a\\b' \"c\\d\\$\\\"\" e\\f g\\\nh";
  EXPECT_EQ(split_response_file(text, Escaping::shell), (Strings{"a\\b", "c\\d$\"", "ef", "gh"}));
  write_file("differs", text);
  write_file("agrees", "a\\ b \"c\\\\d\"");
  EXPECT_TRUE(line("@differs").escaping_matters);
  EXPECT_TRUE(line("-Wl,@differs").escaping_matters);
  EXPECT_FALSE(line("@agrees").escaping_matters);
}

TEST_F(ResponseFiles, NestRelativeToTheWorkingFolder) {
  make_folders("below");
  write_file("below/outer", "a @inner @inner @missing @below");
  write_file("below/inner", "wrong");
  write_file("inner", "b");
  EXPECT_EQ(ResponseFileExpander().expand(words("@below/outer @")), words("a b b @missing @below @"));
}

TEST_F(ResponseFiles, CannotIncludeThemselves) {
  write_file("a", "@b");
  write_file("b", "@./a");
  EXPECT_THAT(error_for("@a"), HasSubstr("./a includes itself"));
  EXPECT_THAT(error_for("-Wl,@a"), HasSubstr("./a includes itself"));
}

TEST_F(ResponseFiles, CannotMultiplyWithoutEnd) {
  for (int i = 0; i < 60; ++i) write_file(std::to_string(i), fmt::format("@{0} @{0}", i + 1));
  EXPECT_THAT(error_for("@0"), HasSubstr("the limit is 2000"));
}

TEST_F(ResponseFiles, StayUnexpandedUnlessTheyHoldOurOptions) {
  write_file("plain", "a.o");
  write_file("ours", "a.o --gpu-verbose");
  EXPECT_EQ(line("@plain").unexpanded, Strings{"@plain"});
  EXPECT_FALSE(line("@ours").unexpanded);
  EXPECT_TRUE(line("@ours").options.verbose);
  EXPECT_EQ(host_line("@ours"), "a.o");
}

using CommandLines = InScratch;

TEST_F(CommandLines, TellALinkFromWhatIsNone) {
  const std::map<Mode, Strings> lines = {
      {Mode::link, {"a.o", "a.c -MD", "-lk", "-Wl,a.o", "-x c -", "-v a.o", "a.o -o -c", "a.o -Xlinker -E"}},
      {Mode::compile,
       {"-c a.c", "-E a.c", "-S a.c", "-MM a.c", "-fsyntax-only a.c", "a.h", "-x c++-header a"}},
      {Mode::probe, {"", "-v", "-dumpmachine", "--print-file-name libc.so", "a.o -Wl,--version", "-### a.o"}},
      {Mode::version, {"--version"}}};
  for (const auto& [mode, texts] : lines) {
    for (const std::string& text : texts) EXPECT_EQ(line(text).mode, mode) << text;
  }
}

TEST_F(CommandLines, KeepTheUsersOrderAndSpelling) {
  const std::string text = "-O2 -l k --output=app -Wl,-z,now -Xlinker a,b -u run -funknown -o";
  EXPECT_EQ(host_line("--gpu-arch sm_90 " + text), text);
}

TEST_F(CommandLines, DoNotTakeValuesForInputs) {
  EXPECT_EQ(items("-o 1 -u 2 -MF 3 -isystem 4 --param 5 -z 6 -Xassembler 7 -L 8 -include 9 a.o"), "a.o");
  EXPECT_EQ(items("-Wl,-soname -Wl,1 -Xlinker --version-script -Xlinker 2 -Wl,-Map,3,-z,4,-rpath-link,5,a.o"),
            "a.o");
}

TEST_F(CommandLines, KnowTheLinkersAbbreviations) {
  EXPECT_EQ(items("-Wl,--whole,a.a,--no-whole,--start-gr,b.a,--end-gr,--as-n,c.so"),
            "a.a+whole ( b.a ) c.so+needed");
  EXPECT_EQ(line("-Wl,--require-def=a,--require,b").link.needed_symbols, words("a b"));
  EXPECT_EQ(items("-Wl,--trace,a.o,--repro,b.o"), "a.o b.o");  // These are options of their own.
}

TEST_F(CommandLines, DoNotTakeValuesForOurOptions) {
  EXPECT_EQ(host_line("a.o -o --explain -MF --gpu-x"), "a.o -o --explain -MF --gpu-x");
}

TEST_F(CommandLines, KnowEachSpellingOfALibrary) {
  EXPECT_EQ(items("-la -l b -l:c.a -Wl,-ld,-l,e,--library=f -Xlinker --library -Xlinker g"),
            "lib:a lib:b lib::c.a lib:d lib:e lib:f lib:g");
}

TEST_F(CommandLines, KnowEachSpellingOfANeededSymbol) {
  EXPECT_EQ(line("-ua -u b -Wl,-u,c,-ud,--undefined=e,-undefined,f,--require-defined=g").link.needed_symbols,
            words("a b c d e f g"));
}

TEST_F(CommandLines, DoNotTakeLongOptionsForShortOnesWithAValue) {
  const LinkLine link =
      line(
          "a.o -undef -export-dynamic -Wl,--undefined-version,-export-dynamic,-eh-frame-hdr,"
          "-Ttext=0,-unresolved-symbols=ignore-all,--lto-O2")
          .link;
  EXPECT_EQ(link.items.size(), 1U);
  EXPECT_EQ(link.needed_symbols, Strings{});
  EXPECT_EQ(link.entry, "");
}

TEST_F(CommandLines, TrackTheLinkersState) {
  EXPECT_EQ(
      items("-Wl,--as-needed,--push-state,-Bstatic,--whole-archive -la -Wl,--pop-state,--pop-state -lb"),
      "lib:a+static+whole+needed lib:b+needed");
  EXPECT_EQ(items("-la -Wl,-Bdynamic -lb -static"), "lib:a+static lib:b");
  EXPECT_EQ(items("-Wl,-b,binary a -Wl,--format=default,--start-lib b -Wl,--end-lib c"), "a+raw b+lazy c");
  EXPECT_EQ(items("-T s.ld -Wl,-( -la -Wl,--end-group"), "( lib:a ) script:s.ld");
}

TEST_F(CommandLines, ReadTheLinkersResponseFiles) {
  write_file("more", "--whole-archive 'lib k.a'");
  EXPECT_EQ(items("-Wl,@more"), "lib k.a+whole");
  EXPECT_EQ(host_line("-Wl,@more"), "-Wl,@more");
}

TEST_F(CommandLines, CollectWhatAppliesToTheWholeLink) {
  const LinkLine link =
      line("-Wl,-La -Lb --sysroot=/s -Wl,-rpath,c:d,--wrap=f,--defsym,g=h+0x10-i -e j -shared a.o").link;
  EXPECT_EQ(link.linker_folders, words("a"));
  EXPECT_EQ(link.driver_folders, words("b"));
  EXPECT_EQ(link.sysroot, "/s");
  EXPECT_THAT(link.run_paths, testing::ElementsAre(testing::Field(&RunPath::list, "c:d")));
  EXPECT_EQ(link.wrapped_symbols, words("f"));
  EXPECT_EQ(link.definitions.at(0).name, "g");
  EXPECT_EQ(link.definitions.at(0).uses, words("h i"));
  EXPECT_EQ(link.entry, "j");
  EXPECT_EQ(link.output_kind, OutputKind::shared_library);
}

TEST_F(CommandLines, TheLinkersOutputWinsOverGccs) {
  EXPECT_EQ(line("a.o").link.output, "");
  EXPECT_EQ(line("a.o -o a -ob").link.output, "b");
  EXPECT_EQ(line("a.o -Wl,-o,a -o b").link.output, "a");
}

TEST_F(CommandLines, GiveSourcesTheirLanguage) {
  using enum Language;
  std::vector<Language> languages;
  for (const LinkerWord& word :
       line("a.c b.C c.F90 d.S e.cu f.o -x c++ g.o -x none h.c -Wl,i.c").link.words) {
    languages.push_back(word.language);
  }
  EXPECT_EQ(languages, (std::vector{c, cxx, fortran, assembler, cuda, none, cxx, c, none}));
  EXPECT_EQ(line("--cuda-gpu-arch=sm_90 k.cu").link.words.at(0).language, other);
  EXPECT_EQ(line("--cuda-path=/cuda k.cu").link.words.at(0).language, other);
}

TEST_F(CommandLines, ReplaceAnItemWhereItStands) {
  const auto replaced = [](std::string_view text, const Strings& files) {
    const Request parsed = line(text);
    return join(parsed.host_arguments({{parsed.link.items.at(1).words, files}}), " ");
  };
  EXPECT_EQ(replaced("a.o k.cu -lm", {"k.o"}), "a.o k.o -lm");
  EXPECT_EQ(replaced("a.o -x cu k.x", {"k.o"}), "a.o -x none k.o");
  EXPECT_EQ(replaced("a.o -Wl,-z,now,old.o -lm", {"x,y.o"}),
            "a.o -Xlinker -z -Xlinker now -Xlinker x,y.o -lm");
  EXPECT_EQ(replaced("a.o -Wl,-l -Wl,k b.o", {}), "a.o b.o");
}

TEST_F(CommandLines, FromRustcForABareLdAreRefused) {
  EXPECT_THAT(error_for("--as-needed libk.rlib"), HasSubstr("use gpu-cc"));
  EXPECT_EQ(items("-Wl,--as-needed libk.rlib"), "libk.rlib+needed");
}

using OwnOptions = InScratch;

TEST_F(OwnOptions, AreReadInBothForms) {
  const Options options = line(
                              "--explain=json --gpu-arch sm_80,sm_90a --gpu-cudart=shared --gpu-jobs 3 "
                              "--gpu-cache-size=500M --gpu-host=a --gpu-host=b --gpu-no-rpath")
                              .options;
  EXPECT_EQ(options.explain, Explain::json);
  EXPECT_EQ(options.architectures, words("sm_80 sm_90a"));
  EXPECT_EQ(options.cudart, Cudart::shared_library);
  EXPECT_EQ(options.jobs, 3U);
  EXPECT_EQ(options.cache_size, 500U << 20);
  EXPECT_EQ(options.host, "b");
  EXPECT_TRUE(options.no_rpath);
  EXPECT_EQ(line("--explain json").options.explain, Explain::text);
}

TEST_F(OwnOptions, KeepTheirValuesAsTheyAre) {
  EXPECT_EQ(line("--gpu-nvcc=-a=b,c --gpu-nvcc --explain --gpu-nvcc=[x,y] --gpu-nvcc={} --gpu-nvcc=--")
                .options.device_link_arguments,
            words("-a=b,c --explain [x,y] {} --"));
}

TEST_F(OwnOptions, WinOverTheirVariables) {
  set("GPU_LD_TOOLKIT", "/a");
  set("GPU_LD_COMPRESS", "1");
  EXPECT_EQ(line("").options.toolkit, "/a");
  EXPECT_TRUE(line("").options.compress);
  EXPECT_EQ(line("--gpu-toolkit=/b").options.toolkit, "/b");
  EXPECT_FALSE(line("--gpu-compress=0").options.compress);
}

TEST_F(OwnOptions, EachNameHasItsVariableForTheHost) {
  set("GPU_LD_HOST", "c");
  set("GPU_LD_HOST_CXX", "cxx");
  set("GPU_LD_HOST_FC", "fc");
  Strings hosts;
  for (const char* name : {"bin/gpu-ld", "gpu-cc", "gpu-c++", "gpu-fc", "gcc"}) {
    hosts.push_back(line("", name).options.host);
  }
  EXPECT_EQ(hosts, (Strings{"c", "c", "cxx", "fc", ""}));
}

TEST_F(OwnOptions, TheCacheFollowsXdg) {
  set("HOME", "/h");
  set("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(line("").options.cache, "/h/.cache/gpu-ld");
  set("XDG_CACHE_HOME", "/x");
  EXPECT_EQ(line("").options.cache, "/x/gpu-ld");
  EXPECT_EQ(line("--gpu-cache=off").options.cache, "");
  EXPECT_EQ(line("--gpu-cache=0").options.cache, "");
  EXPECT_EQ(line("--gpu-cache=on").options.cache, "/x/gpu-ld");
  EXPECT_EQ(line("--gpu-cache=1").options.cache, "/x/gpu-ld");
  EXPECT_EQ(line("--gpu-cache=./0").options.cache, "./0");
}

TEST_F(OwnOptions, BadValuesAreErrorsThatNameTheOption) {
  for (const std::string& option :
       words("--gpu-cache-size=2x --gpu-cache-size=lots --gpu-cache-size=-1 "
             "--gpu-cache-size=99999999999999E --gpu-jobs=0 --gpu-jobs=x --gpu-cudart=x "
             "--gpu-verbose=x --explain=x --gpu-arch= --gpu-arch --gpu-seal")) {
    EXPECT_THAT(error_for("a.o " + option), HasSubstr(option.substr(0, option.find('='))));
  }
  EXPECT_THAT(error_of([] {
                parse(read_call({"gpu-ld", "--gpu-host", "", "--gpu-verbose"}));
              }),
              HasSubstr("--gpu-host"));
}

TEST_F(OwnOptions, BadVariablesAreErrorsThatNameTheVariable) {
  for (const char* name : {"GPU_LD_CACHE_SIZE", "GPU_LD_JOBS", "GPU_LD_CUDART", "GPU_LD_VERBOSE"}) {
    set(name, "nonsense");
    EXPECT_THAT(error_for("a.o"), HasSubstr(name));
    set(name, "");
  }
}

TEST_F(OwnOptions, MisspeltOnesGetTheNearest) {
  EXPECT_THAT(error_for("--gpu-tolkit=x"), HasSubstr("did you mean --gpu-toolkit?"));
  EXPECT_EQ(host_line("--gpu-max-threads-per-block=64"), "--gpu-max-threads-per-block=64");
}

TEST_F(OwnOptions, HelpIsOursOnlyWhenItStandsAlone) {
  EXPECT_TRUE(line("--help").options.help);
  EXPECT_FALSE(line("--help -v").options.help);
}

using NvccLines = InScratch;

TEST_F(NvccLines, NeedAnOptionThatOnlyNvccKnows) {
  for (const char* text : {"-Xlinker a,b", "-G -t4 -m64", "-arch x86_64", "-o -dlink", "-time"}) {
    EXPECT_FALSE(line(text).nvcc_options) << text;
  }
  EXPECT_EQ(host_line("-dlto -Xlinker a,b -lc,d -L=e"), "-Xlinker a -Xlinker b -lc -ld -Le");
}

TEST_F(NvccLines, TakeEachOptionInEverySpelling) {
  for (const nvcc::Option& option : nvcc::options()) {
    for (const std::string_view spelling : {option.long_name, option.short_name}) {
      const std::string name(spelling);
      if (name.empty()) continue;
      const bool is_flag = option.takes == nvcc::Takes::nothing;
      for (const Strings& given :
           is_flag ? std::vector<Strings>{{name}} : std::vector<Strings>{{name, "a=b"}, {name + "=a=b"}}) {
        const auto match = nvcc::match(given);
        ASSERT_TRUE(match) << name;
        EXPECT_EQ(std::tuple(match->option->use, match->option->for_host, match->value, match->words),
                  std::tuple(option.use, option.for_host, is_flag ? "" : "a=b", given))
            << name;
      }
      EXPECT_FALSE(nvcc::match(Strings{is_flag ? name + "=a" : name}).has_value()) << name;
    }
  }
}

TEST_F(NvccLines, LeaveGccTheValuesThatOnlyItTakes) {
  EXPECT_EQ(host_line("-arch=sm_90 -Os -O 2 -march=native -Werror -Werror=format -x assembler -ofile a"),
            "-Os -O2 -march=native -Werror -Werror=format -x assembler -ofile a");
}

TEST_F(NvccLines, NameTheTargets) {
  const auto targets = [](std::string_view text) { return join(line(text).options.architectures, " "); };
  EXPECT_EQ(targets("-arch sm_90"), "sm_90");
  EXPECT_EQ(targets("-arch=compute_80"), "");
  EXPECT_EQ(targets("--gpu-architecture=compute_80 --gpu-code=sm_80,sm_86"), "sm_80 sm_86");
  EXPECT_EQ(targets("-gencode arch=compute_80,code=[sm_80,compute_80] -gencode=code=sm_90,arch=compute_90"),
            "sm_80 sm_90");
  EXPECT_EQ(targets("--gpu-arch=sm_80 -arch=sm_90"), "sm_80");
}

TEST_F(NvccLines, SetOurOptions) {
  const Options options = line("-ccbin . --cudart=shared -t 4 -Xnvlink -v -lineinfo").options;
  EXPECT_EQ(options.host, "./gcc");
  EXPECT_EQ(options.cudart, Cudart::shared_library);
  EXPECT_EQ(options.jobs, 4U);
  EXPECT_EQ(options.device_link_arguments, words("-Xnvlink -v -lineinfo"));
}

TEST_F(NvccLines, WinOverOurVariablesAndLoseToOurOptions) {
  for (const char* name : {"GPU_LD_HOST", "GPU_LD_ARCH", "GPU_LD_CUDART", "GPU_LD_JOBS"}) set(name, "unread");
  const std::string nvcc = "-ccbin a -arch=sm_80 -cudart none -t2";
  const auto read = [](const std::string& text) {
    const Options options = line(text).options;
    return std::tuple(options.host, options.architectures, options.cudart, options.jobs);
  };
  EXPECT_EQ(read(nvcc), std::tuple("a", words("sm_80"), Cudart::none, 2U));
  EXPECT_EQ(read("--gpu-host=b --gpu-arch=sm_90 --gpu-cudart=auto --gpu-jobs=3 " + nvcc),
            std::tuple("b", words("sm_90"), std::nullopt, 3U));
}

TEST_F(NvccLines, MeanWhatTheirArgumentsForTheHostMean) {
  const Request nvcc = line(
      "-dc k.cu --output-file k.o --library a,b --library-path=c --pre-include d.h --std c++17 --x cu "
      "--disable-warnings --generate-nonsystem-dependencies-with-compile --dependency-output k.d "
      "--dependency-target-name t --generate-dependency-targets -Xcompiler -MQ -Xcompiler u -Xlinker=-u,v");
  Strings argv = {"gpu-ld"};
  for (const Argument& argument : nvcc.arguments) append(argv, argument.words);
  const Request gcc = parse(read_call(argv));
  ASSERT_EQ(gcc.arguments.size(), 17U);
  for (std::size_t i = 0; i < gcc.arguments.size(); ++i) {
    const Argument& argument = nvcc.arguments.at(i);
    EXPECT_EQ(argument.effect, gcc.arguments[i].effect) << argument.words.front();
    if (argument.effect == Effect::language) continue;  // For the host, -x cu has become -x none.
    EXPECT_EQ(argument.value, gcc.arguments[i].value);
  }
}

TEST_F(NvccLines, SayWhatTheUsersDeviceLinkFlagsMean) {
  EXPECT_TRUE(line("-arch=sm_90 -G").device_link_flags.has_debug_info);
  EXPECT_TRUE(line("-Xnvlink -use-host-info").device_link_flags.decides_pruning);
  EXPECT_TRUE(line("-Xnvlink -lk").device_link_flags.may_name_a_file);
  const DeviceLinkFlags plain = line("-lineinfo").device_link_flags;
  EXPECT_FALSE(plain.has_debug_info || plain.decides_pruning || plain.may_name_a_file);
}

TEST_F(NvccLines, KeepQuotedAndEscapedCommas) {
  EXPECT_EQ(host_line(R"(-Xcompiler -fPIC,"-Wl,a",-Wl\,b -dc k.cu)"), "-fPIC -Wl,a -Wl,b -c k.cu");
}

TEST_F(NvccLines, ReadOptionsFiles) {
  write_file("a", "a.o -optf b");
  write_file("b", "-lk");
  write_file("loop", "-optf loop");
  EXPECT_EQ(host_line("--options-file a,b"), "a.o -lk -lk");
  EXPECT_THAT(error_for("-optf loop"), HasSubstr("loop includes itself"));
  EXPECT_THAT(error_for("-optf missing"), HasSubstr("missing"));
}

}  // namespace
}  // namespace gpu_ld::test
