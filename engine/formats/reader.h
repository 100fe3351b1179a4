// Reads games from the files of other programs, and from ours.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "base/files.h"
#include "engine/formats/record.h"

namespace leitai {

inline constexpr size_t kMaxRecordFileBytes = 1024 * kMebibyte;
// For a tag, a comment or a property's value. Lines may have any length.
inline constexpr size_t kMaxRecordTextLength = 64 * kKibibyte;
// For a move, or any other word among the moves.
inline constexpr size_t kMaxRecordWordLength = 256;
inline constexpr size_t kMaxRecordTags = 1000;
inline constexpr int kMaxVariationDepth = 1000;

struct ImportedGame {
  std::shared_ptr<const Game> game;
  // Its moves are legal and in the game's own notation. Its result is the one that the file claims,
  // but in .psq the one on the board comes first.
  Record record;
  // The referee's verdict after the last move.
  Outcome board;
  // The record's result is not the board's, though no move is left. A record may end early, or play
  // on after a ruling, but it cannot undo a mate or a five.
  bool contradicts_board = false;
  // Where the game starts: "file:line".
  std::string place;
};

struct ImportOptions {
  // If empty, the file tells. Otherwise a game of another kind is an error.
  std::string game;
  // What the user gave; overrides the file's.
  SettingTexts rules;
  // If empty, it is detected.
  std::string encoding;
  // If set, a game that is wrong is left out, and this gets the error.
  std::function<void(const absl::Status&)> leave_out;
};

using GameVisitor = std::function<absl::Status(const ImportedGame&)>;

// Hands each game of a PGN, SGF or .psq file to `visit`, once and in order, until one is wrong or
// `visit` fails. Only one game is held at a time. The content tells the form. An error names the
// file, the line and the move; a file with no game is one too.
absl::Status ReadRecords(const std::filesystem::path& path, const ImportOptions& options,
                         const GameVisitor& visit);

// The same for a file's bytes; `name` stands for the file.
absl::Status ParseRecords(std::string_view bytes, std::string_view name,
                          const ImportOptions& options, const GameVisitor& visit);

}  // namespace leitai
