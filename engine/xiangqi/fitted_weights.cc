#include "engine/xiangqi/features.h"

namespace leitai::xiangqi {
const FeatureWeights kFittedWeights = [] {
  FeatureWeights w{};
  int f = Feature("value");
  for (Phased p : {Phased{150, 150}, {150, 150}, {400, 440}, {950, 950}, {450, 400}, {50, 100}})
    w[f++] = p;
  for (int i = 0; i < 9; ++i) w[Feature("horse_moves") + i] = {8 * i - 30, 8 * i - 30};
  for (int i = 0; i < 16; ++i) w[Feature("chariot_moves") + i] = {5 * i - 40, 3 * i - 25};
  for (int i = 0; i < 6; ++i) w[Feature("soldier_distance") + i] = {100 - 12 * i, 100 - 12 * i};
  for (int i = 0; i < 6; ++i) w[Feature("palace_attackers") + i] = {5 * i * i, 3 * i * i};
  for (int i = 0; i < 6; ++i) w[Feature("invaders") + i] = {10 * i, 10 * i};
  w[Feature("cannon_aim")] = {80, 20};
  w[Feature("tempo")] = {15, 10};
  return w;
}();
}  // namespace leitai::xiangqi
