// Finds forced wins in careless games, and prints them as a suite.
#include "tests/support/forced_wins.h"

#include <iostream>
#include <set>

#include "base/text.h"
#include "engine/formats/problems.h"
#include "engine/game/openings.h"
#include "engine/gomoku/rules.h"
#include "engine/registry.h"

namespace leitai::test {
namespace {

constexpr int kProblems = 24;
constexpr size_t kMaxAnswers = 2;

std::unique_ptr<Engine> EngineOf(const Game& game, const std::string& name) {
  const EngineType* type = game.type().FindEngine(name).value();
  return type->create(Settings(type->settings));
}

bool IsNoAnswer(const Game& /*game*/, const gomoku::Position& position, Move move) {
  return IsProvedToLose(position, move);
}

// Few such moves can be proved to lose, so a search must find that it keeps no lead.
bool IsNoAnswer(const Game& game, const xiangqi::Position& position, Move move) {
  const xiangqi::Position played = After(position, move);
  if (played.outcome().over()) return !IsWonBy(played, position.turn());
  static const std::unique_ptr<Engine> kJudge = EngineOf(game, "modern");
  return std::ranges::all_of(std::array{2'000, 300'000}, [&](int nodes) {
    kJudge->NewGame(0);
    return kJudge->Think(played, {.nodes = nodes}, {}).figures.score >= 0;
  });
}

// The winning moves, if each other move is shown to be no answer.
template <typename GamePosition>
std::vector<std::string> AnswersIn(const Game& game, const Opening& opening) {
  const absl::StatusOr<std::unique_ptr<Position>> opened = game.Open(opening);
  if (!opened.ok() || (*opened)->outcome().over()) return {};
  const GamePosition& position = GamePosition::Of(**opened);
  std::vector<std::string> answers;
  for (const Move move : position.LegalMoves()) {
    if (IsNoAnswer(game, position, move)) continue;
    if (answers.size() == kMaxAnswers || !IsProvedToWin(position, move)) return {};
    answers.push_back(position.MoveText(move));
  }
  return answers;
}

// The answers must be the same in all the games. A shallow search must miss them.
template <typename GamePosition>
std::optional<Problem> ProblemIn(const std::vector<std::shared_ptr<const Game>>& games,
                                 const Position& position, Engine& shallow, int min_plies) {
  const Thought obvious = shallow.Think(position, {.depth = 2}, {});
  // With a lead, there would be other ways to win.
  if (obvious.figures.score > 0) return std::nullopt;
  const int plies = PliesToWin(GamePosition::Of(position));
  if (plies < min_plies || !IsNoAnswer(*games[0], GamePosition::Of(position), obvious.move.value()))
    return std::nullopt;
  Problem problem{position.Fen().empty() ? Opening{.moves = position.MovesText()}
                                         : Opening{position.Fen()}};
  problem.best = AnswersIn<GamePosition>(*games[0], problem.position);
  problem.id = fmt::format("a win in {}", (plies + 1) / 2);
  const auto agrees = [&](const auto& game) {
    return AnswersIn<GamePosition>(*game, problem.position) == problem.best;
  };
  if (problem.best.empty() || !std::all_of(games.begin() + 1, games.end(), agrees))
    return std::nullopt;
  return problem;
}

// Careless play makes for sharp positions: here a stone beside an earlier one,
Move NextMove(const gomoku::Position& position, Engine& /*player*/, Random& random) {
  while (true) {
    const Move stone = random.Pick(position.moves());
    const absl::StatusOr<Move> move = position.MoveAt(
        {gomoku::XOf(stone) + random.Between(-2, 2), gomoku::YOf(stone) + random.Between(-2, 2)},
        "");
    if (move.ok()) return *move;
  }
}

// and here any move, with now and then that of a shallow search.
Move NextMove(const xiangqi::Position& position, Engine& player, Random& random) {
  return random.Below(3) != 0 ? random.Pick(position.LegalMoves())
                              : player.Think(position, {.depth = 1}, {}).move.value();
}

template <typename GamePosition>
void PrintProblems(const std::vector<std::shared_ptr<const Game>>& games) {
  const Game& game = *games[0];
  const std::unique_ptr<Engine> player = EngineOf(game, "classic");
  int found = 0;
  for (uint64_t seed = 0; found < kProblems; ++seed) {
    Random random(seed);
    const std::unique_ptr<Position> position =
        game.ProposeOpening(random, game.type().default_opening_plies);
    while (!position->outcome().over() && position->plies() < game.type().usual_plies) {
      // Short wins are much the commoner.
      const int min_plies = found < kProblems / 2 ? 5 : 7;
      if (const auto problem = ProblemIn<GamePosition>(games, *position, *player, min_plies)) {
        std::cout << ProblemLine(game.type(), *problem) << std::flush;
        ++found;
        break;
      }
      position->Play(NextMove(GamePosition::Of(*position), *player, random));
    }
  }
}

}  // namespace
}  // namespace leitai::test

int main(int argc, char** argv) {
  using leitai::MakeGame;
  if (argc > 1 && std::string_view(argv[1]) == "xiangqi") {
    leitai::test::PrintProblems<leitai::xiangqi::Position>({MakeGame("xiangqi").value()});
    return 0;
  }
  std::vector<std::shared_ptr<const leitai::Game>> games;
  for (const char* size : {"15", "20"}) {
    for (const auto& rule : leitai::gomoku::kRuleNames)
      games.push_back(MakeGame("gomoku", {{"rule", std::string(rule)}, {"size", size}}).value());
  }
  leitai::test::PrintProblems<leitai::gomoku::Position>(games);
}
