#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/spec/setup.h"
#include "worker/copies/installation.h"

namespace leitai {

// A request for one move.
struct Turn {
  const Position& position;
  Limits limits;
  std::optional<Clock> opponent_clock;
  // After this long the move is lost, and there is no point in waiting.
  Duration allowance{};
  // Even a built-in engine with no limit of time then gives up, as a program would hang.
  bool cuts_off = false;
  // The reply is to have its `choices`.
  bool notes_choices = false;
};

// A move that a search has come to prefer, and how far the search then was.
struct MoveChoice {
  Move move;
  Figures figures;
  Duration time{};
};

// Adds a choice, unless it is the same as the last. Only the newest are kept.
inline void NoteChoice(const MoveChoice& choice, std::vector<MoveChoice>& choices) {
  constexpr size_t kMaxChoices = 200;
  if (!choices.empty() && choices.back().move == choice.move) {
    // Some programs give the count of nodes on a later line.
    if (!choices.back().figures.nodes) choices.back().figures.nodes = choice.figures.nodes;
    return;
  }
  if (choices.size() == kMaxChoices) choices.erase(choices.begin());
  choices.push_back(choice);
}

struct Reply {
  // Absent if the player has lost without one. `loss` is then the reason, and `detail` the story.
  std::optional<Move> move;
  std::string_view loss;
  std::string detail;
  Figures figures;
  std::vector<Move> pv;
  Duration time{};
  std::vector<MoveChoice> choices;
};

// The last lines to and from a program, and the end of its standard error.
struct Evidence {
  std::string exchange;
  std::string errors;
};

// What players take from the place where they run.
struct PlayerContext {
  // Once it is set, every call soon fails with Cancelled. Must outlive the players.
  const std::atomic<bool>* stop = nullptr;
  // Where to write whole transcripts of programs, if anywhere.
  std::filesystem::path log_folder;
  // Where programs come from. Must outlive the players, and be there if any is a program.
  Installer* installer = nullptr;
  // For each program.
  MemoryShare memory;
};

// One side of a game. A fault of the engine's within a game is a Reply. An error is no result at
// all: Aborted if the attempt is void, and anything else if the machine or the set-up is at fault.
// Not thread-safe.
class Player {
 public:
  virtual ~Player() = default;

  // Gets ready, off the clock, for a game that goes on from `opening`.
  virtual absl::Status NewGame(const Position& opening, const Limits& limits, uint64_t seed) = 0;

  virtual absl::StatusOr<Reply> Think(const Turn& turn) = 0;

  // These enclose each move of an opponent that is on the clock. EndWait returns true if the engine
  // took processor time from that move, and it is then suspended for all later ones.
  virtual void BeginWait() {}
  virtual bool EndWait() { return false; }

  // Keeps the engine from running until it is next asked for something.
  virtual void Suspend() {}

  // The memory that its processes hold, if that is being measured.
  virtual uint64_t resident_bytes() const { return 0; }

  virtual Evidence evidence() const { return {}; }
};

// `engine` must outlive the player.
std::unique_ptr<Player> MakeBuiltinPlayer(const EngineSetup& engine,
                                          const PlayerContext& player_context);

}  // namespace leitai
