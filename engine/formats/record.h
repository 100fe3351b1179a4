// A finished game, as files hold it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/game/game.h"

namespace leitai {

struct RecordedMove {
  // In the game's own notation.
  std::string text;
  // Part of the opening, and so no engine's choice.
  bool from_opening = false;
  Figures figures;
  std::optional<Duration> time;
};

// What a player was, beyond its name. Each part is empty if the record does not give it.
struct RecordedVersion {
  std::string id;
  std::string commit;
  std::string subject;
  // "depth=4,tc=10+0.1".
  std::string limits;

  bool operator==(const RecordedVersion&) const = default;
};

// How the names of PGN's tags and SGF's properties for those parts end.
inline constexpr std::array<std::pair<std::string_view, std::string RecordedVersion::*>, 4>
    kVersionTags = {{{"Version", &RecordedVersion::id},
                     {"Commit", &RecordedVersion::commit},
                     {"Subject", &RecordedVersion::subject},
                     {"Limits", &RecordedVersion::limits}}};

struct Record {
  std::string event;
  std::string round;
  // YYYY-MM-DD; empty if unknown.
  std::string date;
  // By side.
  std::array<std::string, 2> players;
  std::array<std::string, 2> time_controls;
  std::array<RecordedVersion, 2> versions;
  // Empty for the normal start.
  std::string fen;
  std::vector<RecordedMove> moves;
  Result result = Result::kOngoing;
  std::string reason;
  // What went wrong, in a forfeit.
  std::string detail;
};

}  // namespace leitai
