#include "engine/gomoku/position.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

// The rule as it is written, on a plain grid: 0 is empty, and 1 and 2 are the sides.
class PlainCaro {
 public:
  PlainCaro(const Position& position, int size, bool six_wins) : six_wins_(six_wins), size_(size) {
    for (const Move move : position.moves()) {
      stones_[{gomoku::XOf(move), gomoku::YOf(move)}] = mover_;
      mover_ = 3 - mover_;
    }
  }

  bool Wins(Move point) const { return Wins(gomoku::XOf(point), gomoku::YOf(point), mover_); }

  // Whether the other side could win at once after this move.
  bool Loses(Move point) const {
    PlainCaro after = *this;
    after.stones_[{gomoku::XOf(point), gomoku::YOf(point)}] = mover_;
    for (int cell = 0; cell < size_ * size_; ++cell) {
      if (after.At(cell % size_, cell / size_) == 0 &&
          after.Wins(cell % size_, cell / size_, 3 - mover_))
        return true;
    }
    return false;
  }

 private:
  // Off the board there is no stone.
  int At(int x, int y) const { return stones_.contains({x, y}) ? stones_.at({x, y}) : 0; }

  bool Wins(int x, int y, int side) const {
    for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
      int length = 1;
      int blocked_ends = 0;
      for (const int way : {-1, 1}) {
        int steps = way;
        for (; At(x + steps * dx, y + steps * dy) == side; steps += way) ++length;
        if (At(x + steps * dx, y + steps * dy) == 3 - side) ++blocked_ends;
      }
      if ((length == 5 && blocked_ends < 2) || (length > 5 && six_wins_)) return true;
    }
    return false;
  }

  const bool six_wins_;
  const int size_;
  std::map<std::pair<int, int>, int> stones_;
  int mover_ = 1;
};

TEST(Caro, TheRefereeAgreesWithAPlainReadingOfTheRule) {
  int wins = 0;
  int false_fives = 0;
  EXPECT_TRUE(rc::check([&] {
    const bool six_wins = *rc::gen::arbitrary<bool>();
    const int size = *rc::gen::element(5, 7, 9, 15, 22);
    const auto position =
        AnyPosition(*Gomoku(six_wins ? "caro6" : "caro", std::to_string(size)), 400);
    const PlainCaro plain(*position, size, six_wins);
    for (const Move point : position->LegalMoves()) {
      gomoku::Position after = gomoku::Position::Of(*position);
      const bool is_five = MakesFive(after.board(), point, after.turn(), gomoku::Rule::kFreestyle);
      after.Play(point);
      RC_ASSERT((after.outcome().result == WinFor(position->turn())) == plain.Wins(point));
      RC_ASSERT(after.WinningLine().empty() != plain.Wins(point));
      RC_ASSERT(after.ForbiddenMoves().empty());
      wins += plain.Wins(point) ? 1 : 0;
      false_fives += is_five && !plain.Wins(point) ? 1 : 0;
    }
  }));
  EXPECT_GT(std::min(wins, false_fives), 10);
}

TEST(Caro, EveryEngineTakesAWinAndElseStopsOneIfItCan) {
  int defences = 0;
  EXPECT_TRUE(rc::check([&] {
    const bool six_wins = *rc::gen::arbitrary<bool>();
    const auto game = Gomoku(six_wins ? "caro6" : "caro", "9");
    const auto position = AnyPosition(*game, 70);
    const PlainCaro plain(*position, 9, six_wins);
    const std::vector<Move> moves = position->LegalMoves();
    const bool can_win = std::ranges::any_of(moves, [&](Move move) { return plain.Wins(move); });
    const auto losing = std::ranges::count_if(moves, [&](Move move) { return plain.Loses(move); });
    defences += !can_win && losing > 0 && losing < std::ssize(moves) ? 1 : 0;
    for (const char* engine : {"patterns", "runs", "classic", "modern"}) {
      const Move move = MakeEngine(*game, engine)->Think(*position, {.depth = 2}, {}).move.value();
      const bool is_safe = !plain.Loses(move) || losing == std::ssize(moves);
      const bool is_right = can_win ? plain.Wins(move) : is_safe;
      RC_ASSERT(is_right);
    }
  }));
  EXPECT_GT(defences, 5);
}

TEST(Caro, AnOpenFourBesideAStoneIsStoppedAtItsFarEnd) {
  // Black has e8 to h8, and White j8: d8 stops both fives, and i8 only one.
  const Opening four = {.moves = "e8 j8 f8 a1 g8 a15 h8"};
  const auto game = Gomoku("caro");
  for (const char* engine : {"patterns", "runs", "classic", "modern"})
    EXPECT_EQ(MoveOf(*game, Ask(*game, engine, four, {.depth = 2})), "d8") << engine;
  const Opening three = {.moves = "e8 j8 f8 c8 g8 a15"};
  EXPECT_FALSE(Ask(*game, "random", three, {}, {{"kills", "threes"}}).figures.mate);
  EXPECT_EQ(Ask(*Gomoku("standard"), "random", three, {}, {{"kills", "threes"}}).figures.mate, 3);
}

TEST(RuleTraps, EachIsAWinOrAFineMoveOnlyUnderAnotherRuleAndNoEngineOfOursFallsIn) {
  for (const char* rule : {"standard", "renju", "caro", "caro6"}) {
    for (const char* size : {"9", "20"}) {
      const auto game = Gomoku(rule, size);
      ASSERT_THAT(game->RuleTraps(), Not(IsEmpty()));
      for (const RuleTrap& trap : game->RuleTraps()) {
        const auto after = Must(game->Open(trap.line));
        EXPECT_NE(after->outcome().result, Result::kFirstWins) << trap.mistake;
        const Opening before = {.moves = trap.line.moves.substr(0, trap.line.moves.rfind(' '))};
        for (const char* engine : {"patterns", "runs", "classic", "modern"})
          EXPECT_NE(Ask(*game, engine, before, {.depth = 2}).move, after->moves().back());
        EXPECT_NE(Must(Gomoku("freestyle", size)->Open(trap.line))->outcome().result,
                  after->outcome().result);
      }
    }
  }
}

}  // namespace

}  // namespace leitai::test
