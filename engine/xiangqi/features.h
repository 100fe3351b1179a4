// What `modern` looks at on a Xiangqi board. Each feature has a weight for the middle game and one
// for the ending, and each of those is a setting.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/game/settings.h"
#include "engine/xiangqi/types.h"

namespace leitai::xiangqi {

// A family of features.
struct Family {
  std::string_view term;
  std::string_view name;
  // The members' names with spaces between them; if empty, they are numbered from 0.
  std::string_view labels;
  int size;
  std::string_view help;
};

inline constexpr std::string_view kAllButGeneral = "advisor elephant horse chariot cannon soldier";
inline constexpr std::string_view kAttackingKinds = "horse chariot cannon soldier";
inline constexpr std::string_view kLongKinds = "horse chariot cannon";

// clang-format off
inline constexpr auto kFamilies = std::to_array<Family>({
  {"material", "value", kAllButGeneral, 6, "for each such piece"},
  {"material", "pair", kLongKinds, 3, "for having both"},
  {"material", "last", kLongKinds, 3, "for having any"},
  {"material", "cannon_mount", "advisor elephant", 2, "for each cannon and each such guard of its own"},
  {"mobility", "horse_moves", "", 9, "a horse with so many moves that no guard or soldier covers"},
  {"mobility", "chariot_moves", "", 16, "a chariot with so many moves that no lesser piece covers"},
  {"mobility", "cannon_moves", "", 8, "a cannon with twice so many moves"},
  {"mobility", "general_moves", "", 4, "a general with so many safe steps"},
  {"mobility", "horse_legs", "blocked", 1, "for each point that a blocked leg keeps a horse from"},
  {"mobility", "chariot_file", "moves", 1, "for each empty point that a chariot sees on its file"},
  {"safety", "guards", "a0e0 a0e1 a0e2 a1e0 a1e1 a1e2 a2e0 a2e1 a2e2", 9, "so many advisors and elephants"},
  {"safety", "linked", "advisors elephants", 2, "two guards that protect each other"},
  {"safety", "no_advisor", kAttackingKinds, 4, "for each such piece and each advisor that the enemy lacks"},
  {"safety", "no_elephant", kAttackingKinds, 4, "for each such piece and each elephant that the enemy lacks"},
  {"safety", "palace_attack", kAttackingKinds, 4, "for each point of the enemy palace that this kind attacks"},
  {"safety", "palace_attackers", "", 6, "so many pieces attack the enemy palace"},
  {"safety", "palace_holes", "", 4, "so many attacked palace points that only the general covers"},
  {"safety", "invaders", "", 6, "so many pieces in the enemy's last four ranks"},
  {"safety", "invaded_gaps", "", 6, "with so many invaders, for each guard that the enemy lacks"},
  {"safety", "wing_majority", "", 4, "so many more invaders than defenders on one wing"},
  {"safety", "safe_check", kLongKinds, 3, "this kind can check from a point that is not attacked"},
  {"safety", "risky_check", kLongKinds, 3, "this kind can check, but only from attacked points"},
  {"safety", "general_file", "open screened", 2, "the general's file has no piece, or one, up to the enemy palace"},
  {"patterns", "cannon_file", "", 4, "a cannon on the enemy general's file, with so many pieces between"},
  {"patterns", "cannon_rank", "", 4, "a cannon on the enemy general's rank, with so many pieces between"},
  {"patterns", "chariot_line", "", 3, "a chariot in line with the enemy general, with so many pieces between"},
  {"patterns", "cannon_aim", "hollow smothered backed", 3, "a cannon faces the general from afar; pins a horse next to it; pins, with a chariot invading"},
  {"patterns", "pinned", kAllButGeneral, 6, "such an enemy piece is pinned to its general"},
  {"patterns", "horse_check", "near", 1, "a horse is one move from a point where it would check, legs aside"},
  {"patterns", "linked_soldiers", "across", 1, "for each soldier across the river that another protects"},
  {"patterns", "soldier_distance", "", 6, "a soldier across the river, so many steps and one from the enemy general"},
  {"patterns", "protected", kAttackingKinds, 4, "such a piece is protected"},
  {"threats", "loose", kAllButGeneral, 6, "such an enemy piece is attacked and unprotected"},
  {"threats", "harried", kLongKinds, 3, "such an enemy piece is attacked by a lesser one"},
  {"threats", "pressed", kAllButGeneral, 6, "such an enemy piece is attacked but protected"},
  {"threats", "threat", "now double", 2, "the mover has a loose or harried target; a side has two"},
  {"tempo", "tempo", "mover", 1, "for the side to move"},
});
// clang-format on

// The first feature of a family.
consteval int Feature(std::string_view name) {
  int first = 0;
  for (size_t i = 0; kFamilies.at(i).name != name; ++i) first += kFamilies[i].size;
  return first;
}

// After the families come the places: a feature for each kind of piece on each point that it can
// reach, with the two wings alike.
inline constexpr int kFirstPlace = Feature(kFamilies.back().name) + kFamilies.back().size;
inline constexpr int kFeatures = kFirstPlace + 6 + 3 + 4 + 3 * 50 + 31;

int PlaceFeature(Piece piece, Square square);

// A weight for the middle game and one for the ending.
struct Phased {
  Phased& operator+=(Phased other) { return *this = {middle + other.middle, end + other.end}; }
  Phased operator*(int count) const { return {middle * count, end * count}; }
  bool operator==(const Phased&) const = default;

  int middle = 0;
  int end = 0;
};

using FeatureWeights = std::array<Phased, kFeatures>;

// Fitted to self-play: see docs/builtin.md.
extern const FeatureWeights kFittedWeights;

// Two for each feature, in order: the middle game's and the ending's.
std::vector<SettingSpec> FeatureSpecs();

}  // namespace leitai::xiangqi
