#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/formats/reader.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/report/json.h"
#include "job/report/text_table.h"

namespace leitai {

// "1-0 five", or who is to move.
std::string OutcomeText(const Game& game, const Position& position);

// "file:line: the record says 1-0, but its moves end in 0-1 checkmate".
std::string ContradictionText(const ImportedGame& imported);

// What `judge` prints for a file. A file with an error prints nothing, so the verdicts wait for its
// end, in a temporary file.
class JudgedGames {
 public:
  explicit JudgedGames(bool as_json) : as_json_(as_json) {}

  absl::Status Add(const ImportedGame& imported);
  absl::Status PrintAll();

 private:
  absl::Status ForEachHeld(const std::function<absl::Status(const Json&)>& visit);
  absl::Status PrintText();
  absl::Status PrintAsJson();

  bool as_json_;
  // A line of JSON for each game: its object, or its row.
  std::unique_ptr<FILE, int (*)(FILE*)> held_{std::tmpfile(), std::fclose};
  int64_t count_ = 0;
  TextTable table_{{">Game", "First", "Second", ">Plies", "Recorded", "Verdict"}};
  std::vector<std::string> warnings_;
};

}  // namespace leitai
