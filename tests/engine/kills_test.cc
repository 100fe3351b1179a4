#include "engine/gomoku/kills.h"

#include "tests/support/games.h"

namespace leitai::test {
namespace {

using gomoku::ShapeBoard;

constexpr std::array<const char*, 5> kGomokuRules = {"freestyle", "standard", "renju", "caro",
                                                     "caro6"};
constexpr std::array<const char*, 5> kGomokuEngines = {"patterns", "runs", "classic", "modern",
                                                       "random"};

// Random stones, none of which ends the game or makes a four.
std::unique_ptr<Position> Scattered(const Game& game, Random& random, int stones) {
  std::unique_ptr<Position> position = Must(game.Start(""));
  ShapeBoard board(gomoku::Position::Of(*position));
  for (int tries = 0; tries < 5 * stones && position->plies() < stones; ++tries) {
    const Move point = random.Pick(position->LegalMoves());
    if ((board.ThreatsAt(board.turn(), point) & gomoku::kMakesFour) != 0 || !board.Allows(point)) {
      continue;
    }
    board.Make(point);
    position->Play(point);
  }
  return position;
}

// An exhaustive search that asks only the referee. The attacker may play anywhere, and so may the
// defender. Hints and the cache change only how soon it ends.
class Exhaustive {
 public:
  explicit Exhaustive(const Position& position, std::vector<Move> hints)
      : board_(gomoku::Position::Of(position).board()),
        rule_(gomoku::Position::Of(position).rule()),
        attacker_(position.turn()),
        points_(std::move(hints)) {
    for (const Move point : position.LegalMoves()) {
      if (std::ranges::count(points_, point) == 0) points_.push_back(point);
    }
  }

  bool WinsWithin(int plies, std::optional<Move> first = {}) {
    if (first) return Tries(*first, plies);
    if (plies == 0) return false;
    const bool attacks = board_.turn() == attacker_;
    if (const auto found = known_.find({key_, plies}); found != known_.end()) return found->second;
    std::vector<Move> moves;
    std::optional<Move> block;
    for (const Move point : points_) {
      if (!board_.IsEmpty(point)) continue;
      if (MakesFive(board_, point, board_.turn(), rule_)) return attacks;
      if (MakesFive(board_, point, Other(board_.turn()), rule_)) block = point;
      moves.push_back(point);
    }
    // Any other move loses to the five. A side that cannot block loses anyway.
    if (block && plies > 1) {
      moves = CaroDefences(board_, rule_);
      if (moves.empty()) moves = {*block};
    }
    if (plies <= (attacks ? 1 : 2) && !block) return false;
    const auto decides = [&](Move point) { return Tries(point, plies) == attacks; };
    return known_[{key_, plies}] = std::ranges::any_of(moves, decides) == attacks;
  }

 private:
  bool Tries(Move point, int plies) {
    if (const Outcome outcome = OutcomeOfPlaying(board_, point, rule_); outcome.over()) {
      return outcome.result == WinFor(attacker_);
    }
    const Side side = board_.turn();
    board_.Put(point, side);
    key_ ^= DeriveSeed(side, gomoku::Code(point));
    const bool wins = WinsWithin(plies - 1);
    key_ ^= DeriveSeed(side, gomoku::Code(point));
    board_.Remove(point, side);
    return wins;
  }

