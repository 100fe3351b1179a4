#include "job/kinds/review/plan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "base/text.h"
#include "job/games/game_plan.h"
#include "job/spec/game_archive.h"
#include "job/spec/played_game.h"
#include "job/stats/student.h"
#include "leitai/store/v1/tally.pb.h"

namespace leitai {
namespace {

constexpr uint64_t kMaxReviewedGames = 10'000'000;
// All moves, and then those of each Phase.
constexpr std::array kPhaseNames = {"all", "opening", "middlegame", "endgame"};

uint64_t GamesToReview(const v1::Review& review) {
  uint64_t games = 0;
  for (const v1::ReviewedJob& source : review.sources())
    games += std::min(source.games(), kMaxReviewedGames + 1);
  return games;
}

void AddGame(const store::v1::LossTally& game, store::v1::LossTally& all) {
  all.set_games(all.games() + (game.moves() > 0 ? 1 : 0));
  all.set_moves(all.moves() + game.moves());
  all.set_loss(all.loss() + game.loss());
  all.set_moves_squared(all.moves_squared() + static_cast<double>(game.moves() * game.moves()));
  all.set_loss_squared(all.loss_squared() + game.loss() * game.loss());
  all.set_loss_times_moves(all.loss_times_moves() + game.loss() * game.moves());
  all.set_agreed(all.agreed() + game.agreed());
  all.set_blunders(all.blunders() + game.blunders());
}

// The ratio estimate, with a game as the sample (Cochran, "Sampling Techniques", 6.3).
v1::MeanLoss MeanLossOf(const store::v1::LossTally& tally) {
  // Losses are mostly small and now and then huge, so a few games say nothing of their spread.
  constexpr uint64_t kMinGamesForAnInterval = 10;
  v1::MeanLoss mean;
  mean.set_moves(tally.moves());
  mean.set_loss(tally.loss() / tally.moves());
  mean.set_agreed(tally.agreed());
  mean.set_blunders(tally.blunders());
  if (tally.games() < kMinGamesForAnInterval) return mean;
  const double games = tally.games();
  const double squares = tally.loss_squared() - 2 * mean.loss() * tally.loss_times_moves() +
                         mean.loss() * mean.loss() * tally.moves_squared();
  mean.set_loss_error(StudentT95(games - 1) *
                      std::sqrt(std::max(squares, 0.0) * games / (games - 1)) / tally.moves());
  return mean;
}

class ReviewJob final : public Job {
 public:
  explicit ReviewJob(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {
    for (size_t i = 0; i < terms().players_size() * kPhaseNames.size(); ++i) totals_.add_losses();
  }

  uint64_t planned_units() const override { return GamesToReview(terms()); }

  v1::Task Plan(uint64_t unit) const override {
    v1::Task task;
    task.mutable_review()->set_games_sha256(setup_->spec.inputs(0));
    task.mutable_review()->set_game(unit);
    task.mutable_review()->set_seed(setup_->spec.seed());
    return task;
  }

  std::string UnitText(uint64_t unit) const override {
    const auto [job, game] = GameOf(unit);
    return fmt::format("game {} of job {}", game, job);
  }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    const v1::ReviewResult& review = result.review();
    ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(*setup_->game, review.game()));
    if (!result.has_review() || !result.games().empty() ||
        std::ssize(played.moves) != review.moves_size() ||
        std::cmp_greater_equal(std::max(review.game().first(), review.game().second()),
                               terms().players_size()))
      return BadInput("it is not the review of a game");
    for (int i = 0; i < review.moves_size(); played.position->Play(played.moves[i++])) {
      const v1::JudgedMove& move = review.moves(i);
      if (!move.best().empty()) RETURN_IF_ERROR(played.position->ParseMove(move.best()).status());
      if (std::max(std::abs(int64_t{move.best_score()}), std::abs(int64_t{move.move_score()})) >
          kMateScore)
        return BadInput("its scores are not sound");
    }
    return unit;
  }

  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool /*repeat*/) override {
    const v1::ReviewResult& review = result.review();
    ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(*setup_->game, review.game()));
    if (played.moves.empty()) return absl::OkStatus();
    v1::ReviewReport& report = *totals_.mutable_report();
    report.set_reviewed_games(report.reviewed_games() + 1);
    Position& position = *played.position;
    std::map<int, store::v1::LossTally> game;
    std::array<v1::Blunder, 2> worst;
    for (int i = 0; i < review.moves_size(); position.Play(played.moves[i++])) {
      const v1::JudgedMove& move = review.moves(i);
      if (move.best().empty()) continue;
      report.set_moves(report.moves() + 1);
      const int player = static_cast<int>(position.turn() == kFirst ? review.game().first()
                                                                    : review.game().second());
      const std::string text = position.MoveText(played.moves[i]);
      for (const int phase : {0, 1 + static_cast<int>(position.phase())}) {
        store::v1::LossTally& own = game[player * std::ssize(kPhaseNames) + phase];
        own.set_blunders(own.blunders() + (LossOf(move) >= kBlunderLoss ? 1 : 0));
        // An engine that is soon lost would look the best, with nothing left to lose.
        if (std::abs(move.best_score()) >= kDecisiveScore) continue;
        own.set_moves(own.moves() + 1);
        own.set_loss(own.loss() + LossOf(move));
        own.set_agreed(own.agreed() + (text == move.best() ? 1 : 0));
      }
      if (std::cmp_greater(LossOf(move), worst[position.turn()].loss()))
        worst[position.turn()] = BlunderOf(unit, review.game(), position, player, text, move);
    }
    for (const auto& [index, own] : game) AddGame(own, *totals_.mutable_losses(index));
    for (v1::Blunder& blunder : worst) KeepIfAmongWorst(std::move(blunder));
    return absl::OkStatus();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a review has no games of its own; review job {} again", terms().job());
  }

  std::string SaveTotals() const override { return totals_.SerializeAsString(); }

  bool RestoreTotals(const std::string& bytes) override {
    store::v1::ReviewTally saved;
    if (!saved.ParseFromString(bytes) || saved.losses_size() != totals_.losses_size()) return false;
    totals_ = std::move(saved);
    return true;
  }

  void DescribeProgress(v1::Job& /*job*/) const override {}

  void DescribeResults(v1::Job& job) const override {
    v1::ReviewReport& report = *job.mutable_review() = totals_.report();
    for (int i = 0; i < totals_.losses_size(); ++i) {
      if (totals_.losses(i).moves() == 0) continue;
      v1::MeanLoss& mean = *report.add_losses() = MeanLossOf(totals_.losses(i));
      mean.set_engine(terms().players(static_cast<int>(i / kPhaseNames.size())));
      mean.set_phase(kPhaseNames[i % kPhaseNames.size()]);
    }
  }

 private:
  const v1::Review& terms() const { return setup_->spec.review(); }

  // The job that holds a unit's game, and the game's number there.
  std::pair<uint64_t, uint64_t> GameOf(uint64_t unit) const {
    for (const v1::ReviewedJob& source : terms().sources()) {
      if (unit < source.games()) return {source.id(), unit + 1};
      unit -= source.games();
    }
    return {};
  }

  v1::Blunder BlunderOf(uint64_t unit, const v1::GameRecord& game, const Position& before,
                        int player, const std::string& played, const v1::JudgedMove& move) const {
    v1::Blunder blunder;
    blunder.set_job(GameOf(unit).first);
    blunder.set_game(GameOf(unit).second);
    blunder.set_ply(before.plies() + 1);
    blunder.set_engine(terms().players(player));
    blunder.set_move(played);
    blunder.set_best(move.best());
    blunder.set_loss(LossOf(move));
    blunder.set_move_score(move.move_score());
    blunder.set_best_score(move.best_score());
    blunder.set_fen(game.fen());
    blunder.set_moves(before.MovesText());
    return blunder;
  }

  void KeepIfAmongWorst(v1::Blunder blunder) {
    auto& kept = *totals_.mutable_report()->mutable_blunders();
    const auto is_same = [&](const v1::Blunder& other) {
      return other.moves() == blunder.moves() && other.fen() == blunder.fen() &&
             other.move() == blunder.move();
    };
    if (blunder.loss() == 0 || blunder.move() == blunder.best() ||
        std::ranges::any_of(kept, is_same))
      return;
    const auto place =
        std::ranges::upper_bound(kept, blunder.loss(), std::greater(), &v1::Blunder::loss) -
        kept.begin();
    *kept.Add() = std::move(blunder);
    std::rotate(kept.pointer_begin() + place, kept.pointer_end() - 1, kept.pointer_end());
    if (std::cmp_greater(kept.size(), terms().worst())) kept.RemoveLast();
  }

  std::shared_ptr<const JobSetup> setup_;
  store::v1::ReviewTally totals_;
};

