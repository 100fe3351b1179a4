// Jobs played by chance and not by engines, to test their statistics.
#pragma once

#include <cmath>
#include <map>
#include <queue>

#include "coordinator/scheduler/scheduler.h"
#include "job/kinds/registry.h"
#include "job/spec/job.h"
#include "job/stats/elo.h"

namespace leitai::test {

using Chances = std::array<double, 5>;

inline int DrawPair(const Chances& chances, Random& random) {
  int score = 0;
  for (double rest = random.Fraction(); score < 4 && (rest -= chances[score]) >= 0;) ++score;
  return score;
}

// The chances of a pair's scores at which an engine is exactly this much stronger in normalized
// Elo.
inline Chances ChancesAt(double normalized_elo) {
  // Shifting weight across the middle moves the mean by 3/2 of the shift, and keeps the second
  // moment about 1/2 at 0.075.
  const double t = std::numbers::sqrt2 * normalized_elo / kNormalizedEloScale;
  const double shift = t * std::sqrt(0.075 / (1 + t * t)) / 1.5;
  return {0.1 - shift, 0.2 - shift, 0.4, 0.2 + shift, 0.1 + shift};
}

// A pair without moves, in which `engine` scored this many half points.
inline v1::UnitResult PairResult(const v1::PairTask& task, int half_points) {
  constexpr std::array kForFirst = {v1::GAME_RESULT_SECOND_WINS, v1::GAME_RESULT_DRAW,
                                    v1::GAME_RESULT_FIRST_WINS};
  v1::UnitResult result;
  for (int game = 0; game < 2; ++game) {
    v1::GameRecord& record = *result.add_games();
    record.set_first(game == 0 ? task.engine() : task.opponent());
    record.set_second(game == 0 ? task.opponent() : task.engine());
    record.set_result(kForFirst[game == 0 ? half_points / 2 : 2 - (half_points + 1) / 2]);
  }
  return result;
}

inline std::unique_ptr<Job> NewJob(const v1::JobSpec& complete_spec) {
  return MakeJob(std::make_shared<const JobSetup>(ReadSpec(complete_spec).value())).value();
}

// A test with 4,096 pairs or more in flight, under the real scheduler. Double wins end 10% sooner
// and double losses 10% later, one pair in 200 straggles, and workers are lost and deliver late.
class SimulatedTest {
 public:
  enum class Counting : uint8_t { kPrefix, kAsTheyArrive };

  SimulatedTest(const v1::JobSpec& complete_spec, const Chances& chances, uint64_t seed)
      : job_(NewJob(complete_spec)), chances_(chances), random_(seed) {
    scheduler_.AddJob(kKey, {.units = job_->planned_units()});
    for (WorkerId id = 0; id < kWorkers; ++id) Join(id);
  }

  v1::Verdict Run(Counting counting) {
    for (int event = 0; !job_->Finished(counted_); ++event) {
      if (event % 32 == 0 || playing_.empty()) StartGranted();
      const Playing pair = playing_.top();
      playing_.pop();
      now_ = pair.end;
      if (random_.Below(2000) == 0) {
        scheduler_.RemoveWorker(pair.grant.worker);
        Join(pair.grant.worker);
      }
      if (!scheduler_.Complete(pair.grant.worker, pair.grant.lease, 60s)) continue;
      arrived_[counting == Counting::kPrefix ? pair.grant.lease.unit : counted_] = pair.half_points;
      for (; arrived_.contains(counted_) && !job_->Finished(counted_); ++counted_) {
        job_->Count(counted_, results_[arrived_.extract(counted_).mapped()], false).IgnoreError();
      }
      if (counting == Counting::kPrefix) scheduler_.Advance(kKey, counted_);
    }
    v1::Job described;
    described.set_units(counted_);
    job_->DescribeProgress(described);
    return described.verdict();
  }

 private:
  static constexpr JobKey kKey = 1;
  static constexpr WorkerId kWorkers = 256;

  struct Playing {
    double end;
    Grant grant;
    int half_points;

    bool operator<(const Playing& other) const { return end > other.end; }
  };

  void Join(WorkerId id) {
    // The scheduler adds a lease in reserve for each slot, and here those are in play too.
    scheduler_.AddWorker(id, 16);
    scheduler_.Accept(id, kKey);
  }

  void StartGranted() {
    for (const Grant& grant : scheduler_.Decide().granted) {
      const int half_points = DrawPair(chances_, random_);
      const double length = (0.5 + random_.Fraction()) * (half_points == 4   ? 0.9
                                                          : half_points == 0 ? 1.1
                                                                             : 1);
      playing_.push({now_ + length * (random_.Below(200) == 0 ? 2 : 1), grant, half_points});
    }
  }

  std::unique_ptr<Job> job_;
  Chances chances_;
  Random random_;
  Scheduler scheduler_;
  std::priority_queue<Playing> playing_;
  std::map<uint64_t, int> arrived_;
  uint64_t counted_ = 0;
  double now_ = 0;
  const v1::PairTask task_ = job_->Plan(0).pair();
  const std::array<v1::UnitResult, 5> results_ = {PairResult(task_, 0), PairResult(task_, 1),
                                                  PairResult(task_, 2), PairResult(task_, 3),
                                                  PairResult(task_, 4)};
};

struct Coverage {
  double pairings = 0;
  double ratings = 0;
};

// How often the intervals of a round robin hold the truth. `elos` must have mean 0. An opening
// favours one colour in both games of its pair.
inline Coverage SimulateCoverage(const v1::JobSpec& complete_spec, const std::vector<double>& elos,
                                 int tournaments) {
  Random random(1);
  Coverage covered;
  std::vector<std::array<v1::UnitResult, 5>> results;
  std::vector<double> differences;
  for (size_t unit = 0; unit < elos.size() * (elos.size() - 1) / 2; ++unit) {
    const v1::PairTask task = NewJob(complete_spec)->Plan(unit).pair();
    differences.push_back(elos[task.engine()] - elos[task.opponent()]);
    results.emplace_back();
    for (int half_points = 0; half_points < 5; ++half_points)
      results.back()[half_points] = PairResult(task, half_points);
  }
  for (int tournament = 0; tournament < tournaments; ++tournament) {
    const std::unique_ptr<Job> job = NewJob(complete_spec);
    double bias = 0;
    for (uint64_t unit = 0; unit < job->planned_units(); ++unit) {
      if (unit % results.size() == 0) bias = 0.3 * (random.Fraction() - 0.5);
      int half_points = 0;
      for (const double edge : {bias, -bias}) {
        // A fifth of games are drawn.
        const double luck =
            random.Fraction() - ExpectedScore(differences[unit % results.size()]) - edge;
        half_points += luck < -0.1 ? 2 : luck < 0.1 ? 1 : 0;
      }
      job->Count(unit, results[unit % results.size()][half_points], false).IgnoreError();
    }
    v1::Job described;
    job->DescribeResults(described);
    for (size_t i = 0; i < differences.size(); ++i) {
      const v1::EloEstimate& estimate =
          described.tournament().pairings(static_cast<int>(i)).estimate();
      covered.pairings += std::abs(estimate.elo() - differences[i]) <= estimate.elo_error() ? 1 : 0;
    }
    for (const v1::Standing& standing : described.tournament().standings()) {
      covered.ratings +=
          std::abs(standing.elo() - elos[standing.name()[0] - 'a']) <= standing.elo_error() ? 1 : 0;
    }
  }
  return {covered.pairings / tournaments / differences.size(),
          covered.ratings / tournaments / elos.size()};
}

}  // namespace leitai::test
