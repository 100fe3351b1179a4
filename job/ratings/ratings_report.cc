#include "job/ratings/ratings_report.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/registry.h"
#include "job/games/standing_report.h"
#include "job/report/figures.h"

namespace leitai {
namespace {

// More points than this make no chart that can be read.
constexpr size_t kMaxCharted = 40;

Wording ConditionsOfList(const v1::RatingList& list) {
  const auto game = MakeGame(list.game(), {list.rules().begin(), list.rules().end()});
  const std::string title = game.ok() ? (*game)->Title() : list.game();
  std::vector<Wording> parts;
  for (const std::string_view part : Split(title, ','))
    parts.push_back(Word(std::string(Trim(part))));
  if (game.ok() && std::cmp_not_equal(list.rules_version(), (*game)->type().rules_version))
    parts.push_back(
        Say("earlier rules, version {n}", {{"n", std::to_string(list.rules_version())}}));
  parts.emplace_back(list.book());
  if (list.opening_plies() > 0)
    parts.push_back(Say("openings of {n} plies", {{"n", std::to_string(list.opening_plies())}}));
  if (list.book().empty() && list.opening_plies() == 0)
    parts.push_back(Say("from the normal start"));
  parts.emplace_back(list.referee());
  return List(parts);
}

void AddGroup(std::span<const v1::RatedPlayer* const> group, Section& section) {
  Table table{{Numbers("#"),
               {Say("Engine")},
               {Say("Limits")},
               Numbers("Elo"),
               Numbers("95%"),
               Numbers(Say("Games")),
               Numbers(Say("Score")),
               {Say("Version")},
               {Say("Subject")}}};
  std::vector<v1::Standing> standings;
  for (const v1::RatedPlayer* player : group) {
    const v1::Standing& row = standings.emplace_back(player->standing());
    table.rows.push_back({std::to_string(standings.size()),
                          Styled("name", LinkedToJob(player->job(), row.name())), player->limits(),
                          RatingText(row), IntervalText(row), Thousands(player->games()),
                          Percent(player->points() / static_cast<double>(player->games())),
                          row.version(), Printable(player->subject(), 50)});
  }
  if (group.front()->group() > 0)
    section.blocks.emplace_back(
        Say("No game connects these with the players above, so they have a scale of their own:"));
  section.blocks.emplace_back(std::move(table));
  if (group.front()->group() == 0 && standings.size() <= kMaxCharted)
    section.charts.push_back(RatingsChart(standings));
}

Section ListSection(const v1::RatingList& list) {
  Section section{Say("Ratings")};
  section.blocks.emplace_back(
      Say("{conditions}: {games} in {jobs}; {origin}.",
          {{"conditions", ConditionsOfList(list)},
           {"games", Amount(list.games(), "game")},
           {"jobs", Amount(list.jobs(), "job")},
           {"origin", list.anchor().empty() ? Say("the mean is 0")
                                            : Say("{name} is 0", {{"name", list.anchor()}})}}));
  std::map<uint32_t, std::vector<const v1::RatedPlayer*>> groups;
  for (const v1::RatedPlayer& player : list.players()) groups[player.group()].push_back(&player);
  for (const auto& [number, group] : groups) AddGroup(group, section);

  std::map<std::string, std::vector<Wording>> pairings;
  for (const v1::SuggestedPairing& pairing : list.suggestions())
    pairings[pairing.reason()].push_back(
        Say("{a} against {b}", {{"a", pairing.engine()}, {"b", pairing.opponent()}}));
  if (pairings.contains("connect"))
    section.blocks.emplace_back(Say("To connect the list, play {pairings}.",
                                    {{"pairings", List(pairings["connect"], "; ")}}));
  if (pairings.contains("sharpen"))
    section.blocks.emplace_back(
        Say("To sharpen it, play {pairings}.", {{"pairings", List(pairings["sharpen"], "; ")}}));
  if (list.stopped_tests() > 0) {
    section.blocks.emplace_back(
        Say("The intervals are widened for {tests} that stopped at a verdict; matches of a fixed "
            "length narrow them most.",
            {{"tests", Amount(list.stopped_tests(), "test")}}));
  }
  return section;
}

Json PlayerJson(const v1::RatedPlayer& player) {
  const Json rating = MessageJson(player.standing());
  Json json = {{"name", rating["name"]}, {"version", rating["version"]}};
  // Only the first group's ratings are on the list's scale.
  for (const char* key : {"elo", "elo_error", "bound", "elo_min", "elo_max"})
    json[key] = player.group() == 0 ? rating[key] : Json();
  json.update(MessageJson(player));
  json.erase("standing");
  json.update({{"group_elo", rating["elo"]},
               {"group_elo_error", rating["elo_error"]},
               {"score", player.points() / static_cast<double>(player.games())}});
  return json;
}

}  // namespace

Report RatingsReport(const v1::GetRatingsResponse& ratings) {
  Report report{.kind = "ratings", .title = Say("Ratings"), .outcome = "ratings"};
  uint64_t players = 0;
  for (const v1::RatingList& list : ratings.lists()) {
    players += list.players_size();
    report.sections.push_back(ListSection(list));
  }
  report.answer =
      players == 0 ? Say("no stored tournament or test has games between two versions")
                   : Say("{players} in {lists}", {{"players", Amount(players, "player")},
                                                  {"lists", Amount(ratings.lists_size(), "list")}});
  report.warnings =
      GroupRemarks(std::vector(ratings.remarks().begin(), ratings.remarks().end()), true);
  return report;
}

Json RatingsJson(const v1::GetRatingsResponse& ratings) {
  Json lists = Json::array();
  for (const v1::RatingList& list : ratings.lists()) {
    Json standings = Json::array();
    for (const v1::RatedPlayer& player : list.players()) standings.push_back(PlayerJson(player));
    lists.push_back({{"conditions",
                      {{"game", list.game()},
                       {"rules", RulesJson(list.rules())},
                       {"rules_version", list.rules_version()},
                       {"book", OrNull(std::string_view(list.book()))},
                       {"opening_plies", OrNull(list.opening_plies() > 0, list.opening_plies())},
                       {"referee", OrNull(std::string_view(list.referee()))}}},
                     {"anchor", OrNull(std::string_view(list.anchor()))},
                     {"jobs", list.jobs()},
                     {"stopped_tests", list.stopped_tests()},
                     {"games", list.games()},
                     {"standings", std::move(standings)},
                     {"suggestions", MessagesJson(list.suggestions())}});
  }
  return {{"lists", std::move(lists)}};
}

}  // namespace leitai
