// The text that compiles read and write: sources, and rules for make.
#include "gpu_ld/compile/ingredients.hpp"
#include "gpu_ld/formats/source_text.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {
namespace {

Strings numbered_lines(std::string_view text) {
  Strings lines;
  for (const SourceLine& line : logical_lines(text))
    lines.push_back(fmt::format("{}:{}", line.number, trim(line.text)));
  return lines;
}

TEST(SourceText, CommentsAreSpacesAndContinuedLinesAreOne) {
  EXPECT_EQ(numbered_lines("/* a\nb */ #x/**/y \\\nz // c\\\nd\n\nend"), (Strings{"2:#x y z", "6:end"}));
}

TEST(SourceText, EveryKindOfLineEndCounts) {
  EXPECT_EQ(numbered_lines("\xef\xbb\xbf#a\r\n#b\r#c"), (Strings{"1:#a", "2:#b", "3:#c"}));
}

TEST(SourceText, LiteralsHideWhatLooksLikeAComment) {
  EXPECT_EQ(numbered_lines("\"/*\\\"\" '\"' 1'000 /* x\n*/\n#a"),
            (Strings{"1:\"/*\\\"\" '\"' 1'000", "3:#a"}));
  EXPECT_EQ(numbered_lines("R\"x(\n#a )\"\n)x\";\n#b"), (Strings{"1:\"\";", "4:#b"}));
}

TEST(Rules, NamesAreUnescaped) {
  EXPECT_EQ(files_in_rule("k.o : k.cu \\\n a\\ b.h $$c\\#.h\n\na.h:\n"), (Strings{"k.cu", "a b.h", "$c#.h"}));
}

}  // namespace
}  // namespace gpu_ld::test
