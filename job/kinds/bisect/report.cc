#include "job/kinds/bisect/report.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/text.h"
#include "job/kinds/build/range_report.h"
#include "job/options/flag.h"
#include "job/report/figures.h"

namespace leitai {
namespace {

bool IsBySpeed(const v1::Job& job) { return job.spec().bisect().by() == v1::MEASURE_SPEED; }

// The model is not exact enough for more nines.
std::string ChanceText(double chance) { return chance > 0.999 ? "> 99.9%" : Percent(chance); }

Wording BisectAnswer(const v1::Job& job) {
  const v1::BisectReport& bisect = job.bisect();
  const std::vector<std::pair<std::string, Wording>> values = {
      {"commit", CommitText(job.spec(), bisect.commit())},
      {"commits", Amount(bisect.suspects_size(), "commit")},
      {"direction", IsBySpeed(job) ? Say("slower") : Say("weaker")},
      {"size", IsBySpeed(job) ? ExactPercent(job.spec().range().speed().max_slowdown())
                              : fmt::format("{:g} Elo", job.spec().bisect().min_elo())}};
  switch (bisect.finding()) {
    case v1::BISECT_FINDING_COMMIT:
      return Say("{commit} made the engine {direction}", values);
    case v1::BISECT_FINDING_SUSPECTS:
      return Say(
          "one of {commits} made the engine {direction}, and none between them can be played",
          values);
    case v1::BISECT_FINDING_SLIDE:
      return Say(
          "the engine grew {direction} in a slow slide over about {commits}, and no one commit is "
          "to blame",
          values);
    case v1::BISECT_FINDING_NO_LOSS:
      return bisect.has_ends()
                 ? Say("there is no loss to find: the last commit is not {size} {direction} than "
                       "the first",
                       values)
                 : Say("there is no loss to find: the ends of the range are the same program");
    default:
      return bisect.belief().empty()
                 ? Say("the ends of the range are not yet shown to differ")
                 : Say("the engine grew {direction}, and the suspects are {commits}", values);
  }
}

Wording PooledWording(const v1::Job& job, const v1::Comparison& comparison) {
  return Say("{a} against {b}: {size} in {count}",
             {{"a", ShortCommit(comparison.commit())},
              {"b", ShortCommit(comparison.base())},
              {"size", SizeWording(IsBySpeed(job), comparison.size(), comparison.size_error())},
              {"count", IsBySpeed(job) ? Amount(comparison.count(), "sample")
                                       : Amount(comparison.count(), "game")}});
}

Section SuspectsSection(const v1::Job& job) {
  constexpr int kMaxListed = 40;
  const v1::BisectReport& bisect = job.bisect();
  Chart chart{.title = Say("Where the loss is believed to lie"),
              .series = {{Say("Chance")}},
              .x = {.title = Say("Commits after the first"), .format = "count"},
              .y = {.title = List({Say("Chance"), "%"}), .reach = {0}},
              .is_joined = true};
  for (int place = 1; place < bisect.belief_size(); ++place) {
    const std::string& hash = job.spec().range().commits(place).hash();
    chart.series[0].points.push_back(
        {.x = static_cast<double>(place),
         .y = 100 * bisect.belief(place),
         .label = bisect.belief(place) > 0.25 ? ShortCommit(hash) : "",
         .tip = CommitText(job.spec(), hash) + ": " + ChanceText(bisect.belief(place))});
  }
  Section section{Say("Suspects"), {}, {chart}};
  if (bisect.finding() == v1::BISECT_FINDING_COMMIT) return section;
  Table table{{{Say("Commit")}, Numbers(Say("Chance")), {Say("Subject")}}};
  for (const v1::Suspect& suspect : bisect.suspects()) {
    if (table.rows.size() == kMaxListed) break;
    table.rows.push_back(
        {ShortCommit(suspect.commit()),
         bisect.finding() == v1::BISECT_FINDING_SLIDE ? "" : ChanceText(suspect.probability()),
         Printable(suspect.subject(), 60)});
  }
  section.blocks.emplace_back(std::move(table));
  if (bisect.suspects_size() > kMaxListed)
    section.blocks.emplace_back(
        Say("{n} more that --json lists", {{"n", Thousands(bisect.suspects_size() - kMaxListed)}}));
  return section;
}

Section BatchesSection(const v1::Job& job) {
  const bool is_speed = IsBySpeed(job);
  Table table{{Numbers(Say("Job")),
               {Say("Commit")},
               {Say("Against")},
               Numbers(is_speed ? Say("Samples") : Say("Games")),
               Numbers(is_speed ? Say("Time ratio") : "Elo")}};
  for (const v1::Comparison& batch : job.bisect().batches()) {
    table.rows.push_back(
        {LinkedToJob(batch.job(), std::to_string(batch.job())), ShortCommit(batch.commit()),
         ShortCommit(batch.base()), Thousands(batch.count()),
         (is_speed ? RatioWithError : EloWithError)(batch.size(), batch.size_error())});
  }
  return {Say("Batches"), {table}};
}

}  // namespace

Extent BisectExtent(const v1::Job& job) {
  const v1::BisectReport& bisect = job.bisect();
  const uint64_t done = IsBySpeed(job) ? bisect.batches_size() : job.games();
  // Each halving of the suspects costs about as much as it did to show that the ends differ.
  constexpr uint64_t kUsualGamesForTheEnds = 500;
  const uint64_t suspects =
      bisect.belief().empty() ? job.spec().range().commits_size() : bisect.suspects_size();
  const uint64_t halving =
      IsBySpeed(job)
          ? 1
          : std::max(bisect.ends().count(), bisect.belief().empty() ? kUsualGamesForTheEnds : 1);
  return {.text = IsBySpeed(job) ? Amount(done, "comparison") : Amount(done, "game"),
          .done = done,
          .left = job.state() == v1::JOB_STATE_FINISHED ? 0 : halving * std::bit_width(suspects),
          .noun = IsBySpeed(job) ? "comparison" : "game",
          .status = bisect.belief().empty() ? "comparing the ends"
                                            : Count(bisect.suspects_size(), "suspect"),
          .is_open_ended = true};
}

void AddBisectJson(const v1::Job& job, Json& json) {
  json["by"] = MessageJson(job.spec().bisect())["by"];
  json.update(MessageJson(job.bisect()));
  json["suspect_details"] = std::exchange(json["suspects"], Json::array());
  for (const v1::Suspect& suspect : job.bisect().suspects())
    json["suspects"].push_back(suspect.commit());
}

void AddBisectResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::BisectReport& bisect = job.bisect();
  report.answer = BisectAnswer(job);
  if (bisect.has_confidence())
    report.facts.push_back({Say("Confidence"), ChanceText(bisect.confidence())});
  if (bisect.has_across())
    report.facts.push_back({Say("Its loss"), PooledWording(job, bisect.across())});
  if (bisect.has_ends()) report.facts.push_back({Say("Ends"), PooledWording(job, bisect.ends())});
  report.facts.push_back(RangeFact(job.spec()));
  report.facts.push_back({Say("Work"), List({job.games() == 0 ? "" : Amount(job.games(), "game"),
                                             Amount(bisect.builds(), "build")})});
  if (bisect.depth() > 0) report.facts.push_back(DepthFact(bisect.depth()));
  if (IsBySpeed(job)) report.facts.push_back(TimingSetupFact(setup));
  if (!bisect.belief().empty()) report.sections.push_back(SuspectsSection(job));
  if (!bisect.batches().empty()) report.sections.push_back(BatchesSection(job));
}

}  // namespace leitai
