#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/notation.h"
#include "engine/game/position.h"
#include "engine/game/samples.h"
#include "engine/game/settings.h"

namespace leitai {

// Where a game starts.
struct Opening {
  // Empty for the normal start.
  std::string fen;
  // In the game's own notation, with spaces between them.
  std::string moves;

  bool operator==(const Opening&) const = default;
};

// A position with a move that an engine makes only if it plays by other rules.
struct RuleTrap {
  // Its last move is that one.
  Opening line;
  // What the engine then does: "takes an overline for a win".
  std::string mistake;
};

class Game;

// One kind of game, before its rules' options are chosen.
struct GameType {
  absl::StatusOr<const EngineType*> FindEngine(std::string_view engine) const;

  std::string name;
  std::array<std::string, 2> side_names;
  // Stored with each job. Raise them when a verdict or a generated opening would change.
  int rules_version = 1;
  int openings_version = 1;
  int default_opening_plies = 0;
  // About how long a game between engines is, for a guess at a job's time.
  int usual_plies = 0;
  // The ways to turn or mirror the board, the identity included.
  int symmetries = 1;
  std::vector<SettingSpec> rules;
  std::vector<EngineType> engines;
  // One whose play never changes.
  std::string reference_engine = "classic";
  std::string strongest_engine = "modern";
  RecordConventions records;
  // Those that the trainers of its engines read.
  std::vector<SampleFormat> sample_formats;
  // The reason of games that a ruling on a chase ends, if it has such rulings. Engines' own rules
  // often differ from the referee's there.
  std::string_view chase_reason;
  std::unique_ptr<Game> (*create)(const GameType& type, const Settings& rules) = nullptr;
};

// A game under chosen rules. Immutable, and so safe to share between threads.
class Game {
 public:
  Game(const GameType& type, Settings rules) : type_(type), rules_(std::move(rules)) {}
  virtual ~Game() = default;

  const GameType& type() const { return type_; }
  const Settings& rules() const { return rules_; }

  // For people: "Gomoku, freestyle, 15x15".
  virtual std::string Title() const = 0;

  // An empty `fen` gives the normal start.
  virtual absl::StatusOr<std::unique_ptr<Position>> Start(std::string_view fen) const = 0;

  // The position after an opening.
  absl::StatusOr<std::unique_ptr<Position>> Open(const Opening& opening) const;

  // Reads a line of a book, without checking that its moves are legal. Gives nothing for a line
  // that rightly holds no opening.
  virtual absl::StatusOr<std::optional<Opening>> ParseOpening(std::string_view line) const = 0;

  // A legal opening under one of the game's symmetries; 0 is the identity.
  virtual Opening Transform(const Opening& opening, int symmetry) const = 0;

  // Random plausible moves from the normal start: `plies` of them, unless the game ends first.
  // Cheap, where IsBalanced need not be.
  virtual std::unique_ptr<Position> ProposeOpening(Random& random, int plies) const = 0;
  virtual bool IsBalanced(const Position& position) const = 0;

  // Each is tried under every symmetry, since such an engine may have other moves that it likes as
  // well.
  virtual std::vector<RuleTrap> RuleTraps() const { return {}; }

  // A file of problems, each a forced win. Empty if they are not proved under these rules.
  virtual std::string_view ForcedWins() const = 0;

 private:
  const GameType& type_;
  Settings rules_;
};

}  // namespace leitai
