#include "job/kinds/best/report.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/text.h"
#include "job/games/game_plan.h"
#include "job/games/job_book.h"
#include "job/games/results_json.h"
#include "job/games/results_report.h"
#include "job/games/setting_grid.h"
#include "job/games/setup_report.h"
#include "job/games/standing_report.h"
#include "job/kinds/reproduce.h"
#include "job/kinds/sprt/kind.h"
#include "job/report/figures.h"
#include "job/spec/version.h"
#include "job/versions/limit_flags.h"
#include "job/versions/program_spec.h"
#include "job/versions/stored_engine.h"

namespace leitai {
namespace {

const EngineSetup& EngineNamed(const JobSetup& setup, const std::string& name) {
  return *std::ranges::find(setup.engines, name,
                            [](const EngineSetup& engine) { return engine.spec.name(); });
}

// With its limits, if they are its own, and without its name or id.
std::string WinnerText(const JobSetup& setup, const std::string& winner) {
  const EngineSetup& engine = EngineNamed(setup, winner);
  EngineText text = TextOf(engine);
  std::erase_if(text.pairs, [](const EnginePair& pair) {
    return pair.key == "name" || pair.key == kVersionKey;
  });
  std::ranges::move(OwnLimits(setup.spec, engine.spec), std::back_inserter(text.pairs));
  return text.ToString();
}

// The engine as it would be without the sweep, if the engines differ in their settings alone. That
// is what its author plays with today. Otherwise, or if that is the winner, or its id would need
// the values of hidden variables, it is the runner-up.
v1::Engine BaseOf(const v1::Job& job, const JobSetup& setup) {
  const EngineSetup& winner = EngineNamed(setup, job.best().winner());
  const std::vector<SweptKey> swept = SweptKeys(setup.spec);
  v1::Engine base = winner.spec;
  base.clear_settings();
  for (const v1::Setting& setting : OwnSettings(winner)) {
    if (std::ranges::count(swept, setting.name(), &SweptKey::name) == 0)
      *base.add_settings() = setting;
  }
  if (std::cmp_equal(base.settings_size(), OwnSettings(winner).size()) ||
      !OwnLimits(setup.spec, winner.spec).empty() || base.program().environment_is_hidden())
    return EngineNamed(setup, job.best().standings(1).name()).spec;

  if (base.has_program()) base.set_version(VersionId(base));
  return base;
}

// On other openings than those that chose the winner.
std::string ConfirmingCommand(const v1::Job& job, const JobSetup& setup) {
  v1::Job test = job;
  v1::JobSpec& spec = *test.mutable_spec();
  spec.clear_engines();
  (*spec.add_engines() = EngineNamed(setup, job.best().winner()).spec).set_name("winner");
  (*spec.add_engines() = BaseOf(job, setup)).set_name("base");
  *spec.mutable_sprt() = DefaultSprt();
  DrawOtherOpenings(spec);
  return ReproducingCommand(test);
}

Wording BestAnswer(const v1::Job& job) {
  constexpr int kMaxNamed = 4;
  const v1::BestReport& best = job.best();
  const std::string within = fmt::format("{:g}", job.spec().best().within());
  if (!best.winner().empty())
    return Say("{a} is the best, or within {n} Elo of it",
               {{"a", NameWithCommit(job.spec(), best.winner())}, {"n", within}});
  return Say("{engines} are still in the running",
             {{"engines", best.running_size() > kMaxNamed
                              ? Amount(best.running_size(), "engine")
                              : List({best.running().begin(), best.running().end()}, "; ")}});
}

// Two engines have one difference, which is twice a rating against their mean.
Fact WinnersElo(const v1::BestReport& best) {
  v1::Standing shown = best.standings(0);
  const bool is_match = best.standings_size() == 2;
  if (is_match) {
    shown.set_elo(2 * shown.elo());
    if (shown.has_elo_error()) shown.set_elo_error(2 * shown.elo_error());
    if (shown.has_elo_min()) shown.set_elo_min(2 * shown.elo_min());
  }
  return {"Elo",
          Say("{elo} (95%) against {others}, from {games} after the choice",
              {{"elo", shown.has_elo_error() ? List({RatingText(shown), IntervalText(shown)}, " ")
                                             : IntervalText(shown)},
               {"others", is_match ? best.standings(1).name() : Say("the mean of all")},
               {"games", Amount(best.rating_games(), "game")}})};
}

std::vector<Chart> RoundCharts(const v1::BestReport& best) {
  constexpr int kMaxLines = 8;
  const Chart::Axis games{.title = Say("Games"), .format = "short", .is_logarithmic = true};
  Chart ratings{.title = Say("The leaders after each round"),
                .x = games,
                .y = {.title = "Elo", .format = "signed"},
                .is_joined = true,
                .height = 320};
  for (int i = 0; i < std::min(kMaxLines, best.contenders_size()); ++i) {
    const v1::Contender& contender = best.contenders(i);
    Chart::Series& series = ratings.series.emplace_back(Chart::Series{contender.name()});
    for (int round = 0; round < std::min<int>(contender.path_size(), contender.last_round());
         ++round)
      series.points.push_back(
          {static_cast<double>(best.round_games(round)), contender.path(round)});
  }
  Chart field{.title = Say("Engines in each round"),
              .series = {{Say("Engines")}},
              .x = games,
              .y = {.title = Say("Engines"), .format = "count", .reach = {0}},
              .is_joined = true,
              .height = 320};
  for (int round = 0; round < best.round_games_size(); ++round)
    field.series[0].points.push_back({static_cast<double>(best.round_games(round)),
                                      static_cast<double>(best.round_engines(round))});
  return {ratings, field};
}

Section Contenders(const v1::BestReport& best, const Report& report) {
  Table table{
      {{Say("Engine")}, {Say("Standing")}, Numbers(Say("Elo behind")), Numbers(Say("Games"))}};
  std::ranges::move(PaceColumns(), std::back_inserter(table.columns));
  for (int i = 0; i < best.standings_size(); ++i) {
    const v1::Standing& row = best.standings(i);
    const v1::Contender& contender = best.contenders(i);
    const Wording standing =
        row.name() == best.winner() ? Styled("strong", Say("winner"))
        : std::ranges::count(best.running(), row.name()) > 0
            ? Say("in the running")
            : Say("out after round {n}", {{"n", std::to_string(contender.last_round())}});
    table.rows.push_back(
        {NameCell(report, row.name()), standing,
         i == 0 || !row.has_elo()
             ? ""
             : fmt::format("{:.1f} ±{:.1f}", contender.behind(), contender.behind_error()),
         Thousands(GamesOf(row.score()))});
    std::ranges::move(PaceCells(row), std::back_inserter(table.rows.back()));
  }
  Section section{
      Say("Rounds"),
      {table,
       Say("These gaps are from the games that made the choice, so they flatter the leader.")}};
  ExplainShortSearches(std::vector(best.standings().begin(), best.standings().end()), section);
  if (!best.round_games().empty()) section.charts = RoundCharts(best);
  return section;
}

}  // namespace

Extent BestExtent(const v1::Job& job) {
  const v1::BestReport& best = job.best();
  return {.text = Amount(job.games(), "game"),
          .done = job.games(),
          .left = best.games_left(),
          .status = best.winner().empty() ? fmt::format("{} in the running", best.running_size())
                                          : "rating the winner",
          .is_open_ended = true};
}

void AddBestJson(const v1::Job& job, Json& json) {
  const v1::BestReport& best = job.best();
  json["within"] = job.spec().best().within();
  json.update(MessageJson(best));
  for (int i = 0; i < best.standings_size(); ++i)
    AddScoreJson(best.standings(i).score(), json["standings"][i]);
  AddScoreJson(best.first_mover(), json["first_mover"]);
  json["winner_engine"] = json["sprt_command"] = nullptr;
  const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  if (best.winner().empty() || best.standings().empty() || !setup.ok()) return;
  json["winner_engine"] = WinnerText(*setup, best.winner());
  json["sprt_command"] = ConfirmingCommand(job, *setup);
}

void AddBestResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::BestReport& best = job.best();
  report.answer = BestAnswer(job);
  if (!best.winner().empty())
    report.facts.push_back({Say("Winner"), WinnerText(setup, best.winner())});
  if (best.rating_games() > 0) report.facts.push_back(WinnersElo(best));
  report.facts.push_back(
      {Say("Games"), Say("{n} in {rounds}",
                         {{"n", Thousands(job.games())},
                          {"rounds", Amount(std::max(best.round_games_size(), 1), "round")}})});
  AddEndings(best.endings(), best.first_mover(), setup.game->type().side_names[kFirst], report);
  report.sections.push_back(Contenders(best, report));
  std::vector standings(best.standings().begin(), best.standings().end());
  AddClocks(standings, report);
  // On one scale with the rest, the winner's rating is the one that chose it.
  for (int i = 0; i < best.contenders_size(); ++i) {
    if (GamesOf(standings[i].score()) > 0) standings[i].set_elo(-best.contenders(i).behind());
  }
  AddSettingGrid(job.spec(), standings, Say("Elo against the leader"), report);
  if (best.winner().empty()) return;

  report.sections.push_back(
      {Say("What next"),
       {Say("This test would confirm the winner:"), Verbatim{ConfirmingCommand(job, setup)}}});
}

}  // namespace leitai
