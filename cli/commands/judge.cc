// The commands that ask the referee.
#include <memory>
#include <optional>

#include "base/status.h"
#include "base/time.h"
#include "cli/args/command.h"
#include "cli/commands/commands.h"
#include "cli/output/judged_games.h"
#include "engine/formats/reader.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/position_json.h"

namespace leitai {
namespace {

const Flag kRecordOperand = PathFlag({.name = "file", .help = "a PGN, SGF or .psq file to replay"});
const auto kPerftDepthFlag =
    IntegerFlag(0, 12, {.name = "depth", .help = "the plies in each sequence"});

absl::StatusOr<ExitStatus> JudgeFile(const Arguments& arguments) {
  if (arguments.Has(kFenFlag) || arguments.Has(kMovesFlag)) {
    return BadInput("give a file, or --fen and --moves, but not both");
  }
  ASSIGN_OR_RETURN(const ImportOptions options, ReadImportOptions(arguments));
  JudgedGames games(arguments.Get(kJsonFlag));
  RETURN_IF_ERROR(ReadRecords(*arguments.Path(kRecordOperand), options,
                              [&](const ImportedGame& imported) { return games.Add(imported); }));
  RETURN_IF_ERROR(games.PrintAll());
  return kExitDone;
}

absl::StatusOr<ExitStatus> Judge(const Arguments& arguments) {
  if (arguments.Has(kRecordOperand)) return JudgeFile(arguments);
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, ReadPosition(*game, arguments));
  return PrintResult(arguments, PositionJson(*game, *position),
                     OutcomeText(*game, *position) + "\n");
}

absl::StatusOr<ExitStatus> CountMoves(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, ReadPosition(*game, arguments));
  const std::optional<int64_t> depth = arguments.Find(kPerftDepthFlag);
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
          .operands = kRecordOperand,
          .flags = Flags{kFenFlag, kMovesFlag} + GameFlags() + Flags{kEncodingFlag, kJsonFlag},
          .run = Judge};
}

Command PerftCommand() {
  return {.name = "perft",
          .summary = "Count the sequences of legal moves from a position",
          .example = "leitai perft --depth 4",
          .flags = Flags{kPerftDepthFlag, kFenFlag, kMovesFlag} + GameFlags() + Flags{kJsonFlag},
          .run = CountMoves};
}

}  // namespace leitai
