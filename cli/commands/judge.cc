// The commands that ask the referee.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/job/game_flags.h"
#include "cli/output/position_json.h"
#include "cli/output/table.h"

namespace leitai {
namespace {

std::string VerdictText(const Game& game, const Position& position) {
  const Outcome outcome = position.outcome();
  if (outcome.over()) return fmt::format("{} {}", ResultText(outcome.result), outcome.reason);
  std::string forbidden;
  for (const Move move : position.ForbiddenMoves()) AppendWord(forbidden, position.MoveText(move));
  return fmt::format("* {} to move{}{}", game.type().side_names[position.turn()],
                     forbidden.empty() ? "" : "; forbidden: ", forbidden);
}

// A record may end early, or play on after a ruling, but it cannot undo a mate or a five.
bool Contradicts(const Record& record, const Position& position) {
  return position.LegalMoves().empty() && record.result != Result::kOngoing &&
         record.result != position.outcome().result;
}

absl::StatusOr<ExitStatus> JudgeFile(const Arguments& arguments) {
  if (arguments.Has("fen") || arguments.Has("moves")) {
    return BadInput("give a file, or --fen and --moves, but not both");
  }
  ASSIGN_OR_RETURN(const ImportOptions options, ReadImportOptions(arguments));
  Json games = Json::array();
  std::vector<std::string> warnings;
  Table table({">Game", "First", "Second", ">Plies", "Recorded", "Verdict"});
  RETURN_IF_ERROR(ReadRecords(
      *arguments.Path("file"), options, [&](const ImportedGame& imported) -> absl::Status {
        const Record& record = imported.record;
        ASSIGN_OR_RETURN(const std::unique_ptr<Position> position,
                         imported.game->Start(record.fen));
        std::vector<std::string> moves;
        for (const RecordedMove& move : record.moves) {
          RETURN_IF_ERROR(position->PlayText(moves.emplace_back(move.text)));
        }
        Json& json = games.emplace_back(VerdictJson(*imported.game, *position));
        json.update({{"game", imported.game->type().name},
                     {"first", record.players[kFirst]},
                     {"second", record.players[kSecond]},
                     {"recorded_result", ResultText(record.result)},
                     {"moves", moves}});
        table.AddRow({std::to_string(games.size()), record.players[kFirst], record.players[kSecond],
                      std::to_string(moves.size()), std::string(ResultText(record.result)),
                      VerdictText(*imported.game, *position)});
        if (Contradicts(record, *position)) {
          warnings.push_back(fmt::format("{}: the record says {}, but its moves end in {}",
                                         imported.place, ResultText(record.result),
                                         VerdictText(*imported.game, *position)));
        }
        return absl::OkStatus();
      }));
  // A file of one game reads like a position.
  Json json = games.size() == 1
                  ? games[0]
                  : Json{{"result", nullptr}, {"reason", nullptr}, {"forbidden", nullptr}};
  json["games"] = std::move(games);
  return PrintResult(arguments, std::move(json), table.Text(), warnings);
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
