#include "job/kinds/stages/plan.h"

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/games/game_plan.h"
#include "job/games/job_book.h"
#include "job/kinds/sprt/plan.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "job/spec/workflow.h"
#include "job/versions/engine_text.h"
#include "job/versions/limit_flags.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

// From the short test as it is stored, so that the engines are the versions that it played.
v1::JobSpec LongTestOf(const v1::JobSpec& workflow, const v1::JobSpec& short_test) {
  v1::JobSpec spec = ShortTestOf(workflow);
  *spec.mutable_engines() = short_test.engines();
  DrawOtherOpenings(spec);
  for (v1::Engine& engine : *spec.mutable_engines())
    ReplaceLimits(workflow.stages().then(), engine);
  return spec;
}

class StagesWorkflow final : public Workflow {
 public:
  explicit StagesWorkflow(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  Decision Decide(const EndedJobs& ended) const override {
    Decision decision{{StepOf("short", ShortTestOf(setup_->spec))}};
    const v1::Job* first = ended("short");
    if (!HasFinished(first)) return decision;
    decision.verdict = first->verdict();
    if (decision.verdict != v1::VERDICT_PASSED) return decision;
    decision.steps.push_back(StepOf("long", LongTestOf(setup_->spec, first->spec())));
    const v1::Job* second = ended("long");
    decision.verdict = HasFinished(second) ? second->verdict() : v1::VERDICT_UNSPECIFIED;
    return decision;
  }

 private:
  Step StepOf(std::string name, const v1::JobSpec& test) const {
    return {std::move(name), [this, test](std::vector<Opening> book) {
              RestoreBookOrder(setup_->spec, book);
              return Submission{test, std::move(book)};
            }};
  }

  std::shared_ptr<const JobSetup> setup_;
};

absl::Status CheckTest(const v1::JobSpec& spec) {
  ASSIGN_OR_RETURN(JobSetup setup, ReadSpec(spec));
  return MakeSprt(std::make_shared<const JobSetup>(std::move(setup)), {}).status();
}

}  // namespace

v1::JobSpec ShortTestOf(const v1::JobSpec& spec) {
  v1::JobSpec test = spec;
  *test.mutable_sprt() = spec.stages().sprt();
  return test;
}

absl::StatusOr<std::unique_ptr<Job>> MakeStages(std::shared_ptr<const JobSetup> setup,
                                                std::vector<Opening> /*book*/) {
  const v1::JobSpec& spec = setup->spec;
  RETURN_IF_ERROR(CheckTest(ShortTestOf(spec)));
  RETURN_IF_ERROR(At("--then", CheckTest(LongTestOf(spec, spec))));
  for (const v1::Engine& engine : spec.engines()) {
    if (OwnLimits(spec, engine).empty()) continue;
    return BadInput(
        "--then gives both engines the same limits, and {} has {} of its own; run two tests",
        engine.name(), LimitKeys(OwnLimits(spec, engine)));
  }
  if (SharedLimits(spec) == LimitPairs(spec.stages().then()))
    return BadInput("--then has the limits of the first test; give it longer ones");
  return std::make_unique<StagesWorkflow>(std::move(setup));
}

}  // namespace leitai