// All that a review reads of a game. A repeat was reviewed where it was first played.
v1::GameRecord GameToReview(const v1::GameRecord& played, bool is_repeat,
                            const std::vector<uint32_t>& players) {
  v1::GameRecord game;
  if (is_repeat) return game;
  game.set_first(players.at(played.first()));
  game.set_second(players.at(played.second()));
  game.set_fen(played.fen());
  game.set_moves(played.moves());
  game.set_opening_plies(played.opening_plies());
  return game;
}

absl::Status WriteSource(const v1::JobSpec& spec, const v1::ReviewedJob& source, JobReader& jobs,
                         GameArchiveWriter& archive) {
  ASSIGN_OR_RETURN(const v1::Job job, jobs.Get(source.id()));
  ASSIGN_OR_RETURN(const JobSetup own, ReadSpec(spec));
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  if (setup.game->Title() != own.game->Title()) {
    return BadInput("job {} is of {} but the review is of {}; review one job of a sweep at a time",
                    job.id(), setup.game->Title(), own.game->Title());
  }
  const auto& names = spec.review().players();
  std::vector<uint32_t> players;
  for (const v1::Engine& engine : job.spec().engines())
    players.push_back(std::ranges::find(names, engine.name()) - names.begin());
  if (job.key() != source.key() || job.games() < source.games() ||
      std::ranges::count(players, names.size()) > 0)
    return BadInput("job {} no longer has the games that the review names", job.id());
  const uint64_t end = archive.games() + source.games();
  const absl::Status status =
      jobs.Export(UnitsOf(job), [&](const v1::StoredUnit& unit) -> absl::Status {
        for (const v1::GameRecord& played : unit.result().games()) {
          if (archive.games() < end)
            RETURN_IF_ERROR(archive.Add(GameToReview(played, unit.repeat(), players)));
        }
        return archive.games() < end ? absl::OkStatus() : absl::CancelledError();
      });
  if (archive.games() == end) return absl::OkStatus();
  return status.ok() ? absl::AbortedError(fmt::format("job {} has lost games; try again", job.id()))
                     : status;
}

}  // namespace

