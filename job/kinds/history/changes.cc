#include "job/kinds/history/changes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "job/kinds/build/commit_line.h"
#include "job/stats/differences.h"
#include "job/stats/elo.h"
#include "job/stats/student.h"

namespace leitai {
namespace {

// The chance of any false mark in a range. It leaves room below 5% for tails that are only nearly
// normal.
constexpr double kFalseAlarmRate = 0.04;

// What one job found of a later commit: its Elo, or minus the logarithm of its time ratio.
struct Gain {
  Estimate estimate;
  // The two-sided chance of so clear a result, if there is no change.
  double p_value = 1;
};

double ErrorOfEstimate(const Estimate& estimate) { return kZ95 * std::sqrt(estimate.variance); }

// `floor` is the largest change that counts as none.
double PValueOf(const Estimate& estimate, double floor) {
  return estimate.variance > 0
             ? 2 * NormalCdf((floor - std::abs(estimate.value)) / std::sqrt(estimate.variance))
             : 1;
}

std::optional<Gain> GainInStrength(const v1::Job* job) {
  if (!HasFinished(job) || !job->tournament().pairings(0).has_estimate()) return std::nullopt;
  const v1::Pairing& pairing = job->tournament().pairings(0);
  const v1::EloEstimate& found = pairing.estimate();
  double pairs = 0;
  double lead = 0;
  double squares = 0;
  for (int i = 0; i < pairing.pentanomial_size(); ++i) {
    const auto count = static_cast<double>(pairing.pentanomial(i));
    pairs += count;
    lead += count * (i - 2) / 4;
    squares += count * (i - 2) * (i - 2) / 16;
  }
  // With the spread taken about an even score, the test holds its level with few pairs too.
  const double p_value = PValueOf({lead, squares}, 0);
  if (!found.all_pairs_alike()) {
    const Estimate estimate{found.elo(), std::max(std::pow(found.elo_error() / kZ95, 2), 1e-6)};
    return Gain{estimate, std::max(p_value, PValueOf(estimate, 0))};
  }
  // One drawn pair more gives a finite figure, and the bounds give its error.
  const double elo = EloOfScore(0.5 + lead / (pairs + 1));
  const double error = std::max(found.has_elo_min() ? std::abs(elo - found.elo_min()) : 0,
                                found.has_elo_max() ? std::abs(found.elo_max() - elo) : 0);
  return Gain{{elo, std::max(std::pow(error / kZ95, 2), 1e-6)}, p_value};
}

std::optional<Gain> GainInSpeed(const v1::Job* job, double floor) {
  const v1::EngineSpeed* timing = HasFinished(job) ? TimingOf(*job) : nullptr;
  if (timing == nullptr) return std::nullopt;
  const Estimate time = LogRatioOf(*timing);
  const auto degrees = static_cast<double>(timing->samples() - 1);
  const double standard_error = ErrorOfEstimate(time) / StudentT95(degrees);
  return Gain{{-time.value, time.variance},
              2 * StudentTail((std::abs(time.value) - floor) / standard_error, degrees)};
}

// Strength or speed along the range.
class Track {
 public:
  Track(const v1::JobSpec& spec, const Survey& survey, bool is_speed)
      : spec_(spec),
        survey_(survey),
        is_speed_(is_speed),
        floor_(is_speed ? std::log1p(spec.range().speed().max_slowdown()) : 0) {
    for (const Survey::Entry& entry : survey.entries) {
      if (entry.failure == nullptr) programs_.try_emplace(entry.program, programs_.size());
    }
    std::vector<Difference> differences;
    std::set<const v1::Job*> counted;
    for (const Survey::Link& link : survey.links) {
      const v1::Job* job = is_speed ? link.timing : link.games;
      const std::optional<Gain> gain = is_speed ? GainInSpeed(job, floor_) : GainInStrength(job);
      if (!gain) continue;
      if (link.is_parent) steps_.emplace_back(&link, *gain);
      if (counted.insert(job).second)
        differences.push_back({ProgramAt(link.base), ProgramAt(link.commit), gain->estimate});
    }
    levels_ = FitDifferences(static_cast<int>(programs_.size()), differences);
  }

