#include "job/kinds/history/plan.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <google/protobuf/text_format.h>

#include "base/system/sha256.h"
#include "base/text.h"
#include "job/games/game_plan.h"
#include "job/kinds/build/commit_line.h"
#include "job/kinds/build/range_report.h"
#include "job/kinds/history/changes.h"
#include "job/spec/remark.h"
#include "job/spec/version.h"
#include "job/spec/workflow.h"

namespace leitai {
namespace {

// Every worker prepares every job that runs, so only a few run at once.
constexpr int kMaxOpenSteps = 4;

// If so many commits at the start cannot be played, and nor can the last, it is the set-up that is
// wrong.
constexpr int kMaxFailuresAtStart = 8;

// A hash of all but the commits that decides the results of a history's games, or of its timings.
std::string ConditionsKey(v1::JobSpec spec, bool of_games) {
  v1::Engine& engine = *spec.mutable_engines(0);
  engine.mutable_program()->mutable_bundle()->clear_sha256();
  v1::JobSpec kept;
  kept.set_game(spec.game());
  *kept.mutable_rules() = spec.rules();
  kept.set_rules_version(spec.rules_version());
  kept.set_seed(spec.seed());
  kept.add_engines()->set_version(VersionId(engine));
  kept.mutable_engines(0)->mutable_program()->set_protocol(engine.program().protocol());
  *kept.mutable_engines(0)->mutable_program()->mutable_dialect() = engine.program().dialect();
  if (of_games) {
    if (spec.openings().has_book()) {
      spec.mutable_openings()->mutable_book()->clear_path();
      spec.mutable_openings()->mutable_book()->clear_name();
    }
    kept.set_openings_version(spec.openings_version());
    *kept.mutable_openings() = spec.openings();
    *kept.mutable_adjudication() = spec.adjudication();
    *kept.mutable_timing() = spec.timing();
    *kept.mutable_engines(0)->mutable_limits() = engine.limits();
    kept.mutable_history()->set_book_sha256(spec.history().book_sha256());
  } else {
    *kept.mutable_speed() = spec.range().speed();
    kept.mutable_speed()->clear_max_slowdown();
  }
  std::string text;
  std::ignore = google::protobuf::TextFormat::PrintToString(kept, &text);
  return Sha256(text).substr(0, 24) + " ";
}

// One pass along the range, as far as the ended jobs allow.
class Surveyor {
 public:
  Surveyor(const v1::JobSpec& spec, CommitLine& line) : spec_(spec), line_(line) {}

  Survey Run() {
    // A match may show that an earlier commit cannot be played, and the pass then begins again.
    while (!TryPass()) survey_ = {};
    return std::move(survey_);
  }

 private:
  bool TryPass() {
    std::vector<int> programs;
    for (int commit = 0; commit < line_.size() && line_.open_steps() < kMaxOpenSteps; ++commit) {
      const v1::Job* build = line_.Build(commit);
      if (build == nullptr) {
        if (commit + 1 < line_.size()) line_.Build(commit + 1);
        break;
      }
      Survey::Entry entry{
          .build = build, .failure = line_.FailureOf(commit), .program = line_.ProgramOf(commit)};
      if (entry.failure != nullptr && programs.empty() &&
          commit + 1 == std::min(kMaxFailuresAtStart, line_.size()) && !CanPlayLast(commit))
        break;
      if (entry.failure == nullptr && programs.empty() && !FindDepths(commit)) break;
      survey_.entries.push_back(entry);
      if (entry.failure != nullptr ||
          (!programs.empty() && survey_.entries[programs.back()].program == entry.program))
        continue;
      const size_t place = programs.size();
      programs.push_back(commit);
      if (place > 0 && !Compare(programs[place - 1], commit, true)) return false;
      // Errors add up along a chain, so every 4th program also meets the 4th before it, every 16th
      // the 16th, and so on.
      if (place == 0 || place % 4 != 0) continue;
      if (!Compare(programs[place - (size_t{1} << (std::countr_zero(place) / 2 * 2))], commit,
                   false))
        return false;
    }
    return true;
  }

  // If it cannot, the workflow stops with the failures up to `commit`.
  bool CanPlayLast(int commit) {
    const int last = line_.size() - 1;
    if (line_.Build(last) == nullptr) return false;
    if (line_.FailureOf(last) == nullptr) return true;
    for (int earlier = 0; earlier <= commit; ++earlier)
      line_.Excuse(*line_.FailureOf(earlier), false);
    line_.Excuse(*line_.FailureOf(last), false);
    return false;
  }

  // Returns whether the pass can go on.
  bool FindDepths(int commit) {
    if (spec_.history().by() == v1::MEASURE_STRENGTH) return true;
    const std::optional<std::vector<uint32_t>> depths = line_.Depths(commit);
    if (!depths) return false;
    if (!depths->empty()) {
      survey_.depth = depths->back();
      return true;
    }
    if (spec_.history().by() == v1::MEASURE_SPEED) return false;
    line_.Excuse(*line_.depth_job());
    survey_.failed_timings.push_back(line_.depth_job());
    return true;
  }

