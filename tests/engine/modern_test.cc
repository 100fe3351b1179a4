#include "engine/search/hash_table.h"
#include "engine/xiangqi/exchange.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/position.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

// The nodes of a short game, and a hash of its moves and scores.
std::string PlaySignature(const Game& game, Engine& engine) {
  Random random(1);
  const auto position = game.ProposeOpening(random, 6);
  engine.NewGame(1);
  int64_t nodes = 0;
  uint64_t hash = 0;
  while (position->plies() < 30 && !position->outcome().over()) {
    const bool deep = position->plies() % 2 == 0;
    const Thought thought =
        engine.Think(*position, deep ? Limits{.nodes = 8000} : Limits{.depth = 3}, {});
    nodes += thought.figures.nodes.value_or(0);
    hash = DeriveSeed(hash + thought.figures.score.value_or(0),
                      static_cast<int>(thought.move.value()));
    position->Play(*thought.move);
  }
  return fmt::format("{} {:04x}", nodes, hash & 0xFFFF);
}

// A change here is a change of play. Only `modern`, `neural` and `kills` may ever have one.
TEST(Signatures, ArePinnedForEveryEngineAfterEveryNewGame) {
  struct Pin {
    std::shared_ptr<const Game> game;
    const char* engine;
    const char* signature;
    SettingTexts settings;
  };
  const std::vector<Pin> pins = {
      {Xiangqi(), "classic", "132369 5785"},
      {Xiangqi(), "classic", "127105 2662", {{"threats", "on"}}},
      {Xiangqi(), "modern", "98216 6119"},
      {Xiangqi(), "neural", "98180 44d0"},
      {Xiangqi(), "random", "0 6d4a"},
      {Gomoku(), "patterns", "4980 ec5a"},
      {Gomoku(), "patterns", "156036 dbb9", {{"kills", "threes"}}},
      {Gomoku(), "runs", "3789 021b"},
      {Gomoku(), "classic", "126877 5322"},
      {Gomoku(), "modern", "32490 8f57"},
      {Gomoku("standard", "20"), "modern", "32494 6f5a"},
      {Gomoku("renju"), "modern", "40481 c387"},
      {Gomoku(), "neural", "42100 014a"},
      {Gomoku("renju"), "neural", "48383 61d6"},
      {Gomoku(), "random", "0 c17f"},
  };
  for (const Pin& pin : pins) {
    const auto engine = MakeEngine(*pin.game, pin.engine, pin.settings);
    for (int round = 0; round < 2; ++round) {
      EXPECT_EQ(PlaySignature(*pin.game, *engine), pin.signature)
          << pin.game->Title() << " " << pin.engine;
    }
  }
}

SettingTexts AllTechniquesOff(const Game& game) {
  SettingTexts settings = {{"hash", "0"}};
  for (const SettingSpec& spec : Must(game.type().FindEngine("modern"))->settings) {
    if (spec.type == SettingSpec::Type::kSwitch) settings[spec.name] = "off";
  }
  return settings;
}

TEST(Modern, EachTechniqueChangesTheSearch) {
  const auto nodes = [](const SettingTexts& settings) {
    return Ask(*Xiangqi(), "modern", {.moves = "h2e2 h9g7 h0g2"}, {.depth = 8}, settings)
        .figures.nodes;
  };
  const auto usual = nodes({});
  for (const auto& [name, off] : AllTechniquesOff(*Xiangqi())) {
    if (name != "time_management") {
      EXPECT_NE(nodes({{name, off}}), usual) << name;
    }
  }
}

TEST(Modern, OrderingAndWindowsLeaveTheScoreAlone) {
  EXPECT_TRUE(rc::check([] {
    const auto game = *rc::gen::arbitrary<bool>() ? Xiangqi() : Gomoku("renju", "7");
    const auto position = AnyPosition(*game, 30);
    SettingTexts settings = AllTechniquesOff(*game);
    const auto score = [&] {
      return MakeEngine(*game, "modern", settings)
          ->Think(*position, {.depth = 3}, {})
          .figures.score;
    };
    const int plain = score().value();
    for (const char* name : {"pvs", "captures_first", "history", "killers"}) {
      if (settings.contains(name)) settings[name] = "on";
    }
    RC_ASSERT(score().value() == plain);
  }));
}

