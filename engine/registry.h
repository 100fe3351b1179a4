// The games that Leitai plays.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "engine/game/game.h"

namespace leitai {

const std::vector<const GameType*>& GameTypes();

absl::StatusOr<const GameType*> FindGameType(std::string_view name);

// Rules that are not given take their defaults.
absl::StatusOr<std::shared_ptr<const Game>> MakeGame(std::string_view name,
                                                     const SettingTexts& rules = {});

}  // namespace leitai
