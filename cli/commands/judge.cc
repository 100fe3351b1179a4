// The commands that ask the referee.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/job/game_flags.h"
#include "cli/output/table.h"

namespace leitai {
namespace {

Json VerdictJson(const Game& game, const Position& position) {
  const Outcome outcome = position.outcome();
  Json json = {{"result", ResultText(outcome.result)},
               {"reason", OrNull(outcome.reason)},
               {"forbidden", Json::array()},
               {"turn", Lower(game.type().side_names[position.turn()])},
               {"plies", position.plies()},
               {"fen", OrNull(std::string_view(position.Fen()))}};
  for (const Move move : position.ForbiddenMoves())
    json["forbidden"].push_back(position.MoveText(move));
  return json;
}

std::string VerdictText(const Game& game, const Position& position) {
  const Outcome outcome = position.outcome();
  if (outcome.over()) return fmt::format("{} {}", ResultText(outcome.result), outcome.reason);
  std::string forbidden;
  for (const Move move : position.ForbiddenMoves()) AppendWord(forbidden, position.MoveText(move));
  return fmt::format("* {} to move{}{}", game.type().side_names[position.turn()],
                     forbidden.empty() ? "" : "; forbidden: ", forbidden);
}

absl::StatusOr<ExitStatus> Judge(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, ReadPosition(*game, arguments));
  return PrintResult(arguments, VerdictJson(*game, *position),
                     VerdictText(*game, *position) + "\n");
}

absl::StatusOr<ExitStatus> CountMoves(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, ReadPosition(*game, arguments));
  ASSIGN_OR_RETURN(const auto depth, arguments.Int("depth", 0, 12));
  if (!depth) return BadInput("give --depth");
  const TimePoint start = Now();
  const uint64_t nodes = position->Perft(static_cast<int>(*depth));
  const Duration time = Now() - start;
  return PrintResult(arguments, {{"depth", *depth}, {"nodes", nodes}, {"seconds", Seconds(time)}},
                     fmt::format("{} nodes in {}\n", nodes, DurationText(time)));
}

}  // namespace

Command JudgeCommand() {
  return {.name = "judge",
          .summary = "Give the referee's verdict on a position, or on the games in a file",
          .example = "leitai judge --game gomoku --rule renju --moves 'h8 a1 i8 a3 g9 a5 g10 a7'",
          .flags = PositionFlags() + GameFlags() + Flags{kJsonFlag},
          .run = Judge};
}

Command PerftCommand() {
  return {.name = "perft",
          .summary = "Count the sequences of legal moves from a position",
          .example = "leitai perft --depth 4",
          .flags = Flags{{"depth", "N", "the plies in each sequence"}} + PositionFlags() +
                   GameFlags() + Flags{kJsonFlag},
          .run = CountMoves};
}

}  // namespace leitai
