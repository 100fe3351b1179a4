#include "job/kinds/build/kind.h"

#include <memory>
#include <string>
#include <vector>

#include "job/games/setup_report.h"

namespace leitai {
namespace {

// A worker takes a unit only once it has built and examined the program, so one unit that asks for
// nothing shows that it works.
class BuildJob final : public Job {
 public:
  uint64_t planned_units() const override { return 1; }

  v1::Task Plan(uint64_t /*unit*/) const override {
    v1::Task task;
    task.mutable_search();
    return task;
  }

  std::string UnitText(uint64_t /*unit*/) const override { return "the build"; }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    if (!result.games().empty()) return BadInput("it is not the end of a build");
    return unit;
  }

  absl::Status Count(uint64_t /*unit*/, const v1::UnitResult& /*result*/,
                     bool /*repeat*/) override {
    return absl::OkStatus();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a build has no games to add");
  }

  std::string SaveTotals() const override { return ""; }
  bool RestoreTotals(const std::string& /*bytes*/) override { return true; }
  void DescribeProgress(v1::Job& /*job*/) const override {}
  void DescribeResults(v1::Job& /*job*/) const override {}
};

absl::StatusOr<std::unique_ptr<Job>> MakeBuild(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> /*book*/) {
  if (setup->engines.size() != 1 || !setup->engines[0].is_program())
    return BadInput("a build needs one program");
  return std::make_unique<BuildJob>();
}

v1::Workload BuildWorkload(const v1::JobSpec& spec) {
  v1::Workload workload;
  // An engine that is only timed has no limit of its own.
  if (!spec.engines().empty() && spec.engines(0).limits().ByteSizeLong() == 0)
    workload.set_depth(1);
  return workload;
}

}  // namespace

JobKind BuildKind() {
  return {.name = "build",
          .has_games = false,
          .workload = BuildWorkload,
          .make = MakeBuild,
          .extent = [](const v1::Job& job) { return Extent{Amount(job.units(), "build")}; },
          .add_json = [](const v1::Job&, Json&) {},
          .add_results =
              [](const v1::Job& job, const JobSetup&, Report& report) {
                report.answer =
                    Say("{a} builds and plays",
                        {{"a", NameWithCommit(job.spec(), job.spec().engines(0).name())}});
              }};
}

}  // namespace leitai
