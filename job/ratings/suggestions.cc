#include "job/ratings/suggestions.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace leitai {
namespace {

constexpr size_t kMaxOfEachReason = 3;

// A bound is less sure than any estimate.
double DoubtOf(const v1::Standing* row) { return row->has_elo_error() ? row->elo_error() : 1e6; }

void Suggest(const v1::Standing& engine, const v1::Standing& opponent, const std::string& reason,
             v1::RatingList& list) {
  for (const v1::SuggestedPairing& earlier : list.suggestions()) {
    if (std::minmax(earlier.engine(), earlier.opponent()) ==
        std::minmax(engine.name(), opponent.name()))
      return;
  }
  v1::SuggestedPairing& pairing = *list.add_suggestions();
  pairing.set_engine(engine.name());
  pairing.set_opponent(opponent.name());
  pairing.set_reason(reason);
}

}  // namespace

void SuggestPairings(v1::RatingList& list) {
  std::vector<std::vector<const v1::Standing*>> groups;
  for (const v1::RatedPlayer& player : list.players()) {
    groups.resize(player.group() + 1);
    groups.back().push_back(&player.standing());
  }
  // A group's surest player ties the rest of it in best.
  const auto surest = [](const std::vector<const v1::Standing*>& group) {
    return std::ranges::min(group, {}, DoubtOf);
  };
  for (size_t group = 1; group < std::min(groups.size(), kMaxOfEachReason + 1); ++group)
    Suggest(*surest(groups[group]), *surest(groups[0]), "connect", list);

  const std::vector<const v1::Standing*>& main = groups.front();
  if (main[0]->elo() - main[1]->elo() < std::hypot(DoubtOf(main[0]), DoubtOf(main[1])))
    Suggest(*main[0], *main[1], "sharpen", list);
  // The least sure players, each against a sure one that is near enough for their games to tell.
  std::vector<const v1::Standing*> doubtful = main;
  std::ranges::stable_sort(doubtful, std::greater(), DoubtOf);
  doubtful.resize(std::min(main.size() / 2, kMaxOfEachReason - 1));
  for (const v1::Standing* player : doubtful) {
    const auto cost = [&](const v1::Standing* other) {
      return other == player ? HUGE_VAL
                             : DoubtOf(other) + std::abs(other->elo() - player->elo()) / 4;
    };
    Suggest(*player, *std::ranges::min(main, {}, cost), "sharpen", list);
  }
}

}  // namespace leitai
