#include "job/kinds/bisect/plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "job/games/game_plan.h"
#include "job/kinds/bisect/batches.h"
#include "job/kinds/bisect/search.h"
#include "job/kinds/build/commit_line.h"
#include "job/kinds/build/range_report.h"
#include "job/spec/remark.h"
#include "job/spec/workflow.h"
#include "job/stats/elo.h"

namespace leitai {
namespace {

// If so many commits at each end cannot be played, it is the set-up that is wrong.
constexpr int kMaxFailuresAtAnEnd = 4;

constexpr uint64_t kMinBatchPairs = 16;
constexpr size_t kMaxSpeedBatches = 60;

// Goes over what a bisection has done, and asks for its next job.
class Bisection {
 public:
  Bisection(const v1::JobSpec& spec, const EndedJobs& ended)
      : spec_(spec), ended_(ended), line_(spec, ended) {
    for (int commit = 0; commit < line_.size(); ++commit) {
      if (line_.BuildOf(commit) != nullptr) line_.Build(commit);
    }
    const bool may_go_on = ReadBatches();
    std::optional<int> from = FindEnd(0, 1, kMaxFailuresAtAnEnd);
    std::optional<int> to =
        from ? FindEnd(line_.size() - 1, -1, *from < 0 ? kMaxFailuresAtAnEnd : line_.size())
             : std::nullopt;
    if (to >= 0 && from < 0) from = FindEnd(0, 1, line_.size());
    if (!from || !to) return;
    if (*from >= *to) {
      // Nothing is left to compare, so the workflow stops with the first failure.
      for (int commit = 0; commit < line_.size(); ++commit) {
        if (const v1::Job* failure = line_.FailureOf(commit)) line_.Excuse(*failure, false);
      }
      return;
    }
    evidence_ = EvidenceBetween(*from, *to);
    move_ = NextBisectMove(evidence_);
    if (move_->finding != v1::BISECT_FINDING_UNSPECIFIED) {
      if (is_speed() && !batches_.empty()) line_.Depths(*from);
    } else if (may_go_on) {
      AskForBatch();
    }
  }

  Workflow::Decision Decide() {
    const bool is_unsure = is_capped_ || (move_ && move_->finding == v1::BISECT_FINDING_SUSPECTS);
    return {line_.TakeSteps(), is_unsure ? v1::VERDICT_INCONCLUSIVE : v1::VERDICT_UNSPECIFIED};
  }

  void Describe(v1::Job& job) const {
    v1::BisectReport& report = *job.mutable_bisect();
    for (int commit = 0; commit < line_.size(); ++commit) {
      if (line_.BuildOf(commit) != nullptr) report.set_builds(report.builds() + 1);
      const v1::Job* failure = line_.FailureOf(commit);
      if (failure == nullptr) continue;
      v1::CommitStanding& skipped = *report.add_skipped();
      skipped.set_commit(line_.at(commit).hash());
      skipped.set_subject(line_.at(commit).subject());
      skipped.set_error(failure->error());
      skipped.set_build_job(line_.BuildOf(commit)->id());
      AddRemark(SkippedCommitWarning(line_.at(commit), *failure), job);
    }
    if (move_) DescribeBisection(spec_, evidence_, *move_, batches_, job);
    if (is_capped_ && !is_speed() && pairs_played_ < spec_.bisect().max_pairs()) {
      AddRemark(
          Warning("book_ran_out",
                  "the book ran out after {n} openings; use a larger one, or --reuse-openings",
                  {{"n", std::to_string(pairs_played_)}}),
          job);
    }
  }

 private:
  bool is_speed() const { return spec_.bisect().by() == v1::MEASURE_SPEED; }
  std::string NextName() const { return fmt::format("batch {}", asked_ + 1); }

  // Returns false if one failed, and the workflow is to stop for it.
  bool ReadBatches() {
    std::map<std::string, int> places;
    for (int commit = 0; commit < line_.size(); ++commit) places[line_.at(commit).hash()] = commit;
    for (const v1::Job* job = nullptr; (job = ended_(NextName())) != nullptr; ++asked_) {
      const auto place_of = [&](int engine) {
        return places[job->spec().engines(engine).program().bundle().commit()];
      };
      const Batch batch{std::min(place_of(0), place_of(1)), std::max(place_of(0), place_of(1)),
                        job};
      if (is_speed()) {
        line_.Time(NextName(), batch.from, batch.to, 0);
      } else {
        line_.Play(NextName(), batch.from, batch.to, 0, 0);
      }
      pairs_played_ += job->spec().tournament().pairs();
      if (HasFinished(job)) {
        batches_.push_back(batch);
      } else if (!line_.BlameForfeits(*job, batch.from, batch.to)) {
        return false;
      }
    }
    return true;
  }

  // The nearest commit that can be played, or -1 if none of so many can. Nothing during a build.
  std::optional<int> FindEnd(int end, int step, int tries) {
    for (int i = 0; i < std::min(tries, line_.size()); ++i) {
      if (line_.Build(end + i * step) == nullptr) return std::nullopt;
      if (line_.FailureOf(end + i * step) == nullptr) return end + i * step;
    }
    return -1;
  }

