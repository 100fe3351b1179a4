// The jobs with which a workflow builds, plays and times the commits of its range.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "job/spec/setup.h"
#include "job/spec/workflow.h"
#include "job/stats/differences.h"

namespace leitai {

// Fails unless such jobs can be made of the spec.
absl::Status CheckCommitLine(const JobSetup& setup, bool plays_games);

// Collects the steps of one decision, and tells what their jobs have shown. Commits go by their
// places in the range. The spec must outlive the steps.
class CommitLine {
 public:
  CommitLine(const v1::JobSpec& spec, const EndedJobs& ended) : spec_(spec), ended_(ended) {}

  // These go before the names of the steps that time commits, and of those that build or play them.
  void SetPrefixes(std::string timing, std::string playing) {
    timing_prefix_ = std::move(timing);
    playing_prefix_ = std::move(playing);
  }

  int size() const { return spec_.range().commits_size(); }
  const v1::Commit& at(int commit) const { return spec_.range().commits(commit); }

  // Each of these gives the step's job if that has ended. A build that failed is excused.
  const v1::Job* BuildOf(int commit) const { return ended_(BuildName(commit)); }
  const v1::Job* Build(int commit);
  // `first_opening` is where in the book it begins. The later commit is the job's first engine.
  const v1::Job* Play(const std::string& name, int base, int commit, uint64_t pairs,
                      uint64_t first_opening);
  // `Depths` must have given them.
  const v1::Job* Time(const std::string& name, int base, int commit, double precision);

  // The depths to time, which a job may first have to find for this commit. Nothing until it has,
  // and none if it failed.
  std::optional<std::vector<uint32_t>> Depths(int commit);
  const v1::Job* depth_job() const { return depth_job_; }

  // Says whether the workflow goes on past the failure of this step's job.
  void Excuse(const v1::Job& failed, bool is_excused = true);

  // If a match failed because one side kept forfeiting, notes that this commit cannot be played.
  bool BlameForfeits(const v1::Job& failed, int base, int commit);

  // The job that shows that the commit cannot be played, if one does.
  const v1::Job* FailureOf(int commit) const;

  // Equal for commits that are known to be the same program.
  std::string ProgramOf(int commit) const;

  // The steps whose jobs have not ended.
  int open_steps() const { return open_steps_; }
  std::vector<Workflow::Step> TakeSteps() { return std::move(steps_); }

 private:
  std::string BuildName(int commit) const {
    return playing_prefix_ + "build " + at(commit).sha256();
  }
  const v1::Job* Want(const std::string& name, decltype(Workflow::Step::make) make);

  const v1::JobSpec& spec_;
  const EndedJobs& ended_;
  std::string timing_prefix_;
  std::string playing_prefix_;
  std::vector<Workflow::Step> steps_;
  std::set<std::string> wanted_;
  // In `steps_`, by ended job.
  std::map<const v1::Job*, size_t> places_;
  int open_steps_ = 0;
  std::vector<uint32_t> depths_;
  const v1::Job* depth_job_ = nullptr;
  // The matches that programs forfeited.
  std::map<std::string, const v1::Job*> forfeited_;
};

// In a finished speed job: the later commit against the earlier, on the processor that took the
// most samples. Null if no ratio was found.
const v1::EngineSpeed* TimingOf(const v1::Job& job);

// The logarithm of its ratio.
Estimate LogRatioOf(const v1::EngineSpeed& timing);

}  // namespace leitai