  // Returns false if one of the two turns out not to be playable.
  bool Compare(int base, int commit, bool is_parent) {
    if (survey_.entries[base].program == survey_.entries[commit].program) return true;
    const std::string programs =
        survey_.entries[base].program + " " + survey_.entries[commit].program;
    Survey::Link link{.base = base, .commit = commit, .is_parent = is_parent};
    if (spec_.history().by() != v1::MEASURE_SPEED) {
      const uint64_t pairs = spec_.history().pairs();
      link.games = line_.Play(fmt::format("play {} {}", pairs, programs), base, commit, pairs,
                              Fingerprint(programs) >> 1);
      if (link.games != nullptr && !HasFinished(link.games) &&
          line_.BlameForfeits(*link.games, base, commit))
        return false;
      link.is_open = !HasFinished(link.games);
    }
    if (survey_.depth > 0) {
      link.timing = line_.Time(fmt::format("time {} {}", survey_.depth, programs), base, commit,
                               spec_.range().speed().precision());
      link.is_open = link.is_open || link.timing == nullptr;
      if (link.timing != nullptr && !HasFinished(link.timing) &&
          spec_.history().by() != v1::MEASURE_SPEED) {
        line_.Excuse(*link.timing);
        survey_.failed_timings.push_back(link.timing);
      }
      if (HasFinished(link.timing) && TimingOf(*link.timing) == nullptr)
        survey_.failed_timings.push_back(link.timing);
    }
    survey_.links.push_back(link);
    return true;
  }

  const v1::JobSpec& spec_;
  CommitLine& line_;
  Survey survey_;
};

class HistoryWorkflow final : public Workflow {
 public:
  explicit HistoryWorkflow(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  bool borrows_jobs() const override { return true; }

  Decision Decide(const EndedJobs& ended) const override {
    CommitLine line = LineOf(ended);
    const Survey survey = Surveyor(spec(), line).Run();
    Decision decision{line.TakeSteps()};
    if (!spec().range().follow().empty()) {
      decision.awaited = "for a new commit on " + spec().range().follow();
    } else if (survey.Done() == line.size()) {
      decision.verdict = VerdictOfHistory(FindChanges(spec(), survey));
    }
    return decision;
  }

  void Describe(const EndedJobs& ended, bool in_full, v1::Job& job) const override {
    CommitLine line = LineOf(ended);
    const Survey survey = Surveyor(spec(), line).Run();
    v1::HistoryReport& report = *job.mutable_history();
    if (in_full) report = FindChanges(spec(), survey);
    report.set_done(survey.Done());
    for (const Survey::Link& link : survey.links) {
      if (HasFinished(link.games) && link.games->parent() != job.id())
        report.set_borrowed_games(report.borrowed_games() + link.games->games());
    }
    for (int commit = 0; commit < std::ssize(survey.entries); ++commit) {
      if (const v1::Job* failure = survey.entries[commit].failure)
        AddRemark(SkippedCommitWarning(line.at(commit), *failure), job);
    }
    if (survey.failed_timings.empty()) return;
    const v1::Job& first = *survey.failed_timings.front();
    AddRemark(Warning("not_timed", "some commits could not be timed, first in job {id}: {text}",
                      {{"id", std::to_string(first.id())},
                       {"text",
                        HasFinished(&first) ? "a search was cut off" : FirstLine(first.error())}}),
              job);
  }

  void PassOnRemarks(std::span<const v1::Job* const> jobs, v1::Job& workflow) const override {
    PassOnRangeWarnings(jobs, workflow);
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput(
        "a history's commits all get the same games; use `leitai job rerun` with more --games");
  }

 private:
  const v1::JobSpec& spec() const { return setup_->spec; }

  CommitLine LineOf(const EndedJobs& ended) const {
    CommitLine line(spec(), ended);
    line.SetPrefixes(timing_key_, playing_key_);
    return line;
  }

  std::shared_ptr<const JobSetup> setup_;
  const std::string timing_key_ = ConditionsKey(spec(), false);
  const std::string playing_key_ = ConditionsKey(spec(), true);
};

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeHistory(std::shared_ptr<const JobSetup> setup,
                                                 std::vector<Opening> /*book*/) {
  const v1::History& history = setup->spec.history();
  if (history.by() == v1::MEASURE_UNSPECIFIED || !v1::Measure_IsValid(history.by()))
    return BadInput("a history is by strength, by speed or by both");
  RETURN_IF_ERROR(CheckCommitLine(*setup, history.by() != v1::MEASURE_SPEED));
  if (history.pairs() < 1 || history.pairs() > kMaxPairs)
    return BadInput("a commit plays from 1 to {} pairs of games", kMaxPairs);
  return std::make_unique<HistoryWorkflow>(std::move(setup));
}

}  // namespace leitai
