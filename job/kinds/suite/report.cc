#include "job/kinds/suite/report.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/time.h"
#include "fmt/ranges.h"
#include "job/games/setup_report.h"
#include "job/report/figures.h"
#include "job/stats/student.h"

namespace leitai {
namespace {

constexpr size_t kMaxListedProblems = 100;

// The job's attempts by problem and engine, for the problems that every engine has tried.
class Attempts {
 public:
  explicit Attempts(const v1::Job& job)
      : all_(job.suite().attempts()), engines_(job.spec().engines_size()) {}

  int problems() const { return all_.size() / engines_; }
  const v1::Attempt& At(int problem, int engine) const { return all_[problem * engines_ + engine]; }

  int Solvers(int problem) const {
    int solvers = 0;
    for (int engine = 0; engine < engines_; ++engine)
      solvers += At(problem, engine).solved() ? 1 : 0;
    return solvers;
  }

  int SolvedOnlyBy(int engine, int other) const {
    int count = 0;
    for (int problem = 0; problem < problems(); ++problem)
      count += At(problem, engine).solved() && !At(problem, other).solved() ? 1 : 0;
    return count;
  }

 private:
  const google::protobuf::RepeatedPtrField<v1::Attempt>& all_;
  int engines_;
};

Wording SolvedWording(const v1::Job& job, const v1::SuiteScore& score) {
  return Say("{a} solves {n} of {positions}",
             {{"a", NameWithCommit(job.spec(), score.engine())},
              {"n", Thousands(score.solved())},
              {"positions", Amount(score.positions(), "position")}});
}

// By the sign test on the positions that only one of the two solves.
Fact DifferenceFact(const v1::Job& job) {
  const Attempts attempts(job);
  const int first = attempts.SolvedOnlyBy(0, 1);
  const int second = attempts.SolvedOnlyBy(1, 0);
  return {Say("Difference"),
          List({Say("{n} solved only by {a}, and {m} only by {b}",
                    {{"n", Thousands(first)},
                     {"a", job.spec().engines(0).name()},
                     {"m", Thousands(second)},
                     {"b", job.spec().engines(1).name()}}),
                SignTest(first, second) < 0.05 ? Say("more than chance would give")
                                               : Say("chance could give that")},
               "; ")};
}

Section SuiteScores(const v1::SuiteReport& suite) {
  Table table{{{Say("Engine")},
               Numbers(Say("Solved")),
               Numbers(Say("Nodes to solve")),
               Numbers(Say("Time to solve"))}};
  for (const v1::SuiteScore& score : suite.results()) {
    table.rows.push_back({Styled("name", score.engine()), Thousands(score.solved()),
                          score.has_nodes() ? ShortNumber(score.nodes()) : "",
                          score.has_seconds() ? DurationText(FromSeconds(score.seconds())) : ""});
  }
  Section section{Say("Results"), {table}};
  if (suite.results(0).has_seconds())
    section.blocks.emplace_back(
        Say("Nodes and times are geometric means, over the positions that every engine solved."));
  return section;
}

Wording AttemptCell(const v1::Attempt& attempt) {
  if (attempt.move().empty()) return Styled("points behind", Say("no move"));
  if (!attempt.solved())
    return Styled("points behind", Say("wrong: {move}", {{"move", attempt.move()}}));
  return attempt.has_nodes() ? Say("{n} nodes", {{"n", ShortNumber(attempt.nodes())}})
                             : DurationText(FromSeconds(attempt.seconds()));
}

// The problems that from `least` to `most` engines solve.
void AddProblems(const v1::Job& job, const Wording& title, int least, int most, Report& report) {
  const Attempts attempts(job);
  Table table{{Numbers("#"), {title}, {Say("Best")}, {Say("Avoid")}}};
  for (const v1::Engine& engine : job.spec().engines()) table.columns.push_back({engine.name()});
  size_t count = 0;
  for (int i = 0; i < attempts.problems(); ++i) {
    if (attempts.Solvers(i) < least || attempts.Solvers(i) > most || ++count > kMaxListedProblems)
      continue;
    const v1::Problem& problem = job.spec().suite().problems(i);
    Wording name =
        problem.id().empty() ? Say("position {n}", {{"n", std::to_string(i + 1)}}) : problem.id();
    name.link = fmt::format("/jobs/{}/positions/{}", job.id(), i + 1);
    table.rows.push_back({std::to_string(i + 1), name,
                          fmt::format("{}", fmt::join(problem.best(), " ")),
                          fmt::format("{}", fmt::join(problem.avoid(), " "))});
    for (int engine = 0; engine < job.spec().engines_size(); ++engine)
      table.rows.back().push_back(AttemptCell(attempts.At(i, engine)));
  }
  if (count == 0) return;
  Section& section = report.sections.emplace_back(Section{title, {table}});
  if (count > kMaxListedProblems)
    section.blocks.emplace_back(
        Say("{n} more that --json lists", {{"n", Thousands(count - kMaxListedProblems)}}));
}

}  // namespace

Extent SuiteExtent(const v1::Job& job) {
  const uint64_t engines = std::max(job.spec().engines_size(), 1);
  const uint64_t done = job.units() / engines;
  const uint64_t all = job.planned_units() / engines;
  if (done >= all) return {Amount(all, "position")};
  return {Say("{n} of {all}", {{"n", Thousands(done)}, {"all", Amount(all, "position")}}), done,
          all - done, "position"};
}

void AddSuiteJson(const v1::Job& job, Json& json) {
  json["results"] = MessagesJson(job.suite().results());
  if (job.suite().attempts().empty()) return;
  const Attempts attempts(job);
  json["problems"] = Json::array();
  for (int i = 0; i < attempts.problems(); ++i) {
    const v1::Problem& problem = job.spec().suite().problems(i);
    Json row = {{"id", OrNull(std::string_view(problem.id()))},
                {"fen", OrNull(std::string_view(problem.position().fen()))},
                {"moves", Words(problem.position().moves())},
                {"best", problem.best()},
                {"avoid", problem.avoid()}};
    for (int engine = 0; engine < job.spec().engines_size(); ++engine) {
      Json attempt = {{"engine", job.spec().engines(engine).name()}};
      attempt.update(MessageJson(attempts.At(i, engine)));
      row["attempts"].push_back(std::move(attempt));
    }
    json["problems"].push_back(std::move(row));
  }
}

void AddSuiteResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  const auto& results = job.suite().results();
  const int engines = results.size();
  const v1::SuiteScore& most = *std::ranges::max_element(results, {}, &v1::SuiteScore::solved);
  report.answer =
      engines == 2   ? List({SolvedWording(job, results[0]), SolvedWording(job, results[1])}, "; ")
      : engines == 1 ? SolvedWording(job, most)
                     : List({SolvedWording(job, most), Say("no other solves more")}, "; ");
  if (engines == 2) report.facts.push_back(DifferenceFact(job));

  report.sections.push_back(SuiteScores(job.suite()));
  AddProblems(job, Say("Solved by some"), 1, engines - 1, report);
  AddProblems(job, Say("Not solved"), 0, 0, report);
  if (engines == 1) AddProblems(job, Say("Solved"), 1, 1, report);
}

}  // namespace leitai
