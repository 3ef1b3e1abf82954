// Properties that hold for any input. The seeds are fixed, and the generator is the same in every library.
#include <random>

#include "gpu_ld/cli/request.hpp"
#include "gpu_ld/cli/response_files.hpp"
#include "gpu_ld/formats/archive.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_code.hpp"
#include "gpu_ld/formats/elf_view.hpp"
#include "gpu_ld/formats/lto.hpp"
#include "gpu_ld/formats/object_writer.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

class Properties : public InScratch {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string text(std::string_view letters, std::size_t longest) {
    std::string made(below(longest + 1), ' ');
    for (char& c : made) c = letters[below(letters.size())];
    return made;
  }

  Strings awkward_words(std::size_t most) {
    Strings made(below(most + 1));
    for (std::string& word : made) word = text("ab \t\r\n'\"\\$`*~#;,=@\xff", 8);
    return made;
  }

  // `read` gives a value or an Error for every truncation of `input` and for a flip of each byte. The copies
  // have no spare room, so that the sanitizer sees a read past the end.
  template <typename Read>
  void expect_survives_damage(Bytes input, Read read) {
    ASSERT_NO_THROW(read(input));
    std::size_t errors = 0;
    const auto attempt = [&](const std::vector<char>& bytes) {
      if (error_of([&] { read(Bytes(bytes.data(), bytes.size())); }) != "no error") ++errors;
    };
    std::vector<char> flipped(input.begin(), input.end());
    for (std::size_t i = 0; i < input.size(); ++i) {
      attempt({input.begin(), input.begin() + static_cast<std::ptrdiff_t>(i)});
      flipped[i] = static_cast<char>(input[i] ^ static_cast<char>(1 + below(255)));
      attempt(flipped);
      flipped[i] = input[i];
    }
    EXPECT_GT(errors, 0U);
  }

 private:
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): failures must repeat.
};

TEST_F(Properties, ArgumentsSurviveAResponseFile) {
  for (int round = 0; round < 1000; ++round) {
    const Strings arguments = awkward_words(5);
    ASSERT_EQ(split_response_file(to_response_file(arguments)), arguments);
    ASSERT_EQ(split_response_file(to_response_file(arguments), Escaping::shell), arguments);
  }
}

TEST_F(Properties, ResponseFilesSplitAsInTheRealGcc) {
  for (int round = 0; round < 20; ++round) {
    Strings files;
    for (int i = 0; i < 20; ++i) {
      files.push_back(fmt::format("@{}-{}", round, i));
      write_file(files.back().substr(1), text("ab \t\r\n\f'\"\\\xff", 16));
    }
    // gcc names each input that a compile has no use for, and indents after a newline in the name.
    Strings gcc = {"gcc", "-c", "last"};
    gcc.insert(gcc.end() - 1, files.begin(), files.end());
    const std::string messages = replace_all(run_command(command(gcc)).errors, "\n   ", "\n");
    Strings seen;
    constexpr std::string_view start = "warning: ";
    for (std::size_t at = 0; (at = messages.find(start, at)) != std::string::npos;) {
      at += start.size();
      seen.push_back(messages.substr(at, messages.find(": linker input file unused", at) - at));
    }
    files.emplace_back("last");
    ASSERT_EQ(ResponseFileExpander().expand(files), seen) << "round " << round;
  }
}

TEST_F(Properties, PrintedCommandsMeanTheSameToAShell) {
  Strings argv = {"printf", "<%s>"};
  for (int round = 0; round < 100; ++round) append(argv, awkward_words(5));
  EXPECT_EQ(run({"sh", "-c", to_shell(argv)}), run(argv));
}

TEST_F(Properties, LinesWithoutOurOptionsOrNvccsReachTheHostUnchanged) {
  const Strings choices = words(
      "a.o b.c - -o -l -lk -L -u -x c none -Xlinker -Wl, -Wl,-l -Wl,--pop-state,a,,b "
      "-Wl,--defsym -T -static -shared -r -c -G -t -m64 -std=c11 -- @missing");
  for (int round = 0; round < 1000; ++round) {
    Strings arguments(below(10));
    for (std::string& argument : arguments) argument = choices[below(choices.size())];
    Strings argv = {"gpu-ld"};
    append(argv, arguments);
    ASSERT_EQ(parse(read_call(argv)).host_arguments(), arguments);
  }
}

