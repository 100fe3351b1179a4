#include "cli/output/samples.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "cli/output/output_file.h"
#include "cli/output/print.h"
#include "coordinator/store/database.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/games/stored_game.h"
#include "job/spec/played_game.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// The positions seen so far. They are kept in a temporary file, so that memory stays flat.
class SeenPositions {
 public:
  static absl::StatusOr<SeenPositions> Open() {
    ASSIGN_OR_RETURN(Database database, Database::Open(""));
    RETURN_IF_ERROR(database.RunScript(
        "PRAGMA journal_mode = OFF; CREATE TABLE seen (key INTEGER PRIMARY KEY); BEGIN"));
    return SeenPositions{std::move(database)};
  }

  absl::StatusOr<bool> IsNew(uint64_t key) {
    RETURN_IF_ERROR(At("the temporary file of --unique",
                       database.Run("INSERT OR IGNORE INTO seen VALUES (?)", {key})));
    return database.changes() > 0;
  }

  Database database;
};

class SampleExporter final : public Exporter {
 public:
  SampleExporter(std::shared_ptr<const Game> game, ExportOptions options)
      : game_(std::move(game)), options_(std::move(options)) {}

  absl::Status Open() {
    if (options_.format == kRapfiFormat && game_->type().name != "gomoku")
      return BadInput("Rapfi's samples are for Gomoku");
    if (options_.only_unique) {
      ASSIGN_OR_RETURN(seen_, SeenPositions::Open());
    }
    ASSIGN_OR_RETURN(output_, OutputFile::Open(options_.output, options_.zstd));
    return output_->Write(options_.format == "csv" ? "position,move,score,result,game,ply\n" : "");
  }

  absl::Status Add(const StoredGame& game) override {
    const bool is_forfeit = IsForfeit(game.played().reason());
    ++(is_forfeit ? forfeited_ : game.unit.repeat() ? repeats_ : games_);
    return is_forfeit || game.unit.repeat() ? absl::OkStatus()
                                            : AddGame(game.played(), game.number());
  }

  absl::Status Finish() override {
    RETURN_IF_ERROR(output_->Finish());
    PrintNotice(fmt::format(
        "{} from {}; left out: {}, {}{}{}", Count(samples_, "sample"), Count(games_, "game"),
        Count(forfeited_, "forfeited game"), Count(repeats_, "repeated game"),
        options_.only_quiet ? ", " + Count(unquiet_, "unquiet position") : "",
        options_.only_unique ? ", " + Count(duplicates_, "duplicate position") : ""));
    return absl::OkStatus();
  }

 private:
  absl::Status AddGame(const v1::GameRecord& record, uint64_t number) {
    ASSIGN_OR_RETURN(const PlayedGame game, PlayedGame::Read(*game_, record));
    Position& position = *game.position;
    for (int index = 0; index < std::ssize(game.moves); position.Play(game.moves[index++])) {
      const Figures figures = FiguresAt(record.figures(), index);
      if (options_.only_quiet && (figures.mate || !position.IsQuiet(game.moves[index]))) {
        ++unquiet_;
        continue;
      }
      ASSIGN_OR_RETURN(const bool is_new, seen_ ? seen_->IsNew(position.key()) : true);
      ++(is_new ? samples_ : duplicates_);
      if (is_new)
        RETURN_IF_ERROR(output_->Write(
            Line(position, game.moves[index], figures.score, FromWire(record.result()), number)));
    }
    return absl::OkStatus();
  }

  // No text here needs quotes or escapes in either form.
  std::string Line(const Position& position, Move move, std::optional<int> score, Result result,
                   uint64_t game) const {
    std::string board = position.Fen();
    if (board.empty()) board = position.MovesText();
    const int half_points = HalfPoints(result, position.turn());
    if (options_.format == kRapfiFormat) {
      std::erase(board, ' ');
      return fmt::format("{},{},{}\n", board, position.MoveText(move), half_points);
    }
    const bool csv = options_.format == "csv";
    return fmt::format(
        fmt::runtime(
            csv ? "{},{},{},{},{},{}\n"
                : R"({{"position":"{}","move":"{}","score":{},"result":{},"game":{},"ply":{}}})"
                  "\n"),
        board, position.MoveText(move),
        score ? std::to_string(*score)
        : csv ? ""
              : "null",
        half_points / 2.0, game, position.plies());
  }

  std::shared_ptr<const Game> game_;
  ExportOptions options_;
  std::unique_ptr<OutputFile> output_;
  std::optional<SeenPositions> seen_;
  int64_t games_ = 0;
  int64_t forfeited_ = 0;
  int64_t repeats_ = 0;
  int64_t samples_ = 0;
  int64_t unquiet_ = 0;
  int64_t duplicates_ = 0;
};

}  // namespace

std::vector<std::string> SampleFormats() { return {"jsonl", "csv", kRapfiFormat}; }

absl::StatusOr<std::unique_ptr<Exporter>> ExportSamples(std::shared_ptr<const Game> game,
                                                        const ExportOptions& options) {
  auto exporter = std::make_unique<SampleExporter>(std::move(game), options);
  RETURN_IF_ERROR(exporter->Open());
  return exporter;
}

}  // namespace leitai
