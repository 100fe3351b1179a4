#include "cli/output/export.h"

#include <algorithm>

#include "base/text.h"
#include "cli/output/job_json.h"
#include "cli/output/job_text.h"
#include "cli/output/output_file.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr const char* kJsonLines = "jsonl";

Record RecordOf(const JobSetup& setup, const v1::GameRecord& game) {
  Record record{.fen = game.fen(),
                .result = FromWire(game.result()),
                .reason = game.reason(),
                .detail = game.detail()};
  for (const Side side : kSides) {
    const EngineSetup& engine = setup.engines.at(side == kFirst ? game.first() : game.second());
    record.players[side] = engine.spec.name();
    if (engine.limits.clock)
      record.time_controls[side] =
          Scaled(engine.limits, game.has_clock_scale() ? game.clock_scale() : 1)
              .clock->control()
              .Text();
  }
  int played = -static_cast<int>(game.opening_plies());
  for (const std::string_view text : Words(game.moves())) {
    RecordedMove& move = record.moves.emplace_back(RecordedMove{std::string(text), played < 0});
    if (played >= 0) {
      move.figures = FiguresAt(game.figures(), played);
      move.time = Duration(game.figures().nanos(played));
    }
    ++played;
  }
  return record;
}

Json GameJson(const JobSetup& setup, const v1::StoredUnit& unit, const v1::GameRecord& game,
              const Record& record, uint64_t number) {
  Json json = {{"number", number},
               {"unit", unit.number()},
               {"first", record.players[kFirst]},
               {"second", record.players[kSecond]},
               {"game", setup.spec.game()}};
  json.update(RulesJson(setup.spec.rules()));
  if (const auto start = setup.game->Start(record.fen);
      start.ok() && !(*start)->start_fen().empty()) {
    json["fen"] = (*start)->start_fen();
  }
  const auto column = [&](const char* key, const auto& entry) {
    Json& values = json[key] = Json::array();
    for (const RecordedMove& move : record.moves) values.push_back(entry(move));
  };
  column("moves", [](const RecordedMove& move) { return move.text; });
  json["opening_plies"] = game.opening_plies();
  json["result"] = ResultText(record.result);
  json["reason"] = record.reason;
  column("depths", [](const RecordedMove& move) { return OrNull(move.figures.depth); });
  column("scores", [](const RecordedMove& move) { return OrNull(move.figures.score); });
  column("mates", [](const RecordedMove& move) { return OrNull(move.figures.mate); });
  column("nodes", [](const RecordedMove& move) { return OrNull(move.figures.nodes); });
  column("seconds", [](const RecordedMove& move) {
    return OrNull(move.time.has_value(), Seconds(move.time.value_or(0s)));
  });
  json["detail"] = OrNull(std::string_view(game.detail()));
  json["exchange"] = OrNull(std::string_view(game.exchange()));
  json["stderr"] = OrNull(std::string_view(game.errors()));
  json["clock_scale"] = OrNull(game.has_clock_scale(), game.clock_scale());
  json["repeat"] = unit.repeat();
  json["counted"] = unit.counted();
  json["status"] = EnumWord(v1::AttemptStatus_Name(unit.status()), "ATTEMPT_STATUS_");
  json["worker"] = unit.worker();
  return json;
}

class GameExporter final : public Exporter {
 public:
  GameExporter(const v1::Job& job, JobSetup setup, ExportOptions options)
      : setup_(std::move(setup)),
        options_(std::move(options)),
        event_(job.spec().name().empty() ? fmt::format("Leitai job {}", job.id())
                                         : job.spec().name()) {}

  absl::Status Open() {
    if (options_.format != kJsonLines) {
      format_ = &*std::ranges::find(RecordFormats(), options_.format, &RecordFormat::name);
      // Shows whether the format suits the game, before any file is made.
      RETURN_IF_ERROR(format_->write(*setup_.game, {}, options_.writing).status());
    }
    if (format_ != nullptr && format_->one_game_per_file) {
      if (!options_.output || options_.zstd)
        return BadInput(
            "a .{} file holds one game, so name a folder with --output, and leave out --zstd",
            format_->name);
      return CreateFolders(*options_.output);
    }
    ASSIGN_OR_RETURN(output_, OutputFile::Open(options_.output, options_.zstd));
    return output_->Write(format_ == nullptr ? "" : format_->header);
  }

  absl::Status Add(const v1::StoredUnit& unit) override {
    uint64_t number = unit.number() * unit.result().games_size();
    for (const v1::GameRecord& game : unit.result().games()) {
      Record record = RecordOf(setup_, game);
      record.event = event_;
      record.round = std::to_string(++number);
      record.date = TimeText(unit.store_time()).substr(0, std::string_view("YYYY-MM-DD").size());
      ASSIGN_OR_RETURN(const std::string text,
                       format_ == nullptr ? JsonText(GameJson(setup_, unit, game, record, number))
                                          : format_->write(*setup_.game, record, options_.writing));
      if (output_) {
        RETURN_IF_ERROR(output_->Write(text));
      } else {
        const std::string attempt = unit.counted() ? "" : fmt::format("-attempt{}", unit.attempt());
        RETURN_IF_ERROR(OutputFile::WriteWhole(
            *options_.output / fmt::format("{:06}{}.{}", number, attempt, format_->name), text));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Finish() override { return output_ ? output_->Finish() : absl::OkStatus(); }

 private:
  JobSetup setup_;
  ExportOptions options_;
  std::string event_;
  // Null for JSON Lines.
  const RecordFormat* format_ = nullptr;
  // Null if each game has a file.
  std::unique_ptr<OutputFile> output_;
};

}  // namespace

std::vector<std::string> GameFormats() {
  std::vector<std::string> names;
  for (const RecordFormat& format : RecordFormats()) names.push_back(format.name);
  names.emplace_back(kJsonLines);
  return names;
}

absl::StatusOr<std::unique_ptr<Exporter>> ExportGames(const v1::Job& job, JobSetup setup,
                                                      const ExportOptions& options) {
  auto exporter = std::make_unique<GameExporter>(job, std::move(setup), options);
  RETURN_IF_ERROR(exporter->Open());
  return exporter;
}

}  // namespace leitai
