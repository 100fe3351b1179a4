#include "job/kinds/evolve/plan.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/system/sha256.h"
#include "base/text.h"
#include "job/kinds/evolve/steps.h"
#include "job/kinds/evolve/weights.h"
#include "job/kinds/registry.h"
#include "job/spec/network_file.h"
#include "job/spec/remark.h"
#include "job/spec/workflow.h"

namespace leitai {
namespace {

// Follows the champions through the jobs that have ended. The names of steps say which engines they
// are for, so if discarded games change a verdict, all that followed from it is done again.
class Lineage {
 public:
  Lineage(const v1::JobSpec& spec, const EndedJobs& ended)
      : spec_(spec), ended_(ended), champion_(&spec.engines(0)) {
    while (report.done() < spec.evolve().generations() && RunGeneration(*report.add_generations()))
      report.set_done(report.done() + 1);
  }

  Workflow::Decision decision;
  v1::EvolveReport report;
  // The tests that could not be played.
  std::vector<const v1::Job*> failed_tests;

 private:
  using Book = const std::vector<Opening>&;

  const v1::Job* Want(const std::string& what, std::function<Submission(Book)> make) {
    std::string name = fmt::format("{} {} {:.12}", report.generations_size(), what, mark_);
    const v1::Job* job = ended_(name);
    decision.steps.push_back({std::move(name), std::move(make)});
    return job;
  }

  // Adds the generation's games to the window, if they are all played.
  bool GatherGames(const GenerationSteps& steps, v1::Generation& row) {
    const auto& given = spec_.evolve().first_games();
    if (row.number() == 1 && !given.empty()) {
      window_.emplace_back(given.begin(), given.end());
    } else {
      const v1::Job* games = Want("selfplay", [steps, champion = champion_](Book book) {
        return steps.SelfPlay(*champion, book);
      });
      if (!HasFinished(games)) return false;
      row.set_selfplay_job(games->id());
      row.set_positions(games->selfplay().positions());
      // A worker may have found what the program is only now.
      champion_ = &games->spec().engines(0);
      window_.insert(window_.begin(), {games->id()});
    }
    if (first_ == nullptr) first_ = champion_;
    window_.resize(std::min<size_t>(window_.size(), spec_.evolve().window()));
    return true;
  }

  // Gives whether it has ended.
  bool RunGeneration(v1::Generation& row) {
    row.set_number(report.generations_size());
    const GenerationSteps steps{spec_, row.number()};
    if (!GatherGames(steps, row)) return false;
    std::vector<uint64_t> ids;
    for (const std::vector<uint64_t>& jobs : window_)
      ids.insert(ids.end(), jobs.begin(), jobs.end());
    const v1::Job* training = Want("training", [steps, champion = champion_, ids](Book) {
      return steps.Training(*champion, ids);
    });
    if (training == nullptr) return false;
    const bool is_unchanged = IsUnchanged(*training);
    if (!HasFinished(training) && !is_unchanged) return false;
    row.set_training_job(training->id());
    if (training->fit().has_held_out()) row.set_loss(training->fit().held_out().loss_after());
    if (training->train().has_loss()) row.set_loss(training->train().loss());
    if (!is_unchanged) return TryCandidate(steps, *training, row);
    decision.steps.back().is_excused = true;
    row.set_fate(v1::CANDIDATE_FATE_UNCHANGED);
    row.set_version(champion_->version());
    return true;
  }

  bool IsUnchanged(const v1::Job& training) const {
    if (training.has_fit())
      return training.fit().weights().empty() && training.fit().network_sha256().empty();
    return training.has_train() &&
           training.train().weights_sha256() ==
               HashOfWeights(champion_->program(), spec_.evolve().trainer().weights());
  }

  bool TryCandidate(const GenerationSteps& steps, const v1::Job& training, v1::Generation& row) {
    std::string mark = mark_ + training.train().weights_sha256() + training.fit().network_sha256();
    const auto& weights = training.fit().weights();
    for (const auto& [name, value] : std::map<std::string, int>(weights.begin(), weights.end()))
      mark += fmt::format("{}={},", name, value);
    mark = Sha256(mark);
    const v1::Job* test =
        Want(fmt::format("test {:.12}", mark), [steps, &training, champion = champion_](Book book) {
          return steps.Test(steps.Candidate(training), *champion, book);
        });
    if (test == nullptr) return false;
    row.set_test_job(test->id());
    row.set_test_games(test->games());
    row.set_version(test->spec().engines(0).version());
    if (!HasFinished(test)) {
      // If the fault is not the candidate's, the champion's next job fails too.
      decision.steps.back().is_excused = true;
      failed_tests.push_back(test);
      row.set_fate(v1::CANDIDATE_FATE_UNPLAYABLE);
    } else if (test->verdict() != v1::VERDICT_PASSED) {
      row.set_fate(test->verdict() == v1::VERDICT_FAILED ? v1::CANDIDATE_FATE_REFUSED
                                                         : v1::CANDIDATE_FATE_INCONCLUSIVE);
    } else {
      mark_ = mark;
      Promote(steps, test->spec().engines(0), row);
    }
    return true;
  }

