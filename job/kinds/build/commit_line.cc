#include "job/kinds/build/commit_line.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/random.h"
#include "base/system/sha256.h"
#include "engine/game/suite.h"
#include "job/games/game_plan.h"
#include "job/games/game_tally.h"
#include "job/kinds/speed/kind.h"
#include "job/spec/seeds.h"
#include "job/stats/student.h"
#include "job/versions/commit_range.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// Long enough that a program's overhead is no part of the ratio, and short enough for many samples.
constexpr Duration kWantedSearchTime = 30ms;

// With the workflow's conditions, and with no kind or engine.
v1::JobSpec BareStep(const v1::JobSpec& workflow, const std::string& step) {
  v1::JobSpec spec = workflow;
  spec.clear_kind();
  spec.clear_engines();
  spec.clear_range();
  spec.clear_name();
  spec.set_seed(JobSeed(DeriveSeed(workflow.seed(), Fingerprint(step))));
  return spec;
}

absl::StatusOr<Submission> SpeedStep(const v1::JobSpec& workflow, const std::string& step,
                                     const std::vector<int>& commits, const v1::Speed& speed) {
  Submission submission{BareStep(workflow, step)};
  v1::JobSpec& spec = submission.spec;
  for (const int commit : commits)
    (*spec.add_engines() = EngineAt(workflow, commit)).clear_limits();
  *spec.mutable_speed() = speed;
  spec.clear_adjudication();
  spec.clear_openings();
  spec.mutable_timing()->clear_scale_clock();
  spec.mutable_openings()->mutable_book()->set_name(kSuiteName);
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(spec));
  ASSIGN_OR_RETURN(submission.book, PositionSuite(*setup.game));
  return submission;
}

// A job stores only the openings that it plays.
void TakeOpenings(const std::vector<Opening>& book, uint64_t first, uint64_t count,
                  Submission& submission) {
  if (book.empty()) return;
  for (uint64_t i = 0; i < std::min<uint64_t>(count, book.size()); ++i)
    submission.book.push_back(book[(first + i) % book.size()]);
  v1::Book& stored = *submission.spec.mutable_openings()->mutable_book();
  stored.set_sequential(true);
  stored.clear_path();
  stored.clear_encoding();
}

}  // namespace

absl::Status CheckCommitLine(const JobSetup& setup, bool plays_games) {
  RETURN_IF_ERROR(CheckCommitRange(setup.spec));
  const v1::Speed& speed = setup.spec.range().speed();
  if (!(speed.precision() > 0 && speed.precision() <= 1 && speed.max_slowdown() >= 0 &&
        speed.max_slowdown() <= 100))
    return BadInput(
        "the precision must be above 0 and at most 100%, and the slowdown from 0 to 10000%");
  if (!plays_games || setup.engines[0].limits.any()) return absl::OkStatus();
  return BadInput(
      "the games have no limit; give --depth, --nodes, --movetime or --tc, or else --by speed");
}

const v1::Job* CommitLine::Want(const std::string& name, decltype(Workflow::Step::make) make) {
  const v1::Job* job = ended_(name);
  if (!wanted_.insert(name).second) return job;
  if (job == nullptr) ++open_steps_;
  places_[job] = steps_.size();
  steps_.push_back({name, std::move(make)});
  return job;
}

void CommitLine::Excuse(const v1::Job& failed, bool is_excused) {
  steps_[places_.at(&failed)].is_excused = is_excused;
}

const v1::Job* CommitLine::Build(int commit) {
  const v1::Job* job =
      Want(BuildName(commit), [&spec = spec_, commit](const std::vector<Opening>&) {
        Submission submission{BareStep(spec, "build")};
        *submission.spec.add_engines() = EngineAt(spec, commit);
        submission.spec.mutable_openings()->mutable_none();
        submission.spec.mutable_build();
        return submission;
      });
  if (job != nullptr && !HasFinished(job)) Excuse(*job);
  return job;
}

