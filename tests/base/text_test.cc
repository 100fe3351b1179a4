#include "base/text.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/random.h"
#include "base/system/sha256.h"
#include "base/system/text_file.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

using std::string_view_literals::operator""sv;

TEST(Text, NumbersMustFillTheWholeText) {
  EXPECT_EQ(ToInt("+12"), 12);
  for (const char* text : {"", "12x", "1.5", "+-1", " 1", "99999999999999999999"}) {
    EXPECT_EQ(ToInt(text), std::nullopt) << text;
  }
  for (const char* text : {"nan", "inf", "1e999"}) EXPECT_EQ(ToDouble(text), std::nullopt) << text;
}

TEST(Text, SuggestsANearNameAndOtherwiseListsAll) {
  EXPECT_EQ(Suggestion("threat", {"mobility", "threats"}), "did you mean 'threats'?");
  EXPECT_EQ(Suggestion("zzz", {"mobility", "threats"}), "the choices are mobility, threats");
}

TEST(Text, ShellWordsStayOneWord) {
  EXPECT_EQ(ShellWord("/a/b.c"), "/a/b.c");
  EXPECT_EQ(ShellWord("it's $x"), R"('it'\''s $x')");
  EXPECT_EQ(ShellWord(""), "''");
}

TEST(Time, ReadsUnitsAndRefusesAmbiguity) {
  EXPECT_EQ(Must(ParseDuration("100ms")), 100ms);
  EXPECT_EQ(Must(ParseDuration("1.5 S")), 1500ms);
  EXPECT_EQ(Must(ParseDuration("0.1", BareNumber::kSeconds)), 100ms);
  EXPECT_THAT(ErrorOf(ParseDuration("100")), HasSubstr("needs a unit"));
  EXPECT_THAT(ErrorOf(ParseDuration("-1s")), HasSubstr("is not a time"));
  EXPECT_THAT(ErrorOf(ParseDuration("99999999999999h")), HasSubstr("limit"));
  EXPECT_EQ(DurationText(std::chrono::microseconds(999'600)), "1 s");
  EXPECT_EQ(DurationText(200s), "3m 20s");
}

TEST(Encoding, EveryWayOfSavingGivesTheSameText) {
  for (const std::string_view bytes :
       {"ab\nc"sv, "ab\r\nc"sv, "ab\rc"sv, "ab\r\r\nc\x1A"sv, "\357\273\277ab\n\357\273\277c"sv,
        "\377\376a\0b\0\r\0\n\0c\0"sv, "\376\377\0a\0b\0\n\0c"sv}) {
    EXPECT_EQ(Must(DecodeText(bytes)), "ab\nc") << Printable(bytes);
  }
}

TEST(Encoding, ALongTextIsTheSameWhereverItsPiecesEnd) {
  for (const std::string encoding : {"UTF-8", "UTF-16", "GBK", "BIG5"}) {
    for (int shift = 0; shift < 12; ++shift) {
      std::string saved(shift, 'x');
      std::string clean = saved;
      for (int line = 0; line < 15'000; ++line) {
        saved += "炮二平五 馬八進七\r\n";
        clean += "炮二平五 馬八進七\n";
      }
      const std::string bytes =
          Must(Must(Transcoder::Open("UTF-8", encoding)).Convert(saved, true));
      EXPECT_TRUE(Must(DecodeText(bytes)) == clean) << encoding << shift;
    }
  }
}

TEST(Encoding, BinaryDataIsNotText) {
  EXPECT_THAT(ErrorOf(DecodeText("XQ\x12\0\0\0\x99"sv)), HasSubstr("not text"));
}

TEST(Encoding, PrintableTextHasNoControlsAndSplitsNoCharacter) {
  EXPECT_EQ(Printable("a\x1B[0m\xFF车"), R"(a\x1b[0m\xff车)");
  EXPECT_EQ(Printable("车马炮", 4), "车马...");
  EXPECT_EQ(DisplayWidth("a车"), 3);
  EXPECT_EQ(FoldToAscii("８，−３　车"), "8,-3 车");
}

TEST(Files, AFilePastTheLimitIsRefusedEvenIfEndless) {
  EXPECT_THAT(ErrorOf(ReadFile("/dev/zero", kMebibyte)), HasSubstr("limit of 1 MiB"));
}

TEST(Files, APrivateFileIsWrittenOnceAndForItsOwner) {
  const Scratch scratch;
  Must(CreatePrivateFileOnce(scratch.Path("token"), "first"));
  Must(CreatePrivateFileOnce(scratch.Path("token"), "second"));
  EXPECT_EQ(Must(ReadFile(scratch.Path("token"), 100)), "first");
  EXPECT_EQ(std::filesystem::status(scratch.Path("token")).permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
}

TEST(Random, MatchesThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.Next(), 6457827717110365317U);
  EXPECT_EQ(random.Next(), 3203168211198807973U);
}

TEST(Sha256, MatchesTheStandardsExample) {
  EXPECT_EQ(Sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(Fingerprint("abc"), 0xba7816bf8f01cfea);
}

}  // namespace
}  // namespace leitai::test
