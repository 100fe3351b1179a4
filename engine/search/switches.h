#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "engine/game/settings.h"

namespace leitai {

// The search's techniques, all off unless named. Each is described by its setting, in switches.cc.
struct SearchSwitches {
  enum class Captures : bool { kNone, kSome };

  // The settings of an engine with a SelectiveTree: these numbers, and every technique on but those
  // named. A game without captures has no settings about them.
  std::vector<SettingSpec> SelectiveSpecs(Captures captures,
                                          const std::set<std::string_view>& off = {}) const;
  static SearchSwitches Selective(const Settings& settings, Captures captures);

  bool captures_first = false;
  bool history = false;
  // Only for a plain tree, where a capture's priority is its value x 2^(root depth) / this.
  int capture_divisor = 1;

  // The rest need a SelectiveTree.
  bool deepening = false;
  bool aspiration = false;
  bool pvs = false;
  bool quiescence = false;
  bool killers = false;
  bool null_move = false;
  bool reductions = false;
  bool futility = false;
  bool late_move_pruning = false;
  bool exchange_pruning = false;
  bool check_extension = false;
  bool singular_extension = false;
  bool time_management = false;
  bool correction_history = false;
  int hash = 0;
  int aspiration_window = 0;
  int standing_margin = 0;
  int futility_margin = 0;
  int exchange_margin = 0;
  int singular_margin = 0;
  int null_reduction = 0;
  int late_moves = 0;
  int reduction_scale = 0;
  int reduction_merit = 1;
  int history_weight = 0;
  int history_margin = 0;
  int double_extension_margin = 0;
};

}  // namespace leitai
