#include "cli/output/export.h"

#include <algorithm>
#include <memory>

#include "base/files.h"
#include "base/status.h"
#include "base/system/text_file.h"
#include "cli/output/output_file.h"
#include "engine/game/game.h"
#include "job/games/stored_game.h"
#include "job/report/json.h"

namespace leitai {
namespace {

class GameExporter final : public Exporter {
 public:
  GameExporter(std::shared_ptr<const Game> game, ExportOptions options)
      : game_(std::move(game)), options_(std::move(options)) {}

  absl::Status Open() {
    RETURN_IF_ERROR(StartEncoding());
    if (options_.format != kJsonLinesFormat) {
      format_ = &*std::ranges::find(RecordFormats(), options_.format, &RecordFormat::name);
      // Shows whether the format suits the game, before any file is made.
      RETURN_IF_ERROR(format_->write(*game_, {}, options_.writing).status());
    }
    if (format_ != nullptr && format_->one_game_per_file) {
      if (!options_.output || options_.zstd)
        return BadInput(
            "a .{} file holds one game, so name a folder with --output, and leave out --zstd",
            format_->name);
      return CreateFolders(*options_.output);
    }
    ASSIGN_OR_RETURN(output_, OutputFile::Open(options_.output, options_.zstd));
    ASSIGN_OR_RETURN(const std::string header,
                     encoder_.Convert(format_ == nullptr ? "" : format_->header, false));
    return output_->Write(header);
  }

  absl::Status Add(const StoredGame& game) override {
    ASSIGN_OR_RETURN(const std::string text,
                     format_ == nullptr
                         ? JsonText(game.ToJson())
                         : format_->write(*game.setup.game, game.ToRecord(), options_.writing));
    if (!output_) RETURN_IF_ERROR(StartEncoding());
    const absl::StatusOr<std::string> bytes = encoder_.Convert(text, !output_);
    if (!bytes.ok()) {
      return BadInput("game {} has a character that {} lacks; try --encoding gb18030",
                      game.number(), options_.writing.encoding);
    }
    if (output_) return output_->Write(*bytes);
    const std::string attempt =
        game.unit.counted() ? "" : fmt::format("-attempt{}", game.unit.attempt());
    return OutputFile::WriteWhole(
        *options_.output / fmt::format("{:06}{}.{}", game.number(), attempt, format_->name),
        *bytes);
  }

  absl::Status Finish() override { return output_ ? output_->Finish() : absl::OkStatus(); }

 private:
  // Once for each file, since some encodings start with a mark.
  absl::Status StartEncoding() {
    ASSIGN_OR_RETURN(encoder_,
                     At("--encoding", Transcoder::Open("UTF-8", options_.writing.encoding)));
    return absl::OkStatus();
  }

  Transcoder encoder_;
  std::shared_ptr<const Game> game_;
  ExportOptions options_;
  // Null for JSON Lines.
  const RecordFormat* format_ = nullptr;
  // Null if each game has a file.
  std::unique_ptr<OutputFile> output_;
};

}  // namespace

std::vector<std::string> GameFormats() {
  std::vector<std::string> names;
  for (const RecordFormat& format : RecordFormats()) names.push_back(format.name);
  names.emplace_back(kJsonLinesFormat);
  return names;
}

absl::StatusOr<std::unique_ptr<Exporter>> ExportGames(std::shared_ptr<const Game> game,
                                                      const ExportOptions& options) {
  auto exporter = std::make_unique<GameExporter>(std::move(game), options);
  RETURN_IF_ERROR(exporter->Open());
  return exporter;
}

}  // namespace leitai