TEST_F(Properties, WrittenObjectsReadBack) {
  for (int round = 0; round < 100; ++round) {
    std::vector<Strings> pieces(1 + below(4));
    elf::NewObject object{round % 2 == 0 ? std::uint16_t{EM_X86_64} : std::uint16_t{EM_AARCH64}};
    for (Strings& list : pieces) {
      list = awkward_words(4);
      object.sections.push_back({fmt::format("s{}", object.sections.size()), {list.begin(), list.end()}});
    }
    for (const std::string& name : awkward_words(4))
      object.symbols.push_back({name, static_cast<std::uint16_t>(below(2))});
    write_object(std::to_string(round), object);

    const std::string bytes = contents_of(std::to_string(round));
    const elf::File file(bytes);
    EXPECT_EQ(file.header().e_machine, object.machine);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const elf::Section section = file.find_section(object.sections[i].name).value();
      EXPECT_EQ(section.data, join(pieces[i], ""));
      EXPECT_EQ(section.header.sh_offset % 8, 0U);
    }
    const std::vector<elf::Symbol> symbols = file.symbols().all();
    ASSERT_EQ(symbols.size(), object.symbols.size());
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      EXPECT_EQ(symbols[i].name, object.symbols[i].name);
      EXPECT_EQ(symbols[i].section, object.symbols[i].section);
      EXPECT_EQ(symbols[i].other, STV_HIDDEN);
    }
  }
}

TEST_F(Properties, DamagedElfFilesGiveAValueOrAnError) {
  const auto read = [](Bytes bytes) {
    const elf::File file(bytes);
    cuda::read(file).used_by_host();
    lto::gcc_symbols(file);
    file.symbols(file.is_object() ? SHT_SYMTAB : SHT_DYNSYM).link_symbols();
    file.dynamic_strings(DT_NEEDED);
  };
  expect_survives_damage(compile_fixture("twice"), read);
  expect_survives_damage(compile_c("int first;", "-flto"), read);
  expect_survives_damage(
      made_by("gcc -shared -s -Wl,-z,noseparate-code,-z,norelro", {compile_fixture("twice")}), read);
}

TEST_F(Properties, DamagedFatbinsGiveAValueOrAnError) {
  const auto read = [](Bytes bytes) {
    const fatbin::Fatbin code = fatbin::read(bytes);
    device_code::toolkit_version(code);
    for (const fatbin::Entry& entry : code.entries) {
      device_code::symbols_of(entry);
      device_code::virtual_architecture(entry);
    }
  };
  expect_survives_damage(cuda::read(elf::File(compile_fixture("caller"))).modules.at(0).code.bytes, read);
  expect_survives_damage(cuda::read(elf::File(device_link_object())).images.at(0).bytes, read);
}

TEST_F(Properties, DamagedArchivesGiveAValueOrAnError) {
  const auto read = [](Bytes bytes) {
    const ar::Archive archive(bytes);
    for (const ar::IndexEntry& entry : archive.index()) archive.member_at(entry.member_offset);
    for (const std::uint64_t offset : archive.member_offsets()) archive.member_at(offset);
  };
  write_file("a-name-too-long-for-a-header.o", compile_c("int first;"));
  run(words("ar rcs plain.a a-name-too-long-for-a-header.o"));
  run(words("ar rcsT thin.a a-name-too-long-for-a-header.o plain.a"));
  expect_survives_damage(contents_of("plain.a"), read);
  expect_survives_damage(contents_of("thin.a"), read);
}

TEST_F(Properties, DamagedCoffObjectsGiveAValueOrAnError) {
  const auto read = [](Bytes bytes) {
    coff::File(bytes).link_symbols();
    if (const ElfView view{bytes}) cuda::read(view.file());
  };
  const std::string source = "const char* __attribute__((section(\".nvFatBinSegment\"))) p = \"\";";
  for (const char* flags : {"-c", "-shared -nostdlib -Wl,-e,p"})
    expect_survives_damage(made_by(fmt::format("x86_64-w64-mingw32-gcc {}", flags), {source}, ".c"), read);
}

}  // namespace
}  // namespace gpu_ld::test
