// The commands that ask the referee.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/job/game_flags.h"
#include "cli/output/judged_games.h"
#include "cli/output/position_json.h"

namespace leitai {
namespace {

absl::StatusOr<ExitStatus> JudgeFile(const Arguments& arguments) {
  if (arguments.Has("fen") || arguments.Has("moves")) {
    return BadInput("give a file, or --fen and --moves, but not both");
  }
  ASSIGN_OR_RETURN(const ImportOptions options, ReadImportOptions(arguments));
  ASSIGN_OR_RETURN(const bool as_json, arguments.Switch(kJsonFlag.name));
  JudgedGames games(as_json);
  RETURN_IF_ERROR(ReadRecords(*arguments.Path("file"), options,
                              [&](const ImportedGame& imported) { return games.Add(imported); }));
  RETURN_IF_ERROR(games.PrintAll());
  return kExitDone;
}

absl::StatusOr<ExitStatus> Judge(const Arguments& arguments) {
  if (arguments.Has("file")) return JudgeFile(arguments);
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
          .operands = Flag{"file", "FILE", "a PGN, SGF or .psq file to replay"},
          .flags = PositionFlags() + GameFlags() + Flags{kEncodingFlag, kJsonFlag},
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
