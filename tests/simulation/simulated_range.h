// A range of commits whose games and times are drawn by chance, under the real workflows and jobs.
#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <google/protobuf/text_format.h>

#include "base/random.h"
#include "base/system/sha256.h"
#include "job/kinds/registry.h"
#include "job/spec/workflow.h"
#include "job/submission.h"
#include "tests/simulation/simulation.h"

namespace leitai::test {

struct SimulatedCommit {
  double elo = 0;
  double seconds = 0.01;
  bool builds = true;
  // Commits with one number build one program; 0 is a program of its own.
  int program = 0;
};

inline std::string HashOfCommit(int commit) { return fmt::format("{:07}{:033}", commit, 0); }
inline int CommitOfHash(const std::string& hash) { return std::stoi(hash.substr(0, 7)); }

// `kind` is the text of the spec's own message.
inline v1::JobSpec RangeSpec(const std::string& kind, int commits, uint64_t seed) {
  v1::JobSpec spec;
  const std::string text = kind + R"( game: "gomoku"
      engines { name: "eng" limits { nodes: 100 } program { bundle { program: "eng" } } }
      range { speed { depths: 4 precision: 0.01 max_slowdown: 0.03 max_time { seconds: 10 } } })";
  if (!google::protobuf::TextFormat::ParseFromString(text, &spec)) throw std::runtime_error(text);
  spec.set_seed(seed);
  for (int place = 0; place < commits; ++place) {
    v1::Commit& commit = *spec.mutable_range()->add_commits();
    commit.set_hash(HashOfCommit(place));
    commit.set_subject(fmt::format("Change number {}", place));
    commit.set_sha256(Sha256(commit.hash()));
  }
  v1::Bundle& first = *spec.mutable_engines(0)->mutable_program()->mutable_bundle();
  first.set_commit(HashOfCommit(0));
  first.set_sha256(Sha256(HashOfCommit(0)));
  Submission submission{spec};
  if (const absl::Status status = CompleteSubmission(submission); !status.ok())
    throw std::runtime_error(status.ToString());
  return submission.spec;
}

// The half points of a pair, in which a fifth of the games are drawn.
inline int DrawPairAt(double elo, Random& random) {
  int half_points = 0;
  for (int game = 0; game < 2; ++game) {
    const double luck = random.Fraction() - ExpectedScore(elo);
    half_points += luck < -0.1 ? 2 : luck < 0.1 ? 1 : 0;
  }
  return half_points;
}

// A time varies by about 3% from sample to sample.
inline v1::UnitResult SimulatedUnit(const v1::JobSpec& spec, const v1::Task& task,
                                    const std::vector<SimulatedCommit>& commits, Random& random) {
  const auto truth = [&](uint32_t engine) {
    return commits[CommitOfHash(spec.engines(engine).program().bundle().commit())];
  };
  v1::UnitResult result;
  if (task.has_pair()) {
    result = PairResult(
        task.pair(),
        DrawPairAt(truth(task.pair().engine()).elo - truth(task.pair().opponent()).elo, random));
    result.mutable_games(0)->set_fen(std::to_string(task.pair().opening_seed()));
  }
  for (int engine = 0; task.has_sample() && engine < spec.engines_size(); ++engine) {
    result.mutable_sample()->set_cpu("simulated");
    v1::Measurement& measurement = *result.mutable_sample()->add_measurements();
    measurement.set_engine(engine);
    measurement.set_depth(task.sample().depths(0));
    measurement.set_nanos(1e9 * truth(engine).seconds *
                          std::exp(0.07 * (random.Fraction() - random.Fraction())));
    measurement.set_nodes(1000);
    measurement.set_cut_off(truth(engine).seconds > task.sample().cutoff().seconds());
    result.set_nanos(result.nanos() + 10 * measurement.nanos());
  }
  return result;
}

// Runs a workflow to its end, one job at a time.
class SimulatedRange {
 public:
  SimulatedRange(const std::string& kind, std::vector<SimulatedCommit> commits, uint64_t seed)
      : commits_(std::move(commits)),
        workflow_(NewJob(RangeSpec(kind, static_cast<int>(commits_.size()), seed))),
        random_(seed) {}

  // With its report, its verdict and its games; failed if it stopped for a job that failed.
  v1::Job Run() {
    const EndedJobs ended = [&](const std::string& step) {
      return jobs_.contains(step) ? &jobs_.at(step) : nullptr;
    };
    v1::Job whole;
    for (bool goes_on = true; goes_on;) {
      const Workflow::Decision decision = workflow_->AsWorkflow()->Decide(ended);
      whole.set_verdict(decision.verdict);
      goes_on = false;
      for (const Workflow::Step& step : decision.steps) {
        if (!jobs_.contains(step.name)) {
          whole.set_games(whole.games() + (jobs_[step.name] = Play(step.make({}).value())).games());
          goes_on = true;
        } else if (!HasFinished(&jobs_[step.name]) && !step.is_excused) {
          whole.set_state(v1::JOB_STATE_FAILED);
          return whole;
        }
      }
    }
    workflow_->AsWorkflow()->Describe(ended, true, whole);
    return whole;
  }

  const std::map<std::string, v1::Job>& jobs() const { return jobs_; }

 private:
  v1::Job Play(Submission submission) {
    v1::Job job;
    job.set_id(jobs_.size() + 2);
    job.set_state(v1::JOB_STATE_FINISHED);
    if (submission.spec.has_build()) {
      v1::Engine& engine = *submission.spec.mutable_engines(0);
      const SimulatedCommit& commit = commits_[CommitOfHash(engine.program().bundle().commit())];
      if (!commit.builds) job.set_state(v1::JOB_STATE_FAILED);
      if (!commit.builds) job.set_error("cannot build");
      if (commit.program != 0)
        engine.mutable_profile()->set_build_sha256(Sha256(std::to_string(commit.program)));
      *job.mutable_spec() = submission.spec;
      return job;
    }
    if (!submission.book.empty())
      submission.spec.mutable_openings()->mutable_book()->set_size(submission.book.size());
    const auto setup = std::make_shared<const JobSetup>(ReadSpec(submission.spec).value());
    const std::unique_ptr<Job> played = MakeJob(setup, submission.book).value();
    for (; !played->Finished(job.units()); job.set_units(job.units() + 1))
      played
          ->Count(job.units(),
                  SimulatedUnit(setup->spec, played->Plan(job.units()), commits_, random_), false)
          .IgnoreError();
    *job.mutable_spec() = setup->spec;
    played->DescribeProgress(job);
    played->DescribeResults(job);
    return job;
  }

  const std::vector<SimulatedCommit> commits_;
  const std::unique_ptr<Job> workflow_;
  Random random_;
  std::map<std::string, v1::Job> jobs_;
};

}  // namespace leitai::test
