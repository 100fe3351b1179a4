#include "job/kinds/evolve/steps.h"

#include <string>
#include <string_view>

#include "base/random.h"
#include "base/system/sha256.h"
#include "job/kinds/evolve/weights.h"
#include "job/spec/network_file.h"
#include "job/spec/seeds.h"
#include "job/spec/setup.h"
#include "job/versions/limit_flags.h"

namespace leitai {
namespace {

enum BookPart : uint8_t { kSelfPlayOpenings, kTestOpenings, kMatchOpenings };

// A job under the workflow's conditions, with no kind yet.
Submission StepWith(const v1::JobSpec& workflow, std::string_view seed_name,
                    std::initializer_list<const v1::Engine*> engines, const v1::Limits& limits) {
  Submission step{workflow};
  step.spec.clear_kind();
  step.spec.clear_engines();
  step.spec.clear_placement();
  step.spec.set_seed(JobSeed(DeriveSeed(workflow.seed(), Fingerprint(seed_name))));
  for (const v1::Engine* engine : engines)
    ReplaceLimits(limits, *step.spec.add_engines() = *engine);
  if (!limits.has_move_time() && !limits.has_time_control())
    step.spec.mutable_timing()->clear_scale_clock();
  return step;
}

void Deal(std::span<const Opening> book, BookPart part, Submission& step) {
  if (!step.spec.openings().has_book()) return;
  for (size_t i = part; i < book.size(); i += kBookParts) step.book.push_back(book[i]);
  // The file has the other parts too, so it would not make this job again.
  step.spec.mutable_openings()->mutable_book()->clear_path();
  step.spec.mutable_openings()->mutable_book()->clear_sequential();
}

const v1::Limits& TestLimits(const v1::JobSpec& workflow) {
  return workflow.evolve().has_test_limits() ? workflow.evolve().test_limits()
                                             : workflow.engines(0).limits();
}

}  // namespace

Submission GenerationSteps::SelfPlay(const v1::Engine& champion,
                                     std::span<const Opening> book) const {
  Submission step = StepWith(workflow, fmt::format("selfplay {}", number), {&champion},
                             workflow.engines(0).limits());
  *step.spec.mutable_selfplay() = workflow.evolve().selfplay();
  Deal(book, kSelfPlayOpenings, step);
  return step;
}

Submission GenerationSteps::Training(const v1::Engine& champion,
                                     const std::vector<uint64_t>& sources) const {
  const v1::Evolve& evolve = workflow.evolve();
  // A fit's seed is the same in every generation, and with it the games that are held out.
  Submission step = StepWith(workflow, "training", {&champion},
                             evolve.has_trainer() ? champion.limits() : v1::Limits());
  step.spec.mutable_openings()->mutable_none();
  *step.spec.mutable_placement()->mutable_labels() = evolve.trainer_labels();
  if (evolve.has_trainer()) {
    *step.spec.mutable_train()->mutable_trainer() = evolve.trainer();
    step.spec.mutable_train()->mutable_jobs()->Assign(sources.begin(), sources.end());
  } else {
    *step.spec.mutable_fit() = evolve.fit();
    if (number > 1 && !NetworkHash(champion).empty())
      step.spec.mutable_fit()->mutable_options()->clear_hidden_units();
    step.spec.mutable_fit()->mutable_jobs()->Assign(sources.begin(), sources.end());
  }
  return step;
}

Submission GenerationSteps::Test(const v1::Engine& candidate, const v1::Engine& champion,
                                 std::span<const Opening> book) const {
  Submission step = StepWith(workflow, fmt::format("test {}", number), {&candidate, &champion},
                             TestLimits(workflow));
  *step.spec.mutable_sprt() = workflow.evolve().sprt();
  Deal(book, kTestOpenings, step);
  return step;
}

Submission GenerationSteps::Match(const v1::Engine& champion, const v1::Engine& first,
                                  std::span<const Opening> book) const {
  Submission step = StepWith(workflow, "match", {&champion, &first}, TestLimits(workflow));
  step.spec.mutable_tournament()->set_pairs(workflow.evolve().match_pairs());
  Deal(book, kMatchOpenings, step);
  return step;
}

v1::Engine GenerationSteps::Candidate(const v1::Job& training) const {
  google::protobuf::RepeatedPtrField<v1::Setting> fitted;
  for (const auto& [name, value] : training.fit().weights()) {
    v1::Setting& setting = *fitted.Add();
    setting.set_name(name);
    setting.set_value(std::to_string(value));
  }
  v1::Engine candidate = WithSettings(training.spec().engines(0), fitted);
  if (candidate.has_program()) {
    ReplaceWeights(workflow.evolve().trainer().weights(), training.train().weights_sha256(),
                   *candidate.mutable_program());
  } else {
    if (const std::string& network = training.fit().network_sha256(); !network.empty())
      candidate = WithNetworkFile(candidate, network);
    candidate.mutable_builtin()->clear_signature();
  }
  candidate.clear_profile();
  candidate.clear_version();
  // The first champion may bear such a name from an earlier evolution.
  const bool is_taken = workflow.engines(0).name().starts_with("generation-");
  candidate.set_name(fmt::format("{}generation-{}", is_taken ? "new-" : "", number));
  return candidate;
}

}  // namespace leitai
