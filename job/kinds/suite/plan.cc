#include "job/kinds/suite/plan.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/encoding.h"
#include "base/text.h"
#include "job/games/game_plan.h"
#include "job/games/game_tally.h"
#include "job/spec/remark.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// The report holds every one of them.
constexpr uint64_t kMaxAttempts = 100'000;
constexpr size_t kMaxFailureBytes = 300;

// A search has solved a problem from the time that it came to a right move and kept to one.
v1::Attempt AttemptOf(const Problem& problem, const v1::SearchResult& found) {
  v1::Attempt attempt;
  attempt.set_failure(Printable(found.failure(), kMaxFailureBytes));
  if (!found.choices().empty()) attempt.set_move(found.choices().rbegin()->move());
  const v1::Choice* first = nullptr;
  for (auto choice = found.choices().rbegin();
       choice != found.choices().rend() && Solves(problem, choice->move()); ++choice)
    first = &*choice;
  if (first == nullptr) return attempt;
  attempt.set_solved(true);
  if (first->has_depth()) attempt.set_depth(first->depth());
  if (first->has_nodes()) attempt.set_nodes(first->nodes());
  attempt.set_seconds(Seconds(Duration(first->nanos())));
  return attempt;
}

class SuiteJob final : public Job {
 public:
  explicit SuiteJob(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  uint64_t planned_units() const override { return spec().suite().problems_size() * engines(); }

  v1::Task Plan(uint64_t unit) const override {
    v1::Task task;
    v1::SearchTask& search = *task.mutable_search();
    *search.mutable_position() = ProblemOf(unit).position();
    search.set_engine(unit % engines());
    search.set_seed(spec().seed());
    search.set_wants_move(true);
    return task;
  }

  std::string UnitText(uint64_t unit) const override {
    return fmt::format("position {} ({})", unit / engines() + 1, NameOf(unit));
  }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    const v1::SearchResult& found = result.search();
    if (!result.games().empty() || found.moves() != ProblemOf(unit).position().moves() ||
        found.choices().empty() == found.failure().empty())
      return BadInput("it is not about its position");
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> position,
                     setup_->game->Open(FromWire(ProblemOf(unit).position())));
    for (const v1::Choice& choice : found.choices()) {
      ASSIGN_OR_RETURN(const Move move, position->ParseMove(choice.move()));
      if (position->MoveText(move) != choice.move() || choice.nanos() <= 0)
        return BadInput("its figures are not sound");
    }
    return unit;
  }

  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool /*repeat*/) override {
    const v1::Attempt& attempt = *counted_.add_attempts() =
        AttemptOf(FromWire(ProblemOf(unit)), result.search());
    int in_a_row = 0;
    for (int64_t earlier = static_cast<int64_t>(unit);
         earlier >= 0 && !AttemptAt(earlier).failure().empty();
         earlier -= static_cast<int64_t>(engines()))
      ++in_a_row;
    if (in_a_row == 0 || in_a_row % GameTally::kMaxForfeitsInARow != 0) return absl::OkStatus();
    return Broken("{} gave no move in {} positions in a row; in position {} it {}", NameOf(unit),
                  in_a_row, unit / engines() + 1, attempt.failure());
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a suite has no games to add; `leitai job rerun` takes other limits");
  }

  std::string SaveTotals() const override { return counted_.SerializeAsString(); }

  bool RestoreTotals(const std::string& bytes) override {
    v1::SuiteReport saved;
    if (!saved.ParseFromString(bytes) || std::cmp_greater(saved.attempts_size(), planned_units()))
      return false;
    counted_ = std::move(saved);
    return true;
  }

  void DescribeProgress(v1::Job& job) const override {
    for (uint64_t engine = 0; engine < engines(); ++engine) {
      v1::SuiteScore& score = *job.mutable_suite()->add_results();
      score.set_engine(NameOf(engine));
      std::vector<uint64_t> failed;
      for (uint64_t unit = engine; std::cmp_less(unit, counted_.attempts_size());
           unit += engines()) {
        score.set_positions(score.positions() + 1);
        score.set_solved(score.solved() + (AttemptAt(unit).solved() ? 1 : 0));
        if (!AttemptAt(unit).failure().empty()) failed.push_back(unit);
      }
      if (failed.empty()) continue;
      AddRemark(Warning("no_move",
                        "{subject} gave no move in {positions}, which count as not solved; in "
                        "position {n} it {text}",
                        {{"subject", score.engine()},
                         {"positions", leitai::Count(std::ssize(failed), "position")},
                         {"n", std::to_string(failed.front() / engines() + 1)},
                         {"text", AttemptAt(failed.front()).failure()}}),
                job);
    }
  }

  void DescribeResults(v1::Job& job) const override {
    v1::SuiteReport& report = *job.mutable_suite();
    *report.mutable_attempts() = counted_.attempts();
    std::vector<uint64_t> solved_by_all;
    for (uint64_t first = 0; std::cmp_less_equal(first + engines(), counted_.attempts_size());
         first += engines()) {
      const auto attempts = counted_.attempts().begin() + static_cast<int>(first);
      if (std::all_of(attempts, attempts + static_cast<int>(engines()),
                      std::mem_fn(&v1::Attempt::solved)))
        solved_by_all.push_back(first);
    }
    for (int engine = 0; engine < report.results_size() && !solved_by_all.empty(); ++engine) {
      double log_nodes = 0;
      double log_seconds = 0;
      size_t with_nodes = 0;
      for (const uint64_t first : solved_by_all) {
        const v1::Attempt& attempt = AttemptAt(first + engine);
        log_seconds += std::log(attempt.seconds());
        log_nodes += std::log(std::max<double>(attempt.nodes(), 1));
        with_nodes += attempt.has_nodes() ? 1 : 0;
      }
      v1::SuiteScore& score = *report.mutable_results(engine);
      score.set_seconds(std::exp(log_seconds / solved_by_all.size()));
      if (with_nodes == solved_by_all.size()) score.set_nodes(std::exp(log_nodes / with_nodes));
    }
  }

 private:
  const v1::JobSpec& spec() const { return setup_->spec; }
  uint64_t engines() const { return setup_->engines.size(); }
  const std::string& NameOf(uint64_t unit) const {
    return setup_->engines[unit % engines()].spec.name();
  }
  const v1::Problem& ProblemOf(uint64_t unit) const {
    return spec().suite().problems(static_cast<int>(unit / engines()));
  }
  const v1::Attempt& AttemptAt(uint64_t unit) const {
    return counted_.attempts(static_cast<int>(unit));
  }

  std::shared_ptr<const JobSetup> setup_;
  // Only its attempts.
  v1::SuiteReport counted_;
};

}  // namespace

