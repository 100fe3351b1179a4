#include "job/kinds/sprt/report.h"

#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/game/types.h"
#include "job/games/results_json.h"
#include "job/games/results_report.h"
#include "job/games/setup_report.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

std::string_view ModelName(const v1::Sprt& sprt) {
  return sprt.model() == v1::ELO_MODEL_LOGISTIC ? "logistic" : "normalized";
}

}  // namespace

Wording HypothesesWording(const v1::Sprt& sprt) {
  const auto number = [](double value) { return fmt::format("{:g}", value); };
  return Say("{model} Elo [{elo0}, {elo1}], alpha {alpha}, beta {beta}",
             {{"model", Word(std::string(ModelName(sprt)))},
              {"elo0", number(sprt.elo0())},
              {"elo1", number(sprt.elo1())},
              {"alpha", number(sprt.alpha())},
              {"beta", number(sprt.beta())}});
}

std::string LlrText(const v1::SprtReport& report) {
  return fmt::format("LLR {:.2f} ({:.2f}, {:.2f})", report.llr(), report.lower_bound(),
                     report.upper_bound());
}

Wording SprtAnswer(const v1::Job& job) {
  const v1::JobSpec& spec = job.spec();
  const bool passed = job.verdict() == v1::VERDICT_PASSED;
  // The verdict rejects this difference.
  const double rejected = passed ? spec.sprt().elo0() : spec.sprt().elo1();
  const std::vector<std::pair<std::string, Wording>> values = {
      {"a", NameWithCommit(spec, spec.engines(0).name())},
      {"b", NameWithCommit(spec, spec.engines(1).name())},
      {"n", fmt::format("{:g}", std::abs(rejected))}};
  if (passed) {
    return rejected >= 0 ? Say("{a} is stronger than {b}", values)
                         : Say("{a} is not {n} Elo weaker than {b}", values);
  }
  if (job.verdict() == v1::VERDICT_FAILED) {
    return rejected <= 0 ? Say("{a} is weaker than {b}", values)
                         : Say("{a} is not {n} Elo stronger than {b}", values);
  }
  return job.verdict() == v1::VERDICT_INCONCLUSIVE
             ? Say("the test of {a} against {b} ended with no verdict; `job extend` adds games",
                   values)
             : Say("the test of {a} against {b} has no verdict yet", values);
}

Chart LlrChart(const v1::SprtReport& report) {
  Chart chart{
      .title = Say("The log-likelihood ratio between its bounds"),
      .series = {{"LLR"}},
      .x = {.title = Say("Pairs"), .format = "count", .reach = {0}},
      .y = {.title = "LLR", .reach = {1.15 * report.lower_bound(), 1.15 * report.upper_bound()}},
      .levels = {{report.upper_bound(), Say("passes")}, {report.lower_bound(), Say("fails")}},
      .is_joined = true,
      .height = 320};
  for (int i = 0; i < report.llr_path_size(); ++i)
    chart.series[0].points.push_back(
        {static_cast<double>(report.path_pairs(i)), report.llr_path(i)});
  return chart;
}

std::vector<Wording> TestRoles() { return {Say("new"), Say("base")}; }

void AddSprtJson(const v1::Sprt& sprt, const v1::SprtReport& report, Json& json) {
  json.update({{"model", ModelName(sprt)},
               {"elo0", sprt.elo0()},
               {"elo1", sprt.elo1()},
               {"alpha", sprt.alpha()},
               {"beta", sprt.beta()},
               {"llr", report.llr()},
               {"lower_bound", report.lower_bound()},
               {"upper_bound", report.upper_bound()},
               {"pairs", report.pairs()},
               {"games_left", OrNull(report.has_games_left(), report.games_left())}});
}

Extent SprtExtent(const v1::Job& job) {
  const uint64_t left = job.sprt().games_left();
  const Wording played = Amount(job.games(), "game");
  return {.text = left == 0 || job.games() == 0
                      ? played
                      : Say("{games}, and about {n} to go",
                            {{"games", played}, {"n", ShortNumber(left)}}),
          .done = job.games(),
          .left = left,
          .status = fmt::format("LLR {:.2f} {}", job.sprt().llr(), ModelName(job.spec().sprt())),
          .is_open_ended = true};
}

void AddSprtJobJson(const v1::Job& job, Json& json) {
  if (job.has_sprt()) AddSprtJson(job.spec().sprt(), job.sprt(), json);
  if (!job.sprt().has_match()) return;
  AddTournamentJson(job.sprt().match(), json);
  json.update({{"path_pairs", job.sprt().path_pairs()}, {"llr_path", job.sprt().llr_path()}});
}

void AddSprtResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::TournamentReport& match = job.sprt().match();
  const v1::Pairing& pairing = match.pairings(0);
  const bool has_stopped =
      job.verdict() == v1::VERDICT_PASSED || job.verdict() == v1::VERDICT_FAILED;
  report.answer = SprtAnswer(job);
  report.facts.push_back({"Elo", has_stopped && !pairing.estimate().all_pairs_alike()
                                     ? Say("{elo} (95%, allowing for the test's stopping)",
                                           {{"elo", EloText(pairing.estimate())}})
                                     : EloText(pairing.estimate()) + " (95%)"});
  report.facts.push_back(
      {"SPRT", List({LlrText(job.sprt()), HypothesesWording(job.spec().sprt())})});
  report.facts.push_back(GamesFact(pairing));
  AddEndings(match.endings(), match.first_mover(), setup.game->type().side_names[kFirst], report);
  report.sections.push_back({.title = Say("The test"), .charts = {LlrChart(job.sprt())}});
  const std::vector standings(match.standings().begin(), match.standings().end());
  AddPace(standings, report);
  AddClocks(standings, report);
}

}  // namespace leitai
