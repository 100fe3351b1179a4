#include "job/kinds/evolve/report.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "job/games/results_json.h"
#include "job/games/setup_report.h"
#include "job/kinds/evolve/weights.h"
#include "job/kinds/registry.h"
#include "job/kinds/sprt/report.h"
#include "job/report/figures.h"
#include "job/spec/network_file.h"
#include "job/versions/limit_flags.h"
#include "job/versions/settings_file.h"
#include "job/versions/stored_engine.h"

namespace leitai {
namespace {

// Null while it is the first.
const v1::Generation* ChampionOf(const v1::EvolveReport& evolve) {
  const auto found =
      std::ranges::find(evolve.generations(), evolve.champion(), &v1::Generation::number);
  return found == evolve.generations().end() ? nullptr : &*found;
}

Wording FateWording(v1::CandidateFate fate) {
  switch (fate) {
    case v1::CANDIDATE_FATE_PROMOTED:
      return Styled("strong", Say("promoted"));
    case v1::CANDIDATE_FATE_REFUSED:
      return Say("refused");
    case v1::CANDIDATE_FATE_INCONCLUSIVE:
      return Word("inconclusive");
    case v1::CANDIDATE_FATE_UNCHANGED:
      return Say("unchanged");
    case v1::CANDIDATE_FATE_UNPLAYABLE:
      return Say("cannot be played");
    default:
      return {};
  }
}

std::string LossText(double loss) { return fmt::format("{:.5g}", loss); }

Wording EvolveAnswer(const v1::Job& job) {
  const v1::Generation* champion = ChampionOf(job.evolve());
  const std::string& first = job.spec().engines(0).name();
  if (champion == nullptr) {
    return Say("{a} is still the champion after {generations}",
               {{"a", first}, {"generations", Amount(job.evolve().done(), "generation")}});
  }
  const std::string number = std::to_string(champion->number());
  if (!champion->has_estimate()) return Say("generation {n} is the champion", {{"n", number}});
  return Say("generation {n} is the champion: Elo {elo} against {a}",
             {{"n", number}, {"elo", EloText(champion->estimate())}, {"a", first}});
}

Table GenerationsTable(const v1::EvolveReport& evolve) {
  Table table{{Numbers(Say("Generation")),
               Numbers(Say("Positions")),
               Numbers(Say("Loss")),
               {Say("Candidate")},
               Numbers(Say("Test's games")),
               Numbers(Say("Elo against the first")),
               {Say("Version")}}};
  for (const v1::Generation& row : evolve.generations()) {
    if (!row.has_selfplay_job() && !row.has_training_job()) continue;
    table.rows.push_back(
        {std::to_string(row.number()),
         row.has_selfplay_job() ? LinkedToJob(row.selfplay_job(), Thousands(row.positions())) : "",
         row.has_loss() ? LinkedToJob(row.training_job(), LossText(row.loss())) : "",
         FateWording(row.fate()),
         row.has_test_job() ? LinkedToJob(row.test_job(), Thousands(row.test_games())) : "",
         row.has_estimate() ? LinkedToJob(row.match_job(), EloText(row.estimate())) : "",
         row.version()});
  }
  return table;
}

Section GenerationCharts(const v1::Job& job) {
  const Chart::Axis x{.title = Say("Generation"),
                      .format = "count",
                      .reach = {0, static_cast<double>(job.spec().evolve().generations())}};
  Chart strength{.title = Say("The champions' strength"),
                 .series = {{Say("Champions"), {{.tip = job.spec().engines(0).name()}}}},
                 .x = x,
                 .y = {.title = Say("Elo against the first"), .format = "signed"},
                 .is_joined = true};
  Chart loss{.title = Say("Training loss"),
             .series = {{Say("Loss")}},
             .x = x,
             .y = {.title = Say("Loss")},
             .is_joined = true};
  for (const v1::Generation& row : job.evolve().generations()) {
    const double number = row.number();
    if (row.has_loss()) {
      loss.series[0].points.push_back({.x = number,
                                       .y = row.loss(),
                                       .tip = LossText(row.loss()),
                                       .link = fmt::format("/jobs/{}", row.training_job())});
    }
    if (!row.has_estimate() || row.estimate().all_pairs_alike()) continue;
    strength.series[0].points.push_back({.x = number,
                                         .y = row.estimate().elo(),
                                         .y_error = row.estimate().elo_error(),
                                         .tip = EloText(row.estimate()),
                                         .link = fmt::format("/jobs/{}", row.match_job())});
  }
  Section section{Say("By generation")};
  if (strength.series[0].points.size() > 1) section.charts.push_back(std::move(strength));
  if (!loss.series[0].points.empty()) section.charts.push_back(std::move(loss));
  return section;
}

}  // namespace

Extent EvolveExtent(const v1::Job& job) {
  const uint64_t all = job.spec().evolve().generations();
  const uint64_t done = job.evolve().done();
  if (job.jobs().empty() || job.state() == v1::JOB_STATE_FINISHED)
    return {List({Amount(done, "generation"), Amount(job.games(), "game")})};
  const v1::Job& step = *job.jobs().rbegin();
  const Extent of_step = KindOf(step.spec())->extent(step);
  const Wording generation =
      Say("generation {n} of {all}",
          {{"n", Thousands(std::min(done + 1, all))}, {"all", Thousands(all)}});
  return {.text = List({generation, Word(KindOf(step.spec())->name), of_step.text}),
          .done = done,
          .left = all - done,
          .noun = "generation",
          .status = of_step.status,
          .is_open_ended = true};
}

void AddEvolveJson(const v1::Job& job, Json& json) {
  const v1::Generation* champion = ChampionOf(job.evolve());
  json["planned_generations"] = job.spec().evolve().generations();
  json["champion"] = job.evolve().champion();
  json["champion_version"] =
      champion != nullptr ? champion->version() : job.spec().engines(0).version();
  json["generations"] = Json::array();
  for (const v1::Generation& row : job.evolve().generations()) {
    Json entry = MessageJson(row);
    entry.erase("estimate");
    entry["promoted"] = row.fate() == v1::CANDIDATE_FATE_PROMOTED;
    AddEstimateJson(row.has_estimate() ? &row.estimate() : nullptr, entry);
    json["generations"].push_back(std::move(entry));
  }
}

void AddEvolveResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  const v1::Evolve& evolve = job.spec().evolve();
  const Table table = GenerationsTable(job.evolve());
  if (table.rows.empty()) return;
  report.answer = EvolveAnswer(job);
  const auto promoted = std::ranges::count(job.evolve().generations(), v1::CANDIDATE_FATE_PROMOTED,
                                           &v1::Generation::fate);
  report.facts.push_back(
      {Say("Promoted"), Say("{n} of {all}", {{"n", Thousands(promoted)},
                                             {"all", Amount(job.evolve().done(), "generation")}})});
  report.facts.push_back({"SPRT", List({HypothesesWording(evolve.sprt()),
                                        LimitsWording(LimitPairs(evolve.test_limits()))})});
  if (Section charts = GenerationCharts(job); !charts.charts.empty())
    report.sections.push_back(std::move(charts));
  report.sections.push_back({Say("Generations"), {table}});
  if (promoted == 0) return;
  report.sections.back().blocks.emplace_back(
      Say("Each Elo is from a match of {games} that had no part in choosing the champion.",
          {{"games", Amount(2 * evolve.match_pairs(), "game")}}));
  report.sections.push_back(
      {Say("What next"),
       {Say("`leitai job report {id} --output FILE` writes the champion's weights, and `leitai job "
            "extend {id} --generations N` goes on.",
            {{"id", std::to_string(job.id())}})}});
}