const v1::Job* CommitLine::Play(const std::string& name, int base, int commit, uint64_t pairs,
                                uint64_t first_opening) {
  const std::array sides = {std::pair(commit, BuildOf(commit)), std::pair(base, BuildOf(base))};
  return Want(playing_prefix_ + name, [=, &spec = spec_](const std::vector<Opening>& book) {
    Submission submission{BareStep(spec, name)};
    for (const auto& [side, build] : sides) {
      v1::Engine& engine = *submission.spec.add_engines() = EngineAt(spec, side);
      if (HasFinished(build)) *engine.mutable_profile() = build->spec().engines(0).profile();
    }
    submission.spec.mutable_tournament()->set_pairs(pairs);
    TakeOpenings(book, first_opening, pairs, submission);
    return submission;
  });
}

const v1::Job* CommitLine::Time(const std::string& name, int base, int commit, double precision) {
  return Want(timing_prefix_ + name,
              [=, &spec = spec_, depths = depths_](const std::vector<Opening>&) {
                v1::Speed speed = spec.range().speed();
                speed.mutable_depths()->Assign(depths.begin(), depths.end());
                speed.clear_max_slowdown();
                speed.set_precision(precision);
                speed.set_max_samples(1000);
                *speed.mutable_cutoff() = ToWire(Duration(60s));
                return SpeedStep(spec, name, {base, commit}, speed);
              });
}

std::optional<std::vector<uint32_t>> CommitLine::Depths(int commit) {
  const auto& given = spec_.range().speed().depths();
  if (!given.empty()) return depths_ = {given.begin(), given.end()};
  if (const uint32_t depth = spec_.engines(0).limits().depth(); depth > 0) return depths_ = {depth};
  depth_job_ = Want(timing_prefix_ + "depth " + ProgramOf(commit),
                    [&spec = spec_, commit](const std::vector<Opening>&) {
                      v1::Speed speed;
                      for (int depth = 1; depth <= kMaxDepth; ++depth) speed.add_depths(depth);
                      *speed.mutable_budget() = ToWire(kWantedSearchTime);
                      *speed.mutable_cutoff() = ToWire(8 * kWantedSearchTime);
                      speed.set_precision(1);
                      speed.set_max_samples(6);
                      return SpeedStep(spec, "depth", {commit}, speed);
                    });
  if (depth_job_ == nullptr) return std::nullopt;
  if (!HasFinished(depth_job_) || depth_job_->speed().engines().empty()) return depths_ = {};
  return depths_ = {std::max(1U, depth_job_->speed().engines(0).budget_depth())};
}

bool CommitLine::BlameForfeits(const v1::Job& failed, int base, int commit) {
  const auto& standings = failed.tournament().standings();
  const auto worst = std::ranges::max_element(standings, {}, &v1::Standing::forfeits);
  if (worst == standings.end() || worst->forfeits() < GameTally::kMaxForfeitsInARow) return false;
  forfeited_[ProgramOf(worst->name() == failed.spec().engines(0).name() ? commit : base)] = &failed;
  Excuse(failed);
  return true;
}

const v1::Job* CommitLine::FailureOf(int commit) const {
  if (const v1::Job* build = BuildOf(commit); build != nullptr && !HasFinished(build)) return build;
  if (forfeited_.empty()) return nullptr;
  const auto found = forfeited_.find(ProgramOf(commit));
  return found == forfeited_.end() ? nullptr : found->second;
}

std::string CommitLine::ProgramOf(int commit) const {
  const v1::Job* build = BuildOf(commit);
  const std::string built =
      HasFinished(build) ? build->spec().engines(0).profile().build_sha256() : "";
  return (IsSha256(built) ? built : at(commit).sha256()).substr(0, 24);
}

const v1::EngineSpeed* TimingOf(const v1::Job& job) {
  const v1::EngineSpeed* best = nullptr;
  for (const v1::EngineSpeed& row : job.speed().engines()) {
    if (row.has_ratio() && (best == nullptr || row.samples() > best->samples())) best = &row;
  }
  return best;
}

Estimate LogRatioOf(const v1::EngineSpeed& timing) {
  const double deviation = std::asinh(timing.ratio_error() / timing.ratio()) / kZ95;
  return {std::log(timing.ratio()), std::max(deviation * deviation, 1e-10)};
}

}  // namespace leitai