  void Report(v1::HistoryReport& report) const {
    int last = -1;
    for (int commit = 0; commit < std::ssize(survey_.entries); ++commit) {
      if (survey_.entries[commit].failure != nullptr || !LevelAt(commit)) continue;
      last = commit;
      const auto [size, error] = Shown(*LevelAt(commit));
      v1::CommitStanding& row = *report.mutable_commits(commit);
      is_speed_ ? row.set_time_ratio(size) : row.set_elo(size);
      is_speed_ ? row.set_time_ratio_error(error) : row.set_elo_error(error);
    }
    bool has_mark = false;
    bool has_regression = false;
    for (const auto& [link, gain] : steps_) {
      const auto [size, error] = Shown(gain.estimate);
      v1::CommitStanding& row = *report.mutable_commits(link->commit);
      is_speed_ ? row.set_parent_time_ratio(size) : row.set_parent_elo(size);
      is_speed_ ? row.set_parent_time_ratio_error(error) : row.set_parent_elo_error(error);
      if (!IsMarked(gain.p_value)) continue;
      has_mark = true;
      const bool is_regression =
          gain.estimate.value < 0 && !IsMadeUpFor(*link, gain) && !IsJudgedByGames(row);
      has_regression = has_regression || is_regression;
      *report.add_changes() = ChangeAt(link->commit, gain.estimate, is_regression);
    }
    if (has_regression || last < 0 || !IsMarked(PValueOf(*LevelAt(last), floor_))) return;
    const bool is_judged = std::ranges::any_of(
        report.commits(), [&](const v1::CommitStanding& row) { return IsJudgedByGames(row); });
    const bool is_regression = LevelAt(last)->value < 0 && !is_judged;
    if (is_regression || !has_mark)
      *report.add_drifts() = ChangeAt(last, *LevelAt(last), is_regression);
  }

 private:
  int ProgramAt(int commit) const { return programs_.at(survey_.entries[commit].program); }
  const std::optional<Estimate>& LevelAt(int commit) const { return levels_[ProgramAt(commit)]; }

  // Bonferroni's bound over every commit of the range and the range as a whole, in each measure.
  bool IsMarked(double p_value) const {
    const int measures = spec_.history().by() == v1::MEASURE_BOTH ? 2 : 1;
    const auto to_come = spec_.range().commits_size() - survey_.Done();
    return p_value * measures * static_cast<double>(std::ssize(steps_) + to_come + 1) <
           kFalseAlarmRate;
  }

  // Whether, at some later marked gain, the marked changes from the loss on are together not
  // clearly a loss. So one gain does not make up for two losses of its size.
  bool IsMadeUpFor(const Survey::Link& loss, const Gain& lost) const {
    Estimate net = lost.estimate;
    for (const auto& [link, gain] : steps_) {
      if (link->commit <= loss.commit || !IsMarked(gain.p_value)) continue;
      net = {net.value + gain.estimate.value, net.variance + gain.estimate.variance};
      if (gain.estimate.value > 0 && net.value + floor_ + ErrorOfEstimate(net) >= 0) return true;
    }
    return false;
  }

  // Another search may take longer to a depth and be the better for it, which timed games show.
  bool IsJudgedByGames(const v1::CommitStanding& row) const {
    const v1::Limits& limits = spec_.engines(0).limits();
    return is_speed_ && row.nodes_changed() && row.has_games_job() &&
           (limits.has_time_control() || limits.has_move_time());
  }

  // In Elo or as a ratio of times, with its error.
  std::pair<double, double> Shown(const Estimate& gain) const {
    if (!is_speed_) return {gain.value, ErrorOfEstimate(gain)};
    return {std::exp(-gain.value), std::exp(-gain.value) * std::sinh(ErrorOfEstimate(gain))};
  }

