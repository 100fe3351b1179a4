#include "worker/play/fit_weights.h"

#include <filesystem>
#include <memory>
#include <string>

#include "base/files.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "engine/fit/fitter.h"
#include "engine/fit/game_set.h"
#include "engine/fit/network_trainer.h"
#include "engine/fit/order_fitter.h"
#include "engine/game/game.h"
#include "engine/game/types.h"
#include "engine/network/setting.h"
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

// Gives the games of a file to a Fitter or a GameSet, until it is full.
template <typename Learner>
absl::Status ReadGames(const Game& game, const std::filesystem::path& games,
                       const fit::Resources& resources, Learner& learner) {
  return ReadTrainingGames(games, [&](const v1::GameRecord& record) -> absl::StatusOr<bool> {
    if (resources.stopped()) return absl::CancelledError();
    ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(game, record));
    std::vector<fit::PlayedMove> moves;
    moves.reserve(played.moves.size());
    for (const Move move : played.moves)
      moves.push_back({move, FiguresAt(record.figures(), static_cast<int>(moves.size())).score});
    learner.AddGame(GameIdentity(record), *played.position, moves, FromWire(record.result()));
    return !learner.full();
  });
}

absl::StatusOr<fit::Report> TrainNetworkOf(const EngineSetup& engine, const fit::GameSet& games,
                                           const fit::Resources& resources) {
  const network::Design& design = engine.type->network();
  return fit::TrainNetwork(design, *engine.settings, network::NetworkOf(design, *engine.settings),
                           games, resources);
}

// Gives its hash.
absl::StatusOr<std::string> SendNetwork(const std::string& bytes, const OutputSender& send) {
  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> scratch, TemporaryFolder::Create());
  const std::filesystem::path path = scratch->path() / "network";
  RETURN_IF_ERROR(ReplacePrivateFile(path, bytes));
  RETURN_IF_ERROR(send(Sha256(bytes), path));
  return Sha256(bytes);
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
                                          const OutputSender& send,
                                          const fit::Resources& resources) {
  if (job.engines.empty() || job.engines.front().is_program())
    return Broken("a lease does not fit its job");
  const EngineSetup& engine = job.engines.front();
  const fit::Options options = FitOptionsOf(*engine.type, task.options(), task.seed());
  absl::StatusOr<fit::Report> fitted;
  bool is_cut_short = false;
  if (task.options().move_order() || engine.type->network != nullptr) {
    fit::GameSet kept(*job.game, options);
    RETURN_IF_ERROR(ReadGames(*job.game, games, resources, kept));
    is_cut_short = kept.full();
    fitted = task.options().move_order()
                 ? fit::FitOrder(*engine.type, *engine.settings, kept, resources)
                 : TrainNetworkOf(engine, kept, resources);
  } else {
    ASSIGN_OR_RETURN(fit::Fitter fitter,
                     fit::Fitter::Create(*engine.type, *engine.settings, options));
    RETURN_IF_ERROR(ReadGames(*job.game, games, resources, fitter));
    is_cut_short = fitter.full();
    fitted = std::move(fitter).Fit();
  }
  if (absl::IsCancelled(fitted.status())) return fitted.status();

  v1::UnitResult result;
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
  if (!fitted->network.empty()) {
    ASSIGN_OR_RETURN(*result.mutable_output_sha256(), SendNetwork(fitted->network, send));
  }
  return result;
}

}  // namespace leitai
