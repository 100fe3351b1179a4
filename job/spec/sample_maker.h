// From stored games to samples for training.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/samples.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// jsonl and csv, which suit any game, and then each game's own.
const std::vector<SampleFormat>& SampleFormats();
std::vector<std::string> SampleFormatNames();

// Fails unless there is such a format and it can hold the game.
absl::StatusOr<const SampleFormat*> FindSampleFormat(const Game& game, std::string_view name);

struct SampleMaker {
  // Gives the samples of a game that was not forfeited, and counts them.
  absl::StatusOr<std::string> BytesOf(const v1::GameRecord& record, uint64_t number);

  const Game& game;
  const SampleFormat& format;
  bool only_quiet = false;
  // If set, only the positions whose keys it takes for new give samples.
  std::function<absl::StatusOr<bool>(uint64_t key)> is_new;

  int64_t samples = 0;
  // The positions that were left out.
  int64_t unquiet = 0;
  int64_t unscored = 0;
  int64_t duplicates = 0;
};

}  // namespace leitai