  v1::Change ChangeAt(int commit, const Estimate& gain, bool is_regression) const {
    v1::Change change;
    change.set_commit(spec_.range().commits(commit).hash());
    change.set_what(is_speed_ ? "speed" : "strength");
    change.set_size(Shown(gain).first);
    change.set_size_error(Shown(gain).second);
    change.set_is_regression(is_regression);
    return change;
  }

  const v1::JobSpec& spec_;
  const Survey& survey_;
  const bool is_speed_;
  const double floor_;
  // A number for each program, from the first.
  std::map<std::string, int> programs_;
  // Each commit against its parent.
  std::vector<std::pair<const Survey::Link*, Gain>> steps_;
  std::vector<std::optional<Estimate>> levels_;
};

void AddCommitRows(const v1::JobSpec& spec, const Survey& survey, v1::HistoryReport& report) {
  const Survey::Entry* parent = nullptr;
  for (const v1::Commit& commit : spec.range().commits()) {
    const size_t place = report.commits_size();
    v1::CommitStanding& row = *report.add_commits();
    row.set_commit(commit.hash());
    row.set_subject(commit.subject());
    row.set_tag(commit.tag());
    if (place >= survey.entries.size()) continue;
    const Survey::Entry& entry = survey.entries[place];
    row.set_build_job(entry.build->id());
    if (entry.failure != nullptr) {
      row.set_error(entry.failure->error());
      continue;
    }
    row.set_same_program(parent != nullptr && parent->program == entry.program);
    if (row.same_program()) row.set_nodes_changed(false);
    parent = &entry;
  }
  for (const Survey::Link& link : survey.links) {
    if (!link.is_parent) continue;
    v1::CommitStanding& row = *report.mutable_commits(link.commit);
    if (link.games != nullptr) row.set_games_job(link.games->id());
    if (link.timing == nullptr) continue;
    row.set_speed_job(link.timing->id());
    const v1::EngineSpeed* timing = HasFinished(link.timing) ? TimingOf(*link.timing) : nullptr;
    if (timing != nullptr && timing->has_nodes_changed())
      row.set_nodes_changed(timing->nodes_changed());
  }
}

}  // namespace

int Survey::Done() const {
  const auto open = std::ranges::find_if(links, &Link::is_open);
  return open == links.end() ? static_cast<int>(entries.size()) : open->commit;
}

v1::HistoryReport FindChanges(const v1::JobSpec& spec, const Survey& survey) {
  v1::HistoryReport report;
  report.set_depth(survey.depth);
  AddCommitRows(spec, survey, report);
  if (spec.history().by() != v1::MEASURE_SPEED) Track(spec, survey, false).Report(report);
  if (survey.depth > 0) Track(spec, survey, true).Report(report);
  std::map<std::string, size_t> places;
  for (const v1::Commit& commit : spec.range().commits())
    places.emplace(commit.hash(), places.size());
  auto& changes = *report.mutable_changes();
  std::stable_sort(changes.pointer_begin(), changes.pointer_end(),
                   [&](const v1::Change* a, const v1::Change* b) {
                     return places[a->commit()] < places[b->commit()];
                   });
  return report;
}

bool HasUnmeasuredCommit(const v1::HistoryReport& report) {
  return std::ranges::any_of(report.commits(), [](const v1::CommitStanding& row) {
    return row.has_speed_job() && !row.has_parent_time_ratio() && !row.has_games_job();
  });
}

v1::Verdict VerdictOfHistory(const v1::HistoryReport& report) {
  if (std::ranges::any_of(report.changes(), &v1::Change::is_regression) ||
      std::ranges::any_of(report.drifts(), &v1::Change::is_regression))
    return v1::VERDICT_FAILED;
  if (HasUnmeasuredCommit(report)) return v1::VERDICT_INCONCLUSIVE;
  const bool has_compared =
      std::ranges::count(report.commits(), "", &v1::CommitStanding::error) > 1;
  return has_compared && report.commits().rbegin()->error().empty() ? v1::VERDICT_PASSED
                                                                    : v1::VERDICT_INCONCLUSIVE;
}

}  // namespace leitai