v1::Problem ToWire(const Problem& problem) {
  v1::Problem message;
  *message.mutable_position() = ToWire(problem.position);
  message.mutable_best()->Assign(problem.best.begin(), problem.best.end());
  message.mutable_avoid()->Assign(problem.avoid.begin(), problem.avoid.end());
  message.set_id(problem.id);
  return message;
}

Problem FromWire(const v1::Problem& problem) {
  return {FromWire(problem.position()),
          {problem.best().begin(), problem.best().end()},
          {problem.avoid().begin(), problem.avoid().end()},
          problem.id()};
}

absl::Status CheckSuite(const JobSetup& setup, Submission& submission) {
  const v1::Suite& suite = setup.spec.suite();
  if (suite.ByteSizeLong() > 2 * kMaxProblemFileBytes)
    return BadInput("a suite is limited to {} MiB", kMaxProblemFileBytes / kMebibyte);
  for (int i = 0; i < suite.problems_size(); ++i)
    RETURN_IF_ERROR(At(fmt::format("position {}", i + 1),
                       CheckProblem(*setup.game, FromWire(suite.problems(i)))));
  v1::Book& book = *submission.spec.mutable_openings()->mutable_book();
  book.set_size(suite.problems_size());
  if (book.name().empty()) book.set_name("book");
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Job>> MakeSuite(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> /*book*/) {
  const size_t problems = setup->spec.suite().problems_size();
  if (setup->engines.empty() || problems == 0 || problems > kMaxProblems)
    return BadInput("a suite takes an engine, and from 1 to {} positions", kMaxProblems);
  if (problems * setup->engines.size() > kMaxAttempts)
    return BadInput("a suite is limited to {} searches, one for each engine in each position",
                    kMaxAttempts);
  RETURN_IF_ERROR(CheckHasLimits(*setup));
  return std::make_unique<SuiteJob>(std::move(setup));
}

}  // namespace leitai