TEST(Modern, PlaysWholeLegalGamesAndBeatsClassic) {
  for (const auto& game : {Xiangqi(), Gomoku(), Gomoku("standard", "22"), Gomoku("renju")}) {
    for (const Side side : kSides) {
      Random random(3);
      const auto position = game->ProposeOpening(random, 4);
      const auto modern = MakeEngine(*game, "modern");
      const auto classic = MakeEngine(*game, "classic");
      while (!position->outcome().over()) {
        Engine& engine = position->turn() == side ? *modern : *classic;
        const Move move = engine.Think(*position, {.nodes = 3000}, {}).move.value();
        Must(position->PlayText(position->MoveText(move)));
      }
      EXPECT_EQ(position->outcome().result, WinFor(side)) << game->Title();
    }
  }
}

TEST(Modern, FillsTheSmallestBoardAndMovesUnderTheSmallestLimits) {
  for (const Limits& limits : {Limits{.nodes = 1}, Limits{.move_time = Duration(1)},
                               Limits{.clock = Clock({.base = 1ms})}, Limits{.depth = 64}}) {
    const auto game = Gomoku("renju", "5");
    const auto position = Must(game->Open({.moves = "c3 b2 c2 c4 d3 b3 b4 d2 e1 a5 d4 e5 e3"}));
    const auto engine = MakeEngine(*game, "modern");
    while (!position->outcome().over()) {
      Must(position->PlayText(MoveOf(*game, engine->Think(*position, limits, {}))));
    }
    EXPECT_EQ(position->outcome().reason, "board_full");
    EXPECT_FALSE(engine->Think(*position, limits, {}).move.has_value());
  }
}

TEST(XiangqiModern, FindsAMateAndHasNoMoveWhenMated) {
  EXPECT_EQ(Ask(*Xiangqi(), "modern", {"4k4/9/9/9/9/9/9/9/R8/3K5 w"}, {.depth = 12}).figures.mate,
            3);
  EXPECT_FALSE(Ask(*Xiangqi(), "modern", {"3k5/R8/9/9/9/9/9/9/9/4K4 b"}, {.depth = 5}).move);
}

TEST(XiangqiModern, FindsMatesThatNeedACheckingSacrifice) {
  for (const char* fen : {"5a3/1RN1k4/2Na5/8p/p3P4/8P/9/r8/4A4/3AK4 w",
                          "3aka3/3n5/b1cP5/p8/5rb1R/1R7/P2p5/C4C3/4r4/2BK5 b",
                          "2bakR3/4a4/4b1n2/2p5p/4p1p2/2P5P/1p2PNP2/4R4/4KCN2/1r1r1c3 b"}) {
    EXPECT_EQ(Ask(*Xiangqi(), "modern", {fen}, {.depth = 6}).figures.mate, 5) << fen;
  }
}

TEST(XiangqiModern, FollowsTheRefereeOnRepetition) {
  int wins = 0;
  for (const Row& row : Vectors("xiangqi-repetition")) {
    const std::string& moves = row.at("moves");
    const auto before = Must(Xiangqi()->Open({row.at("fen"), moves.substr(0, moves.rfind(' '))}));
    const auto after = Must(Xiangqi()->Open({row.at("fen"), moves}));
    const Thought thought = MakeEngine(*Xiangqi(), "modern")->Think(*before, {.depth = 2}, {});
    const int half_points = HalfPoints(after->outcome().result, before->turn());
    if (half_points == 2) {
      EXPECT_EQ(thought.figures.mate, 1) << moves;
      ++wins;
    } else if (half_points == 1) {
      EXPECT_GE(thought.figures.score, 0) << moves;
    } else if (before->LegalMoves().size() > 1 && !thought.figures.mate) {
      EXPECT_NE(thought.move, after->moves().back()) << moves;
    }
  }
  EXPECT_GT(wins, 0);
}

