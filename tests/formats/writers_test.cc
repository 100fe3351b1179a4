#include "engine/formats/record.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

TEST(PgnWriter, NumbersAGameThatBlackStartsAndKeepsNamesAndCommentsText) {
  const Record record{
      .players = {"a\"]\\", "b\n"},
      .fen = "3k5/9/9/9/9/9/9/9/R8/4K4 b - - 0 1",
      .moves = {{.text = "d9d8", .from_opening = true},
                {.text = "a1a2", .figures = {.depth = 3, .score = -35}, .time = 104ms}},
      .result = Result::kFirstWins,
      .reason = "crash",
      .detail = "said } 0-1"};
  const std::string text = Must(PgnText(*Xiangqi(), record));
  EXPECT_THAT(text, HasSubstr(R"([Red "a\"]\\"])"));
  EXPECT_THAT(text, HasSubstr(R"([Black "b\\x0a"])"));
  EXPECT_THAT(text, HasSubstr("\n1... d9d8 {book} 2. a1a2 {-0.35/3 0.104s} {said ) 0-1} 1-0\n\n"));
}

TEST(SgfWriter, WritesPointsAsLettersAndKeepsNamesText) {
  const Record record{.players = {"a]", "b"},
                      .moves = {{.text = "a2"}, {.text = "h8", .figures = {.mate = -4}}},
                      .result = Result::kSecondWins,
                      .reason = "time_forfeit"};
  EXPECT_EQ(Must(SgfText(*Gomoku("standard"), record)),
            "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[standard]PB[a\\]]PW[b]RE[W+T]GC[time_forfeit]\n"
            ";B[ab]\n;W[hh]C[-M4])\n");
  EXPECT_THAT(ErrorOf(SgfText(*Xiangqi(), {})), HasSubstr("use PGN"));
}

}  // namespace
}  // namespace leitai::test
