#include "job/kinds/build/range_report.h"

#include <algorithm>
#include <set>
#include <string>

#include "base/encoding.h"
#include "base/text.h"
#include "job/games/setup_report.h"
#include "job/report/figures.h"
#include "job/spec/remark.h"
#include "job/spec/workflow.h"

namespace leitai {

std::string ShortCommit(const std::string& hash, const std::string& tag) {
  return tag.empty() ? hash.substr(0, 7) : Printable(tag, 30);
}

std::string CommitText(const v1::JobSpec& spec, const std::string& hash) {
  const auto found = std::ranges::find(spec.range().commits(), hash, &v1::Commit::hash);
  if (found == spec.range().commits().end()) return ShortCommit(hash);
  return fmt::format("{} \"{}\"", ShortCommit(hash, found->tag()), Printable(found->subject(), 50));
}

std::string EloWithError(double elo, double error) {
  return fmt::format("{} ±{:.1f}", SignedNumber(elo), error);
}

std::string RatioWithError(double ratio, double error) {
  return fmt::format("{:.3f} ±{:.3f}", ratio, error);
}

Wording SizeWording(bool is_speed, double size, double error) {
  if (!is_speed) return EloWithError(size, error) + " Elo";
  return Say("{ratio} times the time", {{"ratio", RatioWithError(size, error)}});
}

Fact RangeFact(const v1::JobSpec& spec) {
  const auto& commits = spec.range().commits();
  const auto name = [](const v1::Commit& commit) {
    return ShortCommit(commit.hash(), commit.tag());
  };
  return {Say("Range"), List({name(commits[0]) + ".." + name(*commits.rbegin()),
                              Amount(commits.size(), "commit")})};
}

Fact DepthFact(uint32_t depth) {
  return {Say("Timed"), Say("to depth {n}", {{"n", std::to_string(depth)}})};
}

Fact TimingSetupFact(JobSetup setup) {
  setup.spec.mutable_openings()->mutable_none();
  return {Say("Setup"), ConditionsFact(setup, false).value};
}

v1::Remark SkippedCommitWarning(const v1::Commit& commit, const v1::Job& failure) {
  return Warning("commit_skipped",
                 "{subject} cannot be played, and is stepped round; job {id} says: {cause}",
                 {{"subject", ShortCommit(commit.hash(), commit.tag())},
                  {"id", std::to_string(failure.id())},
                  {"cause", FirstLine(failure.error())}});
}

void PassOnRangeWarnings(std::span<const v1::Job* const> jobs, v1::Job& workflow) {
  constexpr size_t kMaxSorts = 20;
  // Commits that play alike split their pairs, so that tells of the openings only if all do.
  const bool do_all_split = std::ranges::all_of(jobs, [](const v1::Job* job) {
    return job->games() == 0 ||
           std::ranges::count(job->remarks(), "split_pairs", &v1::Remark::code) > 0;
  });
  std::set<std::string> sorts;
  for (const v1::Job* job : jobs) {
    for (const v1::Remark& remark : job->remarks()) {
      // Each ratio is shown with its own error.
      if (!remark.is_warning() || remark.code() == "imprecise" ||
          (remark.code() == "split_pairs" && !do_all_split))
        continue;
      if (sorts.size() < kMaxSorts && sorts.insert(remark.code() + remark.pattern()).second)
        AddRemark(WarningOfJob(*job, remark), workflow);
    }
  }
}

}  // namespace leitai