int LossOf(const v1::JudgedMove& move) {
  const auto counted = [](int score) { return std::clamp(score, -kDecisiveScore, kDecisiveScore); };
  return std::max(counted(move.best_score()) - counted(move.move_score()), 0);
}

void NameSources(const v1::Job& job, v1::Review& review) {
  review.set_job(job.id());
  uint64_t room = review.max_games() > 0 ? review.max_games() : UINT64_MAX;
  for (const v1::Job& holder : JobsWithUnits(job)) {
    if (holder.games() == 0 || room == 0) continue;
    v1::ReviewedJob& source = *review.add_sources();
    source.set_id(holder.id());
    source.set_key(holder.key());
    source.set_games(std::min(holder.games(), room));
    room -= source.games();
    for (const v1::Engine& engine : holder.spec().engines()) {
      if (std::ranges::count(review.players(), engine.name()) == 0)
        review.add_players(engine.name());
    }
  }
}

absl::Status WriteGamesToReview(const v1::JobSpec& spec, JobReader& jobs, const ChunkSink& sink) {
  GameArchiveWriter archive(sink);
  for (const v1::ReviewedJob& source : spec.review().sources())
    RETURN_IF_ERROR(WriteSource(spec, source, jobs, archive));
  return archive.Finish();
}

std::optional<uint64_t> ReviewUnitAbout(const v1::JobSpec& spec, const v1::Job& other,
                                        uint64_t game) {
  uint64_t before = 0;
  for (const v1::ReviewedJob& source : spec.review().sources()) {
    if (source.key() == other.key() && game <= source.games()) return before + game - 1;
    before += source.games();
  }
  return std::nullopt;
}

absl::StatusOr<std::unique_ptr<Job>> MakeReview(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> /*book*/) {
  const v1::Review& review = setup->spec.review();
  if (setup->engines.size() != 1) return BadInput("name one judge");
  if (GamesToReview(review) == 0 || review.players().empty())
    return BadInput("job {} has no games to review", review.job());
  if (GamesToReview(review) > kMaxReviewedGames)
    return BadInput("a review is limited to {} games; see --games", kMaxReviewedGames);
  if (review.worst() < 1 || review.worst() > kMaxWorstMoves)
    return BadInput("a review keeps from 1 to {} moves", kMaxWorstMoves);
  const EngineSetup& judge = setup->engines.front();
  if (!judge.is_program() && !judge.type->searches)
    return BadInput("{} gives no scores, so it cannot judge", judge.spec.name());
  RETURN_IF_ERROR(CheckHasLimits(*setup));
  return std::make_unique<ReviewJob>(std::move(setup));
}

}  // namespace leitai
