#include "job/games/standing_report.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/time.h"
#include "job/report/figures.h"

namespace leitai {

std::string WinsDrawsLosses(const v1::Score& score) {
  return fmt::format("{}-{}-{}", score.wins(), score.draws(), score.losses());
}

std::string ShareText(const v1::Score& score) {
  return GamesOf(score) == 0 ? "" : Percent(PointsOf(score) / GamesOf(score));
}

std::vector<Table::Column> PaceColumns() {
  return {Numbers(Say("Nodes/s")), Numbers(Say("Depth")), Numbers(Say("Time/move")),
          Numbers(Say("Forfeits"))};
}

std::vector<Wording> PaceCells(const v1::Standing& row) {
  return {row.has_nps()              ? ShortNumber(row.nps())
          : row.searches_too_short() ? Say("too short")
                                     : "",
          row.has_mean_depth() ? fmt::format("{:.1f}", row.mean_depth()) : "",
          row.has_seconds_per_move() ? DurationText(FromSeconds(row.seconds_per_move())) : "",
          row.forfeits() > 0 ? Thousands(row.forfeits()) : ""};
}

void ExplainShortSearches(std::span<const v1::Standing> standings, Section& section) {
  if (std::ranges::none_of(standings, &v1::Standing::searches_too_short)) return;
  section.blocks.emplace_back(
      Say("Searches that are too short are mostly overhead, so they give no nodes a second; "
          "`leitai speed` measures that."));
}

Wording NameCell(const Report& report, const std::string& name) {
  return Styled("name", LinkedToGames(report.job, {{"engine", name}}, name));
}

std::string RatingText(const v1::Standing& row) {
  if (!row.has_elo()) return "";
  return (row.bound() == v1::RATING_BOUND_UNSPECIFIED ? "" : "~ ") + SignedNumber(row.elo());
}

Wording IntervalText(const v1::Standing& row) {
  if (row.has_elo_error()) return fmt::format("±{:.1f}", row.elo_error());
  if (row.has_elo_min()) return "> " + SignedNumber(row.elo_min());
  if (row.has_elo_max()) return "< " + SignedNumber(row.elo_max());
  return row.has_elo() ? Say("bound") : Say("not enough data");
}

Wording Caveat(const v1::Standing& row) { return row.has_elo_error() ? "" : IntervalText(row); }

Chart RatingsChart(std::span<const v1::Standing> standings) {
  Chart chart{.title = Say("Ratings with their 95% intervals"),
              .series = {{"Elo"}},
              .x = {.title = "Elo", .format = "signed"},
              .height = 70 + 30 * static_cast<int>(standings.size())};
  for (const v1::Standing& row : standings) {
    if (row.has_elo()) {
      chart.series[0].points.push_back(
          {.x = row.elo(),
           .y = static_cast<double>(chart.y.names.size()),
           .x_error = row.elo_error(),
           .label = Caveat(row),
           .tip = List({row.name() + ":", RatingText(row), IntervalText(row)}, " ")});
    }
    chart.y.names.push_back(fmt::format("{}. {}", chart.y.names.size() + 1, row.name()));
  }
  return chart;
}

}  // namespace leitai