  gomoku::Board board_;
  gomoku::Rule rule_;
  Side attacker_;
  std::vector<Move> points_;
  uint64_t key_ = 0;
  std::map<std::pair<uint64_t, int>, bool> known_;
};

// Whether the solver's moves win against every sequence of replies, as the referee sees it.
bool BeatsEveryDefence(gomoku::Position position) {
  const Side attacker = position.turn();
  ShapeBoard board(position);
  const SearchControl control;
  const std::vector<Move> line =
      gomoku::KillSolver(board).Solve(gomoku::Kills::kThrees, 1'000'000, Budget({}, control));
  if (line.empty()) return false;
  position.Play(line.front());
  const auto won = [&](const gomoku::Position& end) {
    return end.outcome().result == WinFor(attacker);
  };
  if (position.outcome().over()) return won(position);
  return std::ranges::all_of(position.LegalMoves(), [&](Move reply) {
    gomoku::Position after = position;
    after.Play(reply);
    if (after.outcome().over()) return won(after);
    return Exhaustive(after, line).WinsWithin(3) || BeatsEveryDefence(after);
  });
}

Thought Killing(const Game& game, const std::string& moves, const char* kills,
                const char* engine = "random") {
  return Ask(game, engine, {.moves = moves}, {.depth = 1}, {{"kills", kills}});
}

TEST(ShapeBoard, AgreesWithTheRefereeAndWithAFreshBoard) {
  EXPECT_TRUE(rc::check([] {
    const auto game =
        Gomoku(*rc::gen::elementOf(kGomokuRules), *rc::gen::element<std::string>("5", "9", "22"));
    const auto position = AnyPosition(*game, 220);
    const gomoku::Position& referee = gomoku::Position::Of(*position);
    ShapeBoard board(gomoku::Position::Of(*Must(game->Start(""))));
    for (const Move point : position->moves()) board.Make(point);
    board.Make(position->LegalMoves().front());
    board.Undo();
    const ShapeBoard fresh(referee);
    bool agrees = board.key() == fresh.key();
    for (const Move point : position->LegalMoves()) {
      for (const Side side : kSides) {
        const gomoku::Threats threats = board.ThreatsAt(side, point);
        agrees = agrees && board.ProfileAt(side, point) == fresh.ProfileAt(side, point) &&
                 (board.threats(side) & threats) == threats &&
                 ((threats & gomoku::kMakesFive) != 0) ==
                     MakesFive(referee.board(), point, side, referee.rule());
      }
    }
    RC_ASSERT(agrees);
  }));
}

TEST(ShapeBoard, KnowsTheForbiddenPointsOfTheVectors) {
  for (const Row& row : Vectors("renju-forbidden")) {
    const auto position = Must(Gomoku("renju")->Open({"", row.at("moves")}));
    const ShapeBoard board(gomoku::Position::Of(*position));
    std::vector<Move> forbidden = position->LegalMoves();
    std::erase_if(forbidden, [&](Move point) { return board.Allows(point); });
    EXPECT_EQ(forbidden, position->ForbiddenMoves()) << row.at("moves");
  }
}

TEST(Kills, EveryWinThatIsAnnouncedSurvivesAnExhaustiveSearch) {
  Random random(1);
  for (const char* rule : kGomokuRules) {
    const auto game = Gomoku(rule, "7");
    std::map<std::string, int> long_wins;
    for (int i = 0; i < 250; ++i) {
      const auto position = Scattered(*game, random, random.Between(14, 33));
      for (const char* kills : {"fours", "threes"}) {
        const Thought thought = Killing(*game, position->MovesText(), kills);
        if (!thought.figures.mate) continue;
        const int plies = *thought.figures.mate;
        SCOPED_TRACE(fmt::format("{} {} {}", rule, kills, position->MovesText()));
        ASSERT_EQ(thought.pv.size(), plies);
        EXPECT_TRUE(plies <= 5 ? Exhaustive(*position, thought.pv).WinsWithin(plies, thought.move)
                               : BeatsEveryDefence(gomoku::Position::Of(*position)));
        const auto played = Must(game->Open({.moves = position->MovesText()}));
        for (const Move move : thought.pv) Must(played->PlayText(played->MoveText(move)));
        EXPECT_EQ(played->outcome().result, WinFor(position->turn()));
        if (plies >= 5) ++long_wins[kills];
        break;
      }
    }
    EXPECT_GE(long_wins["fours"], 5) << rule;
    EXPECT_GE(long_wins["threes"], 1) << rule;
  }
}

TEST(Kills, ThreesFindEveryWinInFivePliesAndModernClaimsOnlyRealOnes) {
  Random random(2);
  for (const char* rule : {"freestyle", "standard", "caro", "caro6"}) {
    const auto game = Gomoku(rule, "7");
    int wins = 0;
    for (int i = 0; i < 25; ++i) {
      const auto position = Scattered(*game, random, random.Between(22, 30));
      const std::string moves = position->MovesText();
      const bool won = Exhaustive(*position, {}).WinsWithin(5);
      wins += won ? 1 : 0;
      EXPECT_TRUE(!won || Killing(*game, moves, "threes").figures.mate > 0) << moves;
      const Thought thought = Ask(*game, "modern", {"", moves}, {.depth = 5}, {{"kills", "off"}});
      if (thought.figures.mate > 0) {
        EXPECT_TRUE(Exhaustive(*position, thought.pv).WinsWithin(*thought.figures.mate)) << moves;
      }
    }
    EXPECT_GE(wins, 3);
  }
}

// Black has two blocked threes and an open two that cross.
const std::string kFourThree = "e8 d8 f8 a1 g8 a15 h9 o1 h10 o15";

TEST(Kills, EveryEnginePlaysAWinByFours) {
  for (const char* engine : kGomokuEngines) {
    const Thought thought = Killing(*Gomoku(), kFourThree, "fours", engine);
    EXPECT_EQ(MoveOf(*Gomoku(), thought), "h8") << engine;
    EXPECT_EQ(thought.figures.mate, 5) << engine;
    EXPECT_EQ(thought.pv.size(), 5) << engine;
  }
}

TEST(Kills, ADoubleThreeNeedsThreesAndIsNoWinForBlackInRenju) {
  const std::string moves = "f8 a1 g8 a15 h9 o1 h10 o15";
  EXPECT_EQ(Killing(*Gomoku(), moves, "fours").figures.mate, std::nullopt);
  EXPECT_EQ(Killing(*Gomoku(), moves, "threes").figures.mate, 5);
  EXPECT_NE(MoveOf(*Gomoku(), Killing(*Gomoku("renju"), moves, "threes")), "h8");
}

TEST(Kills, WhiteForcesBlackOntoAForbiddenPoint) {
  // h8 is a double three for Black, and the only block of White's four on the diagonal.
  const std::string moves = "f8 j6 g8 k5 h9 l4 h10 a1 m3";
  const Thought thought = Killing(*Gomoku("renju"), moves, "fours");
  EXPECT_EQ(MoveOf(*Gomoku(), thought), "i7");
  EXPECT_EQ(thought.figures.mate, 3);
  EXPECT_EQ(Killing(*Gomoku(), moves, "fours").figures.mate, std::nullopt);
}

TEST(Kills, TheOpponentsWinIsRefuted) {
  const std::string moves = kFourThree.substr(0, kFourThree.rfind(' '));
  const std::string reply = MoveOf(*Gomoku(), Killing(*Gomoku(), moves, "fours"));
  EXPECT_EQ(Killing(*Gomoku(), moves + " " + reply, "fours").figures.mate, std::nullopt);
  const std::string careless = MoveOf(*Gomoku(), Killing(*Gomoku(), moves, "off"));
  EXPECT_EQ(Killing(*Gomoku(), moves + " " + careless, "fours").figures.mate, 5);
}

TEST(Kills, AQuietMoveSetsUpAWin) {
  const std::string moves = "e8 d8 f8 a1 g8 a15 h10 o1";
  const std::string move = MoveOf(*Gomoku(), Killing(*Gomoku(), moves, "fours"));
  EXPECT_GT(Killing(*Gomoku(), moves + " " + move + " o15", "fours").figures.mate, 3);
}

}  // namespace
}  // namespace leitai::test
