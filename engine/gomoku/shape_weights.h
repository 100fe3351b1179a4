// The weights of Gomoku's `modern`: for its evaluation, and for the order of its moves.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "engine/game/engine.h"
#include "engine/gomoku/shape_board.h"

namespace leitai::gomoku {

// A point's features are each line that makes a two or more, and each pair of such a line and
// another that is alive.
inline constexpr int kPointFeatures = 72;
// Whether a side has any point with a threat, for each bit of Threats but the five's.
inline constexpr int kThreatFeatures = 7;
// How a move lies to an earlier one: in line 1 to 4 away, or a knight's move away.
inline constexpr int kNearnesses = 5;

// The weights' places among the settings. "Moving" is the side to move.
inline constexpr int kMovingPoints = 0;
inline constexpr int kWaitingPoints = kMovingPoints + kPointFeatures;
inline constexpr int kMovingThreats = kWaitingPoints + kPointFeatures;
inline constexpr int kWaitingThreats = kMovingThreats + kThreatFeatures;
inline constexpr int kTempoWeight = kWaitingThreats + kThreatFeatures;
inline constexpr int kAttackOrder = kTempoWeight + 1;
inline constexpr int kDefenceOrder = kAttackOrder + kPointFeatures;
inline constexpr int kNearLastOrder = kDefenceOrder + kPointFeatures;
inline constexpr int kNearOwnOrder = kNearLastOrder + kNearnesses;
inline constexpr int kShapeWeights = kNearOwnOrder + kNearnesses;

// Fitted to self-play: see docs/builtin.md.
extern const std::array<int, kShapeWeights> kFittedShapeWeights;

// kNearnesses if they are not near.
inline int Nearness(Move point, Move other) {
  static constexpr int kSpan = 4 * kRowStride + 4;
  static constexpr auto kByOffset = [] {
    std::array<uint8_t, 2 * kSpan + 2> table{};
    table.fill(kNearnesses);
    for (int x = -4; x <= 4; ++x) {
      for (int y = -4; y <= 4; ++y) {
        const int far = std::max({x, -x, y, -y});
        uint8_t& nearness = table[kSpan + y * kRowStride + x];
        if (far > 0 && (x * y == 0 || x * x == y * y)) nearness = far - 1;
        if (x * x + y * y == 5) nearness = 4;
      }
    }
    return table;
  }();
  return kByOffset[std::min<unsigned>(Code(point) - Code(other) + kSpan, 2 * kSpan + 1)];
}

// The ordering weights of each move that the search would list. `first_setting` is as below.
void DescribeMoves(const Position& position, int reach, int first_setting, MoveFeatures& features);

// The settings, turned into tables for one rule.
class ShapeWeights {
 public:
  static std::vector<SettingSpec> Specs();

  // The Specs must be the settings from `first_setting` on.
  ShapeWeights(const Settings& settings, int first_setting, Rule rule);

  Rule rule() const { return rule_; }
  const WorthTable& worths() const { return worths_; }

  // For the side to move, on a board that was given worths().
  int Evaluate(const ShapeBoard& board) const {
    const Side side = board.turn();
    return board.worth() / kPointParts + tempo_ + moving_threats_[board.threats(side)] +
           waiting_threats_[board.threats(Other(side))];
  }
  LinearForm Linearize(const Position& position) const;

  // For ordering moves. `last` and `own` are the last two moves, or kNoMove.
  int Promise(const ShapeBoard& board, Move point, Move last, Move own) const {
    const Side side = board.turn();
    return attack_[board.ProfileAt(side, point)] + defence_[board.ProfileAt(Other(side), point)] +
           near_last_[Nearness(point, last)] + near_own_[Nearness(point, own)];
  }

 private:
  // Points are many, so their weights are in these parts of a unit.
  static constexpr int kPointParts = 8;

  int first_setting_;
  Rule rule_;
  WorthTable worths_{};
  int tempo_;
  // By Threats.
  std::array<int, 256> moving_threats_{};
  std::array<int, 256> waiting_threats_{};
  // By profile index.
  std::array<int, kProfiles> attack_{};
  std::array<int, kProfiles> defence_{};
  std::array<int, kNearnesses + 1> near_last_{};
  std::array<int, kNearnesses + 1> near_own_{};
};

// Makes the tables for a rule when it first comes up.
class WeightsByRule {
 public:
  WeightsByRule(Settings settings, int first_weight)
      : settings_(std::move(settings)), first_weight_(first_weight) {}

  const ShapeWeights& For(Rule rule) {
    if (!weights_ || weights_->rule() != rule) weights_.emplace(settings_, first_weight_, rule);
    return *weights_;
  }

 private:
  Settings settings_;
  int first_weight_;
  std::optional<ShapeWeights> weights_;
};

}  // namespace leitai::gomoku
