#include "job/kinds/history/report.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "job/kinds/build/range_report.h"
#include "job/kinds/history/changes.h"
#include "job/report/figures.h"

namespace leitai {
namespace {

// The marked changes, by their commits.
using Marks = std::multimap<std::string, const v1::Change*>;

Wording DirectionOf(const v1::Change& change) {
  if (change.what() == "speed") return change.size() > 1 ? Say("slower") : Say("faster");
  return change.size() < 0 ? Say("weaker") : Say("stronger");
}

Wording MarkOf(const Marks& marks, const std::string& commit, const std::string& what = "") {
  std::vector<Wording> words;
  for (auto [mark, end] = marks.equal_range(commit); mark != end; ++mark) {
    if (what.empty() || mark->second->what() == what) words.push_back(DirectionOf(*mark->second));
  }
  return List(words);
}

Wording ChangeWording(const v1::JobSpec& spec, const v1::Change& change, bool is_drift) {
  const std::vector<std::pair<std::string, Wording>> values = {
      {"commit", CommitText(spec, change.commit())},
      {"direction", DirectionOf(change)},
      {"size", SizeWording(change.what() == "speed", change.size(), change.size_error())}};
  return is_drift ? Say("the range as a whole is {direction}, by no one commit: {size}", values)
                  : Say("{commit} is {direction}: {size}", values);
}

void AddChanges(const v1::Job& job, Report& report) {
  constexpr size_t kMaxInHead = 8;
  const v1::HistoryReport& history = job.history();
  std::vector<Wording> regressions;
  std::vector<Wording> others;
  for (const bool is_drift : {false, true}) {
    for (const v1::Change& change : is_drift ? history.drifts() : history.changes())
      (change.is_regression() ? regressions : others)
          .push_back(ChangeWording(job.spec(), change, is_drift));
  }
  const auto measured = std::count_if(
      history.commits().begin(), history.commits().begin() + static_cast<int>(history.done()),
      [](const v1::CommitStanding& row) { return row.error().empty(); });
  const std::vector<std::pair<std::string, Wording>> values = {
      {"commits", Amount(measured, "commit")}};
  if (!regressions.empty()) {
    report.answer = regressions.front();
  } else if (!history.commits().rbegin()->error().empty()) {
    report.answer = Say("the last commit cannot be played");
  } else if (measured < 2) {
    report.answer = Say("no two commits have been compared");
  } else if (job.state() == v1::JOB_STATE_FINISHED && HasUnmeasuredCommit(history)) {
    report.answer = Say("some commits could not be timed");
  } else {
    report.answer = others.empty() ? Say("no change is found in {commits}", values)
                                   : Say("no regression stands in {commits}", values);
  }
  for (size_t i = 1; i < std::min(regressions.size(), kMaxInHead); ++i)
    report.facts.push_back({Say("Also"), regressions[i]});
  for (size_t i = 0; i < std::min(others.size(), kMaxInHead); ++i)
    report.facts.push_back({Say("Change"), others[i]});
}

Table CommitsTable(const v1::HistoryReport& history, const Marks& marks) {
  Table table{{{Say("Commit")},
               Numbers("Elo"),
               Numbers(Say("Against parent")),
               Numbers(Say("Time ratio")),
               Numbers(Say("Against parent")),
               {Say("Change")},
               {Say("Subject")}}};
  bool is_first = true;
  for (const v1::CommitStanding& row : history.commits()) {
    if (!row.has_build_job()) break;
    const bool is_origin = row.error().empty() && std::exchange(is_first, false);
    Wording change = MarkOf(marks, row.commit());
    if (row.same_program()) change = Say("same program");
    if (!row.error().empty()) change = Say("cannot be played");
    if (change.empty() && row.nodes_changed()) change = Styled("muted", Say("other nodes"));
    table.rows.push_back(
        {LinkedToJob(row.build_job(), ShortCommit(row.commit(), row.tag())),
         !row.has_elo() ? ""
         : is_origin    ? "0.0"
                        : EloWithError(row.elo(), row.elo_error()),
         row.has_parent_elo()
             ? LinkedToGames(row.games_job(), {},
                             EloWithError(row.parent_elo(), row.parent_elo_error()))
             : "",
         !row.has_time_ratio() ? ""
         : is_origin           ? "1.000"
                               : RatioWithError(row.time_ratio(), row.time_ratio_error()),
         row.has_parent_time_ratio()
             ? LinkedToJob(row.speed_job(),
                           RatioWithError(row.parent_time_ratio(), row.parent_time_ratio_error()))
             : "",
         change, Printable(row.subject(), 60)});
  }
  return table;
}

Chart CommitsChart(const v1::HistoryReport& history, const Marks& marks, bool is_speed) {
  Chart chart{
      .title = is_speed ? Say("Time to depth by commit") : Say("Strength by commit"),
      .series = {{Say("Commits")}, {Say("Marked changes")}},
      .x = {.title = Say("Commits after the first"),
            .format = "count",
            .reach = {0, history.commits_size() - 1.0}},
      .y = {.title = is_speed ? Say("Time ratio") : "Elo", .format = is_speed ? "plain" : "signed"},
      .height = 320};
  for (int place = 0; place < history.commits_size(); ++place) {
    const v1::CommitStanding& row = history.commits(place);
    if (!(is_speed ? row.has_time_ratio() : row.has_elo())) continue;
    const Wording mark = MarkOf(marks, row.commit(), is_speed ? "speed" : "strength");
    const std::string name = ShortCommit(row.commit(), row.tag());
    Chart::Point point{.x = static_cast<double>(place),
                       .y = is_speed ? row.time_ratio() : row.elo(),
                       .y_error = is_speed ? row.time_ratio_error() : row.elo_error(),
                       .label = mark.empty() ? Wording(row.tag()) : List({name, mark}, " "),
                       .link = fmt::format("/jobs/{}", row.build_job())};
    point.tip =
        List({name + " " + row.subject(), SizeWording(is_speed, point.y, point.y_error)}, ": ");
    if (row.has_games_job() && !is_speed)
      point.link = fmt::format("/jobs/{}/games", row.games_job());
    if (row.has_speed_job() && is_speed) point.link = fmt::format("/jobs/{}", row.speed_job());
    chart.series[mark.empty() ? 0 : 1].points.push_back(std::move(point));
  }
  return chart;
}

}  // namespace

Extent HistoryExtent(const v1::Job& job) {
  const uint64_t all = job.spec().range().commits_size();
  const uint64_t done = job.history().done();
  const Wording commits =
      done == all
          ? Amount(all, "commit")
          : Say("{done} of {all}", {{"done", Thousands(done)}, {"all", Amount(all, "commit")}});
  return {.text = List({commits, job.games() == 0 ? "" : Amount(job.games(), "game")}),
          .done = done,
          .left = all - done,
          .noun = "commit",
          .games_left = job.spec().history().by() == v1::MEASURE_SPEED
                            ? 0
                            : (all - done) * 2 * job.spec().history().pairs()};
}

void AddHistoryJson(const v1::Job& job, Json& json) {
  json["by"] = MessageJson(job.spec().history())["by"];
  json["follow"] = OrNull(std::string_view(job.spec().range().follow()));
  if (!job.history().commits().empty()) json.update(MessageJson(job.history()));
}

void AddHistoryResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::HistoryReport& history = job.history();
  if (history.done() == 0 || history.commits().empty()) return;
  AddChanges(job, report);
  report.facts.push_back(RangeFact(job.spec()));
  const bool has_games = job.spec().history().by() != v1::MEASURE_SPEED;
  if (has_games) {
    report.facts.push_back(
        {Say("Games"),
         List({Say("{n} for each comparison", {{"n", Thousands(2 * job.spec().history().pairs())}}),
               Say("{n} played", {{"n", Thousands(job.games())}}),
               history.borrowed_games() == 0
                   ? ""
                   : Say("{n} from earlier histories",
                         {{"n", Thousands(history.borrowed_games())}})})});
  }
  if (history.depth() > 0) report.facts.push_back(DepthFact(history.depth()));

  if (!has_games) report.facts.push_back(TimingSetupFact(setup));

  Marks marks;
  for (const v1::Change& change : history.changes()) marks.emplace(change.commit(), &change);
  Section charts{Say("By commit")};
  if (has_games) charts.charts.push_back(CommitsChart(history, marks, false));
  if (history.depth() > 0) charts.charts.push_back(CommitsChart(history, marks, true));
  report.sections.push_back(std::move(charts));
  report.sections.push_back({Say("Commits"),
                             {CommitsTable(history, marks),
                              Say("Elo and time are against the first commit. A change is marked "
                                  "only if chance cannot account for it over the whole range.")}});
}

}  // namespace leitai