  // The next generation does not wait for the match.
  void Promote(const GenerationSteps& steps, const v1::Engine& candidate, v1::Generation& row) {
    champion_ = &candidate;
    // A network that went over its games again would learn them by heart.
    if (!NetworkHash(candidate).empty()) window_.clear();
    row.set_fate(v1::CANDIDATE_FATE_PROMOTED);
    report.set_champion(row.number());
    const v1::Job* match = Want("match", [steps, &candidate, first = first_](Book book) {
      return steps.Match(candidate, *first, book);
    });
    if (!HasFinished(match) || match->tournament().pairings().empty()) return;
    row.set_match_job(match->id());
    if (const v1::Pairing& pairing = match->tournament().pairings(0); pairing.has_estimate())
      *row.mutable_estimate() = pairing.estimate();
  }

  const v1::JobSpec& spec_;
  const EndedJobs& ended_;
  const v1::Engine* champion_;
  const v1::Engine* first_ = nullptr;
  // A hash of what training has made of the first champion.
  std::string mark_;
  // The jobs to learn from, by generation, the newest first.
  std::vector<std::vector<uint64_t>> window_;
};

class EvolveWorkflow final : public Workflow {
 public:
  explicit EvolveWorkflow(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  Decision Decide(const EndedJobs& ended) const override {
    return Lineage(setup_->spec, ended).decision;
  }

  void Describe(const EndedJobs& ended, bool /*in_full*/, v1::Job& job) const override {
    const Lineage lineage(setup_->spec, ended);
    *job.mutable_evolve() = lineage.report;
    for (const v1::Job* test : lineage.failed_tests) {
      AddRemark(Warning("candidate_unplayable", "{subject} could not be tested in job {id}: {text}",
                        {{"subject", test->spec().engines(0).name()},
                         {"id", std::to_string(test->id())},
                         {"text", FirstLine(test->error())}}),
                job);
    }
  }

  // Each generation would repeat the notes of the first under another name.
  void PassOnRemarks(std::span<const v1::Job* const> jobs, v1::Job& workflow) const override {
    Workflow::PassOnRemarks(jobs.first(std::min<size_t>(jobs.size(), 1)), workflow);
    for (const v1::Job* job : jobs.subspan(std::min<size_t>(jobs.size(), 1))) {
      for (const v1::Remark& remark : job->remarks()) {
        if (remark.is_warning()) AddRemark(WarningOfJob(*job, remark), workflow);
      }
    }
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    v1::JobSpec spec = setup_->spec;
    const uint64_t generations = uint64_t{spec.evolve().generations()} + request.generations();
    if (request.generations() == 0) return BadInput("give `evolve` more with --generations");
    if (generations > kMaxGenerations) {
      return BadInput("`evolve` is limited to {} generations; start another from the champion",
                      kMaxGenerations);
    }
    spec.mutable_evolve()->set_generations(generations);
    return spec;
  }

 private:
  std::shared_ptr<const JobSetup> setup_;
};

absl::Status CheckStep(Submission step) {
  ASSIGN_OR_RETURN(JobSetup setup, ReadJobSetup(step.spec));
  if (const auto complete = KindOf(step.spec)->complete) RETURN_IF_ERROR(complete(setup, step));
  return MakeJob(std::make_shared<const JobSetup>(std::move(setup))).status();
}

}  // namespace

absl::Status CheckEvolve(const JobSetup& setup, Submission& submission) {
  RETURN_IF_ERROR(MakeEvolve(std::make_shared<const JobSetup>(setup), {}).status());
  const v1::JobSpec& spec = setup.spec;
  const v1::Engine& first = spec.engines(0);
  if (first.has_program() && !spec.evolve().has_trainer()) {
    return BadInput(
        "{} is a program, so give --trainer, a command that makes new weights for it, and "
        "--weights, the file that holds them",
        first.name());
  }
  if (spec.openings().has_book() && submission.book.size() < kBookParts)
    return BadInput("`evolve` deals its book into {0} parts, and so needs {0} openings",
                    kBookParts);
  // Whatever would stop a later job is better said now.
  const GenerationSteps steps{spec};
  v1::Engine other = first;
  other.set_name(first.name() == "candidate" ? "other" : "candidate");
  RETURN_IF_ERROR(CheckStep(steps.SelfPlay(first, {})));
  RETURN_IF_ERROR(CheckStep(steps.Training(first, {1})));
  RETURN_IF_ERROR(CheckStep(steps.Test(other, first, {})));
  RETURN_IF_ERROR(CheckStep(steps.Match(other, first, {})));
  return first.has_program() ? CheckHasWeights(first, spec.evolve().trainer().weights())
                             : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Job>> MakeEvolve(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> /*book*/) {
  const v1::Evolve& evolve = setup->spec.evolve();
  if (setup->engines.size() != 1) return BadInput("`evolve` takes one engine");
  if (evolve.generations() < 1 || evolve.generations() > kMaxGenerations || evolve.window() < 1) {
    return BadInput("`evolve` takes from 1 to {} generations, and a window of at least 1",
                    kMaxGenerations);
  }
  RETURN_IF_ERROR(CheckLabels({evolve.trainer_labels().begin(), evolve.trainer_labels().end()}));
  return std::make_unique<EvolveWorkflow>(std::move(setup));
}

}  // namespace leitai