TEST(XiangqiModern, SeesTheNoCaptureDraw) {
  const auto score = [](const char* quiet_plies) {
    const std::string fen = fmt::format("3ak4/9/9/9/9/9/9/9/R8/3K5 w - - {} 90", quiet_plies);
    return Ask(*Xiangqi(), "modern", {fen}, {.depth = 3}).figures.score;
  };
  EXPECT_GT(score("0"), 300);
  EXPECT_EQ(score("119"), 0);
}

TEST(XiangqiModern, EvaluatesBothSidesAndBothWingsAlike) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    const xiangqi::Board& board = xiangqi::Position::Of(*position).board();
    xiangqi::Board turned;
    xiangqi::ForEachSquare(board.occupied(), [&](xiangqi::Square square) {
      turned.Put(static_cast<xiangqi::Square>(xiangqi::kSquares - 1 - square),
                 MakePiece(Other(SideOf(board.at(square))), KindOf(board.at(square))));
    });
    if (board.turn() == xiangqi::kRed) turned.PassTurn();
    const auto engine = MakeEngine(*Xiangqi(), "modern");
    const auto score = [&](const xiangqi::Board& of) {
      return engine->Think(xiangqi::Position({of}), {.depth = 0}, {}).figures.score.value();
    };
    RC_ASSERT(score(board) == score(turned));
  }));
}

TEST(XiangqiMoves, StagesAndCheckTestsAgreeWithPlayingTheMove) {
  EXPECT_TRUE(rc::check([] {
    const auto position = AnyPosition(*Xiangqi(), 200);
    const xiangqi::Board& board = xiangqi::Position::Of(*position).board();
    xiangqi::Moves moves;
    GenerateLegalCaptures(board, board.InCheck(board.turn()), moves);
    const size_t captures = moves.size();
    GenerateLegalQuietMoves(board, board.InCheck(board.turn()), moves);
    RC_ASSERT(std::ranges::is_permutation(moves, position->LegalMoves()));
    for (size_t i = 0; i < moves.size(); ++i) {
      xiangqi::Board after = board;
      RC_ASSERT((after.Make(moves[i]) != xiangqi::kNoPiece) == (i < captures));
      RC_ASSERT(board.GivesCheck(moves[i]) == after.InCheck(after.turn()));
    }
  }));
}

TEST(XiangqiExchanges, FollowScreensAsTheyLeave) {
  const auto gains = [](const char* fen, const char* move, int least) {
    const auto position = Must(Xiangqi()->Start(fen));
    return ExchangeGains(xiangqi::Position::Of(*position).board(), Must(position->ParseMove(move)),
                         least);
  };
  // A chariot takes a horse: freely, then with a cannon behind one screen.
  EXPECT_TRUE(gains("c3k4/9/9/9/n8/9/9/9/9/R2K5 w", "a0a5", 420));
  EXPECT_FALSE(gains("c3k4/9/9/9/n8/9/9/9/9/R2K5 w", "a0a5", 421));
  EXPECT_FALSE(gains("c3k4/9/9/p8/n8/9/9/9/9/R2K5 w", "a0a5", 0));
  // The cannon sees the square only once the capturing chariot has stopped being a second screen.
  EXPECT_FALSE(gains("4k4/9/9/9/9/c1PR2n2/9/9/9/3K5 w", "d4g4", 0));
}

TEST(HashTable, CountsMatesFromThePositionAndForgetsWhenCleared) {
  HashTable table(1);
  table.Store(77, 4, {.move = Move{5}, .score = kMateScore - 7, .bound = Finding::kExact});
  EXPECT_EQ(table.Find(77, 2).score, kMateScore - 5);
  EXPECT_EQ(table.Find(78, 2).bound, Finding::kNone);
  table.Clear();
  EXPECT_EQ(table.Find(77, 2).move, kNoMove);
}

}  // namespace
}  // namespace leitai::test
