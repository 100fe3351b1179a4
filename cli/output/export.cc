#include "cli/output/export.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "cli/output/job_json.h"
#include "cli/output/job_text.h"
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

}  // namespace

std::vector<std::string> ExportFormats() {
  std::vector<std::string> names;
  for (const RecordFormat& format : RecordFormats()) names.push_back(format.name);
  names.emplace_back(kJsonLines);
  return names;
}

absl::StatusOr<std::unique_ptr<Exporter>> Exporter::Open(const v1::Job& job,
                                                         ExportOptions options) {
  if (job.spec().has_speed())
    return BadInput("a speed job has no games; `job report --format csv` gives its table");
  ASSIGN_OR_RETURN(JobSetup setup, ReadSpec(job.spec()));
  std::unique_ptr<Exporter> exporter(new Exporter(std::move(setup), options));
  exporter->event_ =
      job.spec().name().empty() ? fmt::format("Leitai job {}", job.id()) : job.spec().name();
  if (options.format != kJsonLines) {
    const RecordFormat& format =
        *std::ranges::find(RecordFormats(), options.format, &RecordFormat::name);
    // Shows whether the format suits the game, before any file is made.
    RETURN_IF_ERROR(format.write(*exporter->setup_.game, {}, options.writing).status());
    exporter->format_ = &format;
    exporter->buffer_ = format.header;
    if (format.one_game_per_file) {
      if (!options.output)
        return BadInput("a .{} file holds one game, so name a folder with --output", format.name);
      RETURN_IF_ERROR(CreateFolders(*options.output));
      return exporter;
    }
  }
  if (options.output) RETURN_IF_ERROR(exporter->OpenFile(*options.output));
  return exporter;
}

Exporter::~Exporter() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

absl::Status Exporter::OpenFile(const std::filesystem::path& path) {
  std::error_code ignored;
  // A pipe, a device or a link must not be replaced.
  const auto type = std::filesystem::symlink_status(path, ignored).type();
  const bool replaceable =
      type == std::filesystem::file_type::regular || type == std::filesystem::file_type::not_found;
  path_ = path;
  draft_ = replaceable ? fmt::format("{}.{}.part", path.string(), getpid()) : "";
  file_ = Descriptor(
      open((replaceable ? draft_ : path).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  return file_.valid() ? absl::OkStatus()
                       : BadInput("cannot write {}: {}", path.string(), ErrnoText());
}

absl::Status Exporter::Add(const v1::StoredUnit& unit) {
  uint64_t number = unit.number() * unit.result().games_size();
  for (const v1::GameRecord& game : unit.result().games()) {
    Record record = RecordOf(setup_, game);
    record.event = event_;
    record.round = std::to_string(++number);
    record.date = TimeText(unit.store_time()).substr(0, std::string_view("YYYY-MM-DD").size());
    if (format_ == nullptr) {
      buffer_ += JsonText(GameJson(setup_, unit, game, record, number));
      continue;
    }
    ASSIGN_OR_RETURN(const std::string text,
                     format_->write(*setup_.game, record, options_.writing));
    buffer_ += text;
    if (format_->one_game_per_file) {
      const std::string attempt = unit.counted() ? "" : fmt::format("-attempt{}", unit.attempt());
      RETURN_IF_ERROR(
          OpenFile(*options_.output / fmt::format("{:06}{}.{}", number, attempt, format_->name)));
      RETURN_IF_ERROR(Finish());
    }
  }
  return buffer_.size() < 64 * kKibibyte ? absl::OkStatus() : Flush();
}

absl::Status Exporter::Flush() {
  const std::string text = std::exchange(buffer_, "");
  return file_.valid() ? At(path_.string(), WriteAll(file_.get(), text)) : Print(text);
}

absl::Status Exporter::Finish() {
  RETURN_IF_ERROR(Flush());
  if (!draft_.empty() && rename(draft_.c_str(), path_.c_str()) != 0) {
    return Broken("cannot write {}: {}", path_.string(), ErrnoText());
  }
  draft_.clear();
  return absl::OkStatus();
}

}  // namespace leitai
