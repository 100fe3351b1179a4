#include "job/kinds/sweep/plan.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "job/games/job_book.h"
#include "job/kinds/registry.h"
#include "job/spec/workflow.h"
#include "job/versions/flag_sweep.h"

namespace leitai {
namespace {

class SweepWorkflow final : public Workflow {
 public:
  SweepWorkflow(std::shared_ptr<const JobSetup> setup, std::vector<std::unique_ptr<Job>> variants)
      : setup_(std::move(setup)), variants_(std::move(variants)) {}

  Decision Decide(const EndedJobs& ended) const override {
    std::vector<Decision> parts = DecideEach(ended);
    Decision decision;
    for (size_t round = 0; true; ++round) {
      const size_t before = decision.steps.size();
      bool may_go_on = true;
      for (Decision& part : parts) {
        if (round >= part.steps.size()) continue;
        const bool has_finished = HasFinished(ended(part.steps[round].name));
        const bool has_lost = round + 1 == part.steps.size() && part.verdict != v1::VERDICT_PASSED;
        may_go_on = may_go_on && has_finished && !has_lost;
        decision.steps.push_back(std::move(part.steps[round]));
      }
      if (!may_go_on || decision.steps.size() == before) break;
    }
    for (const v1::Verdict verdict :
         {v1::VERDICT_PASSED, v1::VERDICT_INCONCLUSIVE, v1::VERDICT_FAILED}) {
      if (std::ranges::count(parts, verdict, &Decision::verdict) > 0) decision.verdict = verdict;
    }
    return decision;
  }

  void Describe(const EndedJobs& ended, bool /*in_full*/, v1::Job& job) const override {
    for (const Decision& part : DecideEach(ended)) job.mutable_sweep()->add_verdicts(part.verdict);
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a sweep has no games of its own; extend one of its jobs");
  }

 private:
  // What each variant would decide alone, with its steps named and its book cut out for the sweep.
  std::vector<Decision> DecideEach(const EndedJobs& ended) const {
    std::vector<Decision> parts;
    int64_t first_opening = 0;
    for (const v1::Variant& variant : setup_->spec.variants()) {
      const std::string prefix = fmt::format("{}/", parts.size());
      const EndedJobs own = [&](const std::string& step) { return ended(prefix + step); };
      const Workflow* workflow = variants_[parts.size()]->AsWorkflow();
      parts.push_back(workflow != nullptr ? workflow->Decide(own)
                                          : DecideAlone(variant.spec(), own));
      const auto openings = static_cast<int64_t>(variant.spec().openings().book().size());
      for (Step& step : parts.back().steps) {
        step.name = prefix + step.name;
        step.make = [=, make = step.make](const std::vector<Opening>& books) {
          return make({books.begin() + first_opening, books.begin() + first_opening + openings});
        };
      }
      first_opening += openings;
    }
    return parts;
  }

  static Decision DecideAlone(const v1::JobSpec& spec, const EndedJobs& ended) {
    const auto make = [&spec](std::vector<Opening> book) {
      RestoreBookOrder(spec, book);
      return Submission{spec, std::move(book)};
    };
    const v1::Job* job = ended("job");
    return {{{"job", make}}, HasFinished(job) ? job->verdict() : v1::VERDICT_UNSPECIFIED};
  }

  std::shared_ptr<const JobSetup> setup_;
  std::vector<std::unique_ptr<Job>> variants_;
};

}  // namespace

int VariantOfStep(std::string_view step) {
  return static_cast<int>(ToInt(TakeWord(step, "/")).value_or(0));
}

absl::StatusOr<std::unique_ptr<Job>> MakeSweep(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> /*book*/) {
  if (setup->spec.variants_size() < 2 || setup->spec.variants_size() > kMaxVariants)
    return BadInput("a sweep has from 2 to {} variants", kMaxVariants);
  std::vector<std::unique_ptr<Job>> variants;
  for (const v1::Variant& variant : setup->spec.variants()) {
    const JobKind* kind = KindOf(variant.spec());
    if (kind == nullptr || !kind->takes_sweeps || variant.spec().game() != setup->spec.game())
      return BadInput("a sweep's variants are tournaments, tests or speed jobs of its own game");
    ASSIGN_OR_RETURN(JobSetup own, ReadJobSetup(variant.spec()));
    ASSIGN_OR_RETURN(variants.emplace_back(),
                     MakeJob(std::make_shared<const JobSetup>(std::move(own))));
  }
  return std::make_unique<SweepWorkflow>(std::move(setup), std::move(variants));
}

}  // namespace leitai
