// The flags that choose a game, its rules and a position.
#pragma once

#include <memory>

#include "cli/args/command.h"
#include "engine/game/game.h"

namespace leitai {

// --game, and a flag for each option of each game's rules.
Flags GameFlags();

// Without --game, it is the first game that has the options and built-in engines that are named.
absl::StatusOr<std::shared_ptr<const Game>> ReadGame(const Arguments& arguments);

// The rules' options that are given, unchecked.
SettingTexts GivenRules(const Arguments& arguments);

// --fen and --moves.
Flags PositionFlags();
absl::StatusOr<std::unique_ptr<Position>> ReadPosition(const Game& game,
                                                       const Arguments& arguments);

}  // namespace leitai
