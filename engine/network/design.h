// What a game's network looks at. The trainer and the engine both go by this, so what is trained is
// what is played. docs/neural.md describes the network.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/game/position.h"
#include "engine/game/settings.h"

namespace leitai::network {

// An input that is present so many times. Inputs are numbered as the first side sees the board.
struct Term {
  uint16_t input;
  int16_t count;
};

// A position as the network sees it.
struct Encoding {
  // A part of the board, whose inputs pass through the first layer together.
  struct Group {
    // Where its terms end. They begin where those of the group before it end.
    uint16_t end;
    // The move that it stands for, if the search would list that move, and its promise without the
    // network.
    std::optional<Move> move;
    int promise = 0;
  };

  // The evaluation, given the network's correction.
  float Evaluation(float correction) const {
    return (base + correction) * gains[base + correction < 0 ? 1 : 0];
  }

  Side mover = kFirst;
  // The evaluation without the network, for the mover.
  float base = 0;
  // How much counts of the mover's lead, and of the other side's.
  std::array<float, 2> gains = {1, 1};
  std::vector<Term> terms;
  std::vector<Group> groups;
};

// Encodes a position that is not over, in which `best` was played. Gives false if tactics are
// pending there, so that the search would not trust an evaluation. It is quickest on the positions
// of one game in order. Not thread-safe.
using Encoder = std::function<bool(const Position&, Move best, Encoding&)>;

struct Design {
  int inputs() const { return static_cast<int>(flipped.size()); }

  // Files bear it. Change it whenever an input changes its meaning.
  std::string name;
  // The sizes that the first layer may have for each side's view, the usual one first.
  std::vector<int> widths;
  // The size of the second layer.
  int head_units = 0;
  // The layers after the first are the mover's own, where the sides play by different rules.
  bool has_head_per_side = false;
  int max_groups = 1;
  // The groups' activations are shifted right by this before they are summed.
  int pool_shift = 0;
  // The promise that makes a move e times as likely to be best; 0 if no group stands for a move.
  int promise_scale = 0;

  // By input: the one that the second side sees in its place.
  std::vector<uint16_t> flipped;
  // By input: the one in the board's mirror image. Empty if that is always the same.
  std::vector<uint16_t> mirrored;
  // By input: a number that it shares with those like it. In training they learn from each other.
  std::vector<uint16_t> families;
  // The spread of a new network's first weights, by family and by input, and its first biases.
  float family_spread = 0;
  float input_spread = 0;
  float first_bias = 0;
  double learning_rate = 0;

  // The bytes of the file that is built into the program.
  std::string_view shipped;

  // Takes the settings of the engine.
  std::function<Encoder(const Settings&)> encoder;
};

}  // namespace leitai::network
