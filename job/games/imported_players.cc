#include "job/games/imported_players.h"

#include <algorithm>
#include <array>

#include "base/status.h"
#include "engine/game/types.h"
#include "job/spec/version.h"

namespace leitai {

absl::StatusOr<std::array<int, 2>> ImportedPlayers::Add(const Record& record) {
  std::array<int, 2> numbers{};
  for (const Side side : kSides) {
    const RecordedVersion& recorded = record.versions[side];
    // Another program's tag of that name may hold the likes of "1.0".
    const Version version =
        IsVersionId(recorded.id) ? Version(recorded.id, recorded.limits) : Version();
    const auto [known, is_new] =
        numbers_.try_emplace({record.players[side], version}, static_cast<int>(entries_.size()));
    if (is_new) entries_.push_back({record.players[side], version, recorded.commit});
    if (entries_.size() > kMaxPlayers)
      return BadInput("ratings are limited to {} players", kMaxPlayers);
    numbers[side] = known->second;
  }
  if (entries_[numbers[kFirst]].version == entries_[numbers[kSecond]].version)
    met_themselves_.insert(entries_[numbers[kFirst]].version);
  return numbers;
}

std::vector<ImportedPlayers::Player> ImportedPlayers::Resolve(
    std::vector<int>& players_by_number) const {
  // The first entry of each player.
  std::vector<const Entry*> firsts;
  std::map<std::pair<std::string, Version>, int> known;
  for (const Entry& entry : entries_) {
    const bool by_name = entry.version.first.empty() || met_themselves_.contains(entry.version);
    const auto [player, is_new] = known.try_emplace({by_name ? entry.name : "", entry.version},
                                                    static_cast<int>(firsts.size()));
    if (is_new) firsts.push_back(&entry);
    players_by_number.push_back(player->second);
  }
  std::map<std::string, std::vector<const Entry*>> namesakes;
  for (const Entry* entry : firsts) namesakes[entry->name].push_back(entry);
  std::vector<Player> players;
  for (const Entry* entry : firsts) {
    const auto& [id, limits] = entry->version;
    const std::vector<const Entry*>& others = namesakes[entry->name];
    const auto is_shared = [&](const auto& part) {
      return std::ranges::count(others, part(*entry),
                                [&](const Entry* other) { return part(*other); }) > 1;
    };
    std::string mark = entry->commit.substr(0, kShownCommitLength);
    if (mark.empty() ||
        is_shared([](const Entry& e) { return e.commit.substr(0, kShownCommitLength); }))
      mark = id;
    if (is_shared([](const Entry& e) { return e.version.first; })) mark += " " + limits;
    const bool needs_mark = others.size() > 1 && !id.empty();
    players.push_back({needs_mark ? fmt::format("{} ({})", entry->name, mark) : entry->name, id});
  }
  return players;
}

}  // namespace leitai
