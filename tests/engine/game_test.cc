#include <set>

#include "engine/game/adjudication.h"
#include "engine/game/openings.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

TEST(Settings, ErrorsNameTheSettingAndTheWayOut) {
  const auto error = [](const SettingTexts& given) {
    return ErrorOf(Settings::Resolve(Must(Xiangqi()->type().FindEngine("classic"))->settings, given,
                                     "classic"));
  };
  EXPECT_EQ(error({{"threat", "on"}}), "classic has no setting 'threat'; did you mean 'threats'?");
  EXPECT_EQ(error({{"threats", "maybe"}}),
            "classic's setting 'threats': 'maybe' is neither on nor off");
  EXPECT_THAT(error({{"threat_now", "101"}}), HasSubstr("from 0 to 100"));
  EXPECT_EQ(error({{"Threats", "TRUE"}}), "");
}

TEST(TimeControl, ReadsTheUsualForms) {
  for (const auto& [given, meant] : std::map<std::string, std::string>{
           {"10+0.1", "10+0.1"}, {"40/1:30", "40/90"}, {"2m+500ms", "120+0.5"}, {" 60 ", "60"}}) {
    EXPECT_EQ(Must(TimeControl::Parse(given)).Text(), meant);
  }
  for (const char* text : {"", "0", "10+", "+1", "10+-1", "ten", "0/10", "1e99", "10+0,1"}) {
    EXPECT_THAT(ErrorOf(TimeControl::Parse(text)), HasSubstr("is not a time control")) << text;
  }
}

TEST(TimeControl, AClockGainsItsIncrementAndEachPeriodsTime) {
  Clock clock(Must(TimeControl::Parse("2/10+1")));
  clock.Charge(3s);
  EXPECT_EQ(clock.remaining(), 8s);
  EXPECT_EQ(clock.moves_to_go(), 1);
  clock.Charge(9s);
  EXPECT_EQ(clock.remaining(), 10s);
  EXPECT_EQ(clock.moves_to_go(), 2);
}

TEST(Adjudication, AWinNeedsBothEnginesToAgreeWithoutABreak) {
  const auto position = Must(Xiangqi()->Start(""));
  Adjudicator adjudicator({.resign_moves = 2, .resign_score = 500});
  const auto exchange = [&](std::optional<int> red, std::optional<int> black) {
    adjudicator.Note(kFirst, red);
    adjudicator.Note(kSecond, black);
    return adjudicator.Judge(*position);
  };
  EXPECT_FALSE(exchange(-600, 600).over());
  EXPECT_FALSE(exchange(-600, std::nullopt).over());
  EXPECT_FALSE(exchange(-600, 500).over());
  EXPECT_EQ(exchange(-500, 900), LossFor(kFirst, "adjudicated_win"));
}

TEST(Adjudication, TheRulesVerdictComesBeforeThePlyLimit) {
  const Adjudicator adjudicator({.max_plies = 9});
  const auto judge = [&](const std::string& last) {
    return adjudicator.Judge(*Must(Gomoku()->Open({"", "a1 a3 b1 b3 c1 c3 d1 d3 " + last}))).reason;
  };
  EXPECT_EQ(judge("e1"), "five");
  EXPECT_EQ(judge("h8"), "max_plies");
  EXPECT_EQ(judge(""), "");
}

TEST(GeneratedOpenings, AreVariedBalancedAndCanBeRedrawn) {
  for (const auto& game : {Xiangqi(), Gomoku(), Gomoku("renju", "20")}) {
    const int plies = game->type().default_opening_plies;
    std::set<uint64_t> positions;
    for (uint64_t seed = 0; seed < 300; ++seed) {
      const DrawnOpening drawn = Must(GenerateOpening(*game, seed, plies));
      const auto position = Must(game->Open(drawn.opening));
      EXPECT_TRUE(game->IsBalanced(*position));
      EXPECT_EQ(Must(RedrawOpening(*game, seed, plies, drawn.draw)), drawn.opening);
      positions.insert(position->key());
    }
    EXPECT_GE(positions.size(), 298) << game->Title();
  }
}

TEST(GeneratedOpenings, ExistForEveryLengthAndSize) {
  for (const auto& game : {Xiangqi(), Gomoku("renju", "5"), Gomoku("freestyle", "22")}) {
    for (int plies = 1; plies <= kMaxGeneratedPlies; ++plies) {
      const auto position = Must(game->Open(Must(GenerateOpening(*game, 7, plies)).opening));
      EXPECT_EQ(position->plies(), plies);
      EXPECT_FALSE(position->outcome().over());
    }
  }
}

TEST(Symmetries, GiveDistinctLegalOpeningsWithEqualMoveCounts) {
  for (const auto& game : {Xiangqi(), Gomoku()}) {
    const Opening opening = Must(GenerateOpening(*game, 3, 6)).opening;
    std::set<uint64_t> positions;
    for (int symmetry = 0; symmetry < game->type().symmetries; ++symmetry) {
      const auto position = Must(game->Open(game->Transform(opening, symmetry)));
      EXPECT_EQ(position->Perft(2), Must(game->Open(opening))->Perft(2));
      positions.insert(position->key());
    }
    EXPECT_EQ(positions.size(), game->type().symmetries);
  }
  EXPECT_EQ(Xiangqi()->Transform({"3k5/9/9/9/9/9/9/9/R8/4K4 b - - 3 9", "d9d8"}, 1),
            (Opening{"5k3/9/9/9/9/9/9/9/8R/4K4 b - - 3 9", "f9f8"}));
}

}  // namespace
}  // namespace leitai::test