absl::StatusOr<ResultFile> ChampionsWeights(const v1::Job& job, JobReader& jobs,
                                            const std::optional<std::filesystem::path>& /*path*/) {
  const v1::Generation* champion = ChampionOf(job.evolve());
  ASSIGN_OR_RETURN(const v1::Job holder,
                   champion != nullptr ? jobs.Get(champion->test_job()) : job);
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(holder.spec()));
  const EngineSetup& engine = setup.engines.front();
  if (!engine.is_program() && engine.type->network != nullptr) {
    const std::string hash = NetworkHash(engine.spec);
    if (hash.empty())
      return absl::NotFoundError("no candidate was promoted, so there is no new network");
    return ResultFile{.sha256 = hash};
  }
  if (!engine.is_program()) {
    return ResultFile{
        SettingsFileText(fmt::format("{} for {}, the champion after {}.", engine.type->name,
                                     setup.game->Title(), Count(job.evolve().done(), "generation")),
                         {engine.spec.settings().begin(), engine.spec.settings().end()})};
  }
  const std::string& weights = job.spec().evolve().trainer().weights();
  const std::string hash = HashOfWeights(engine.spec.program(), weights);
  if (hash.empty())
    return absl::NotFoundError("no candidate was promoted, so the weights are still " + weights);
  return ResultFile{.sha256 = hash};
}

}  // namespace leitai
