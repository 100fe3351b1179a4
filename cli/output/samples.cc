#include "cli/output/samples.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/system/key_set.h"
#include "base/text.h"
#include "cli/output/output_file.h"
#include "cli/output/print.h"
#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/games/stored_game.h"
#include "job/spec/sample_maker.h"
#include "leitai/v1/record.pb.h"

namespace leitai {
namespace {

class SampleExporter final : public Exporter {
 public:
  SampleExporter(std::shared_ptr<const Game> game, const SampleFormat& format, bool only_quiet)
      : game_(std::move(game)), maker_{*game_, format, only_quiet} {}

  absl::Status Open(const ExportOptions& options) {
    if (options.only_unique) {
      ASSIGN_OR_RETURN(seen_, KeySet::Create());
      maker_.is_new = [this](uint64_t key) { return seen_->Add(key); };
    }
    ASSIGN_OR_RETURN(output_, OutputFile::Open(options.output, options.zstd));
    return output_->Write(maker_.format.header);
  }

  absl::Status Add(const StoredGame& game) override {
    const bool is_forfeit = IsForfeit(game.played().reason());
    ++(is_forfeit ? forfeited_ : game.unit.repeat() ? repeats_ : games_);
    if (is_forfeit || game.unit.repeat()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string bytes, maker_.BytesOf(game.played(), game.number()));
    return output_->Write(bytes);
  }

  absl::Status Finish() override {
    if (maker_.samples == 0 && maker_.unscored > 0)
      return BadInput("{} samples need scores, and these games have none", maker_.format.name);
    RETURN_IF_ERROR(output_->Finish());
    std::vector<std::string> left_out = {Count(forfeited_, "forfeited game"),
                                         Count(repeats_, "repeated game")};
    if (maker_.only_quiet) left_out.push_back(Count(maker_.unquiet, "unquiet position"));
    if (maker_.unscored > 0) left_out.push_back(Count(maker_.unscored, "unscored position"));
    if (seen_) left_out.push_back(Count(maker_.duplicates, "duplicate position"));
    PrintNotice(fmt::format("{} from {}; left out: {}", Count(maker_.samples, "sample"),
                            Count(games_, "game"), Join(left_out, ", ")));
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<const Game> game_;
  SampleMaker maker_;
  std::unique_ptr<OutputFile> output_;
  std::optional<KeySet> seen_;
  int64_t games_ = 0;
  int64_t forfeited_ = 0;
  int64_t repeats_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Exporter>> ExportSamples(std::shared_ptr<const Game> game,
                                                        const ExportOptions& options) {
  ASSIGN_OR_RETURN(const SampleFormat* format, FindSampleFormat(*game, options.format));
  auto exporter = std::make_unique<SampleExporter>(std::move(game), *format, options.only_quiet);
  RETURN_IF_ERROR(exporter->Open(options));
  return exporter;
}

}  // namespace leitai
