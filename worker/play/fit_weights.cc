#include "worker/play/fit_weights.h"

#include <atomic>
#include <filesystem>

#include "base/status.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/spec/fit_options.h"
#include "job/spec/played_game.h"
#include "job/spec/setup.h"
#include "job/spec/training_games.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

absl::Status Learn(const Game& game, const v1::GameRecord& record, fit::Fitter& fitter) {
  ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(game, record));
  std::vector<fit::PlayedMove> moves;
  moves.reserve(played.moves.size());
  for (const Move move : played.moves)
    moves.push_back({move, FiguresAt(record.figures(), static_cast<int>(moves.size())).score});
  fitter.AddGame(GameIdentity(record), *played.position, moves, FromWire(record.result()));
  return absl::OkStatus();
}

void SetLoss(const fit::Loss& loss, v1::FitLoss& message) {
  message.set_games(loss.games);
  message.set_positions(loss.positions);
  message.set_loss_before(loss.before);
  message.set_loss_after(loss.after);
}

}  // namespace

absl::StatusOr<v1::UnitResult> FitWeights(const JobSetup& job, const v1::FitTask& task,
                                          const std::filesystem::path& games,
                                          const std::atomic<bool>& stop) {
  if (job.engines.empty() || job.engines.front().is_program())
    return Broken("a lease does not fit its job");
  const EngineSetup& engine = job.engines.front();
  ASSIGN_OR_RETURN(fit::Fitter fitter,
                   fit::Fitter::Create(*engine.type, *engine.settings,
                                       FitOptionsOf(task.options(), task.seed())));
  RETURN_IF_ERROR(
      ReadTrainingGames(games, [&](const v1::GameRecord& record) -> absl::StatusOr<bool> {
        if (stop) return absl::CancelledError();
        RETURN_IF_ERROR(Learn(*job.game, record, fitter));
        return !fitter.full();
      }));

  v1::UnitResult result;
  const bool is_cut_short = fitter.full();
  const absl::StatusOr<fit::Report> fitted = std::move(fitter).Fit();
  if (!fitted.ok()) {
    result.mutable_fit()->set_failure(MessageOf(fitted.status()));
    return result;
  }
  v1::FitReport& report = *result.mutable_fit()->mutable_report();
  report.set_is_cut_short(is_cut_short);
  report.set_scale(fitted->scale);
  SetLoss(fitted->training, *report.mutable_training());
  if (fitted->held_out) SetLoss(*fitted->held_out, *report.mutable_held_out());
  for (const auto& [name, value] : fitted->changed)
    (*report.mutable_weights())[name] = static_cast<int>(ToInt(value).value_or(0));
  return result;
}

}  // namespace leitai
