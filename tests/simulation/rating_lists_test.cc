// Ratings over many simulated jobs.
#include "job/ratings/rating_lists.h"

#include <iostream>

#include "tests/coordinator/fixtures.h"
#include "tests/simulation/simulated_range.h"

namespace leitai::test {
namespace {

v1::JobSpec MeetingSpec(const std::string& kind, int engine, int opponent, uint64_t seed) {
  static const v1::JobSpec kComplete = TestJob(MatchSpec()).setup->spec;
  v1::JobSpec spec = kComplete;
  EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(kind, &spec));
  spec.set_seed(seed);
  for (const auto& [side, number] : {std::pair(0, engine), std::pair(1, opponent)}) {
    spec.mutable_engines(side)->set_name(fmt::format("v{}", number));
    spec.mutable_engines(side)->set_version(fmt::format("{:016}", number));
  }
  return spec;
}

// Plays a job whose pair's half points follow from the pair's opening. Gives its verdict.
v1::Verdict AddMeeting(const v1::JobSpec& spec,
                       const std::function<uint64_t(uint64_t unit)>& opening_of,
                       const std::function<int(uint64_t opening)>& outcome_of, RatingPool& pool) {
  const std::unique_ptr<Job> job = NewJob(spec);
  const v1::PairTask task = job->Plan(0).pair();
  v1::Job described;
  for (; !job->Finished(described.units()); described.set_units(described.units() + 1)) {
    const uint64_t opening = opening_of(described.units());
    v1::UnitResult result = PairResult(task, outcome_of(opening));
    result.mutable_games(0)->set_fen(std::to_string(opening));
    Must(job->Count(described.units(), result, false));
  }
  pool.Add({1, spec}, *job->RatedPairings());
  job->DescribeProgress(described);
  return described.verdict();
}

v1::Standing RatingOf(const RatingPool& pool, const std::string& name) {
  const v1::GetRatingsResponse ratings = Must(pool.Rate("v0"));
  return std::ranges::find(ratings.lists(0).players(), name,
                           [](const v1::RatedPlayer& player) { return player.standing().name(); })
      ->standing();
}

// An author keeps the patches that pass, and those passed by luck more often than they failed by
// it.
TEST(RatingLists, AChainOfPassedTestsDoesNotSeemSurerThanItIs) {
  constexpr int kRuns = 200;
  Random random(1);
  int held = 0;
  for (int run = 0; run < kRuns; ++run) {
    RatingPool pool;
    int head = 0;
    double truth = 0;
    for (int patch = 1, kept = 0; kept < 8; ++patch) {
      const double elo = 50 * random.Fraction() - 10;
      const v1::JobSpec spec = MeetingSpec(
          "sprt { elo1: 40 alpha: 0.05 beta: 0.05 max_pairs: 9999 }", patch, head, random.Next());
      if (AddMeeting(
              spec, [&](uint64_t) { return random.Next(); },
              [&](uint64_t) { return DrawPairAt(elo, random); }, pool) != v1::VERDICT_PASSED)
        continue;
      head = patch;
      truth += elo;
      ++kept;
    }
    const v1::Standing last = RatingOf(pool, fmt::format("v{}", head));
    held += std::abs(last.elo() - truth) <= last.elo_error() ? 1 : 0;
  }
  std::cout << held << " of " << kRuns << " held\n";
  EXPECT_GE(held, 0.93 * kRuns);
}

// Engines without chance play an opening the same way in every job.
TEST(RatingLists, PlayingTheSameOpeningsAgainDoesNotNarrowAnInterval) {
  for (const int pairs : {4, 30, 300}) {
    const v1::JobSpec spec = MeetingSpec(fmt::format("tournament {{ pairs: {} }}", pairs), 1, 0, 1);
    const auto outcome_of = [](uint64_t opening) {
      Random random(opening);
      return DrawPairAt(0, random);
    };
    RatingPool again;
    RatingPool fresh;
    AddMeeting(spec, std::identity(), outcome_of, again);
    const double once = RatingOf(again, "v1").elo_error();
    for (uint64_t job = 0; job < 9; ++job) {
      AddMeeting(spec, std::identity(), outcome_of, again);
      AddMeeting(
          MeetingSpec(fmt::format("tournament {{ pairs: {} }}", pairs), 1, 0, job),
          [&](uint64_t unit) { return job * pairs + unit; }, outcome_of, fresh);
    }
    EXPECT_GT(RatingOf(again, "v1").elo_error(), 0.95 * once) << pairs;
    EXPECT_LT(RatingOf(fresh, "v1").elo_error(), 0.5 * once) << pairs;
  }
}

}  // namespace
}  // namespace leitai::test