  BisectEvidence EvidenceBetween(int from, int to) const {
    BisectEvidence evidence{from, to};
    evidence.suspected.assign(line_.size(), true);
    std::map<std::string, int> last_with;
    for (int commit = 0; commit < line_.size(); ++commit) {
      evidence.playable.push_back(line_.FailureOf(commit) == nullptr);
      evidence.built.push_back(line_.BuildOf(commit) != nullptr);
      if (commit < from || commit > to) continue;
      // Whatever lies between two commits that are one program has cancelled out.
      const auto [same, is_new] = last_with.try_emplace(line_.ProgramOf(commit), commit);
      if (!is_new)
        std::fill(evidence.suspected.begin() + std::exchange(same->second, commit) + 1,
                  evidence.suspected.begin() + commit + 1, false);
    }
    for (const Batch& batch : batches_) {
      if (const std::optional<Estimate> loss = LossIn(batch))
        evidence.losses.push_back({batch.from, batch.to, *loss});
    }
    evidence.smallest = is_speed()
                            ? std::log1p(std::max(spec_.range().speed().max_slowdown(), 0.005))
                            : 0.5 - ExpectedScore(-spec_.bisect().min_elo());
    evidence.largest = is_speed() ? std::log(100) : 0.5;
    return evidence;
  }

  void AskForBatch() {
    const uint64_t pairs = is_speed() ? 0 : PairsForBatch();
    is_capped_ = is_speed() ? asked_ >= kMaxSpeedBatches : pairs == 0;
    // One build at a time, since each may change the choice.
    if (is_capped_ || line_.Build(move_->from) == nullptr || line_.Build(move_->to) == nullptr)
      return;
    if (!is_speed()) {
      // Every batch has openings of its own: commits that play alike would repeat their games.
      line_.Play(NextName(), move_->from, move_->to, pairs, pairs_played_);
    } else if (const auto depths = line_.Depths(evidence_.from); depths && !depths->empty()) {
      line_.Time(NextName(), move_->from, move_->to,
                 std::clamp(move_->size / 6, spec_.range().speed().precision(), 1.0));
    }
  }

  // Enough to shift the belief, and so few that the next can still be put where it tells most.
  // They grow with a long search, which keeps their number down.
  uint64_t PairsForBatch() const {
    uint64_t cap = spec_.bisect().max_pairs();
    if (spec_.openings().has_book() && !spec_.bisect().reuse_openings())
      cap = std::min(cap, spec_.openings().book().size());
    const double wanted = move_->size > 0
                              ? 1.2 * PairVariance(batches_) / (move_->size * move_->size)
                              : 2.0 * kMinBatchPairs + static_cast<double>(pairs_played_) / 5;
    return std::min(cap - std::min(cap, pairs_played_),
                    std::max({kMinBatchPairs, pairs_played_ / 25, static_cast<uint64_t>(wanted)}));
  }

  const v1::JobSpec& spec_;
  const EndedJobs& ended_;
  CommitLine line_;
  // The batches that have ended, and those of them that finished.
  size_t asked_ = 0;
  std::vector<Batch> batches_;
  uint64_t pairs_played_ = 0;
  BisectEvidence evidence_;
  // Nothing until the ends are built.
  std::optional<BisectMove> move_;
  bool is_capped_ = false;
};

class BisectWorkflow final : public Workflow {
 public:
  explicit BisectWorkflow(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  Decision Decide(const EndedJobs& ended) const override {
    return Bisection(setup_->spec, ended).Decide();
  }

  void Describe(const EndedJobs& ended, bool /*in_full*/, v1::Job& job) const override {
    Bisection(setup_->spec, ended).Describe(job);
  }

  void PassOnRemarks(std::span<const v1::Job* const> jobs, v1::Job& workflow) const override {
    PassOnRangeWarnings(jobs, workflow);
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    v1::JobSpec spec = setup_->spec;
    v1::Bisect& longer = *spec.mutable_bisect();
    if (longer.by() == v1::MEASURE_SPEED)
      return BadInput("a bisection by speed has no games to add");
    longer.set_max_pairs(
        std::min(kMaxPairs, longer.max_pairs() + (std::min(request.games(), kMaxPairs) + 1) / 2));
    longer.set_reuse_openings(longer.reuse_openings() || request.reuse_openings());
    return spec;
  }

 private:
  std::shared_ptr<const JobSetup> setup_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeBisect(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> /*book*/) {
  const v1::Bisect& bisect = setup->spec.bisect();
  const bool plays_games = bisect.by() == v1::MEASURE_STRENGTH;
  if (!plays_games && bisect.by() != v1::MEASURE_SPEED)
    return BadInput("a bisection is by strength or by speed");
  RETURN_IF_ERROR(CheckCommitLine(*setup, plays_games));
  if (setup->spec.range().commits_size() < 2 || !setup->spec.range().follow().empty())
    return BadInput("a bisection needs a range with two ends");
  if (!(bisect.min_elo() >= 1 && bisect.min_elo() <= 400) || bisect.max_pairs() < 1 ||
      bisect.max_pairs() > kMaxPairs)
    return BadInput("a bisection looks for a loss of 1 to 400 Elo, in 1 to {} pairs", kMaxPairs);
  if (plays_games && setup->spec.openings().has_none())
    return BadInput(
        "a bisection needs fresh openings for each batch, so it does not take --openings none");
  return std::make_unique<BisectWorkflow>(std::move(setup));
}

}  // namespace leitai
