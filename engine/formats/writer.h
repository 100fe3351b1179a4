// The forms in which games are written.
#pragma once

#include <string>
#include <vector>

#include "engine/formats/record.h"

namespace leitai {

struct WriteOptions {
  // One of NotationNames.
  std::string notation = "iccs";
  // What the caller will convert the text to, for a form that names it.
  std::string encoding = "UTF-8";
};

struct RecordFormat {
  // Also the extension of its files.
  std::string name;
  bool one_game_per_file;
  // Goes once before the first game.
  std::string header;
  // One game, to be followed directly by the next. A format or notation that cannot hold the game
  // is an error that says what to use.
  absl::StatusOr<std::string> (*write)(const Game&, const Record&, const WriteOptions&);
};

// pgn, sgf, psq and csv.
const std::vector<RecordFormat>& RecordFormats();

}  // namespace leitai
