#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "worker/players/conversation.h"
#include "worker/players/options.h"

namespace leitai {

// What we learn of a program as it starts.
struct Identity {
  std::string name;
  std::vector<ListedOption> options;
  // Whether a game can start from a FEN.
  bool takes_fen = false;
  // Whether one process can play game after game.
  bool resets = true;
  // As in v1::Dialect, if this process was tried for it.
  std::optional<bool> acknowledges;
  // Its messages, which may tell of a missing file.
  std::vector<std::string> notes;
  // What it was asked for, and may not do.
  std::vector<std::string> warnings;
};

// A program's last word on a turn.
struct Answer {
  enum class Kind : uint8_t {
    // `text` is the move as it wrote it.
    kMove,
    // It thinks that the game is over, or refuses the position. `text` is what it said.
    kNoMove,
    kResigns,
  };

  Kind kind = Kind::kMove;
  std::string text;
};

// All that a protocol works with. Each must outlive it.
struct ProtocolContext {
  Conversation& talk;
  const JobSetup& job;
  const EngineSetup& engine;
  const v1::Dialect& dialect;
  const Installation& installation;
  // False if an earlier process has shown that it cannot be reset.
  bool may_reset;
};

// The words of one protocol, for one process. Errors are worded to follow the engine's name, and a
// setting that it cannot take is InvalidArgument.
class Protocol {
 public:
  explicit Protocol(const ProtocolContext& context) : context_(context) {}
  virtual ~Protocol() = default;

  // The first exchange, which shows whether the program speaks this protocol at all.
  virtual absl::Status Greet(Duration patience) = 0;

  // Chooses the game, and sets the options.
  virtual absl::Status Configure() = 0;

  // Waits until the engine has forgotten the last game and is ready. If it fails, a new process is
  // tried.
  virtual absl::Status NewGame(const Position& opening, const Limits& limits) = 0;

  // Makes sure, off the clock, that the engine is listening and has no old words on their way.
  virtual absl::Status Synchronize() = 0;

  virtual void Go(const Turn& turn) = 0;

  // Asks once more, for the bare position, after the engine said that it has no move. An engine
  // whose rules end a game sooner than ours then plays on. Returns false if it cannot.
  virtual bool GoAgain(const Turn& /*turn*/) { return false; }

  // Asks for the move now.
  virtual void Hurry() {}

  // Takes a line of the engine's during its turn. Figures go into `reply`.
  virtual std::optional<Answer> Hear(std::string_view line, const Position& position,
                                     Reply& reply) = 0;

  virtual absl::StatusOr<Move> ReadMove(const Position& position, std::string_view text) const = 0;

  virtual void Quit() = 0;

  const Identity& identity() const { return identity_; }

 protected:
  Conversation& talk() const { return context_.talk; }
  const JobSetup& job() const { return context_.job; }
  const v1::Engine& engine() const { return context_.engine.spec; }
  const Limits& engine_limits() const { return context_.engine.limits; }
  bool may_reset() const { return context_.may_reset; }
  const v1::Dialect& dialect() const { return context_.dialect; }

  // The engine's files that have an option, then its settings.
  std::vector<OptionValue> GivenOptions() const;

  // Keeps a message of the engine's, unless there are many.
  void Note(std::string_view message);

  // Keeps a line that comes while settings are sent, if it finds fault with one of the user's.
  void HearComplaint(std::string_view line);
  const absl::Status& complaint() const { return complaint_; }

  // A bound is only a window's edge, so it stands only in a search that gives no exact score.
  void BeginSearch() { has_exact_score_ = false; }
  bool TakesScore(bool is_bound) {
    has_exact_score_ = has_exact_score_ || !is_bound;
    return !is_bound || !has_exact_score_;
  }

  Identity identity_;

 private:
  ProtocolContext context_;
  absl::Status complaint_;
  bool has_exact_score_ = false;
};

struct ProtocolType {
  std::string name;
  std::string game;
  std::function<std::unique_ptr<Protocol>(const ProtocolContext&)> make;
  // Those to try, likeliest first.
  std::vector<v1::Dialect> dialects;
  // Positions in which only an engine that understands us finds a legal move. The last is an
  // ordinary one, in which limits are tried.
  std::vector<Opening> probes;
};

ProtocolType UciProtocol();
ProtocolType UcciProtocol();
ProtocolType XboardProtocol();
ProtocolType GomocupProtocol();
// All of those.
const std::vector<ProtocolType>& ProtocolTypes();

// Those that a program may speak, in the order in which to try them. Fails if its spec names a
// protocol or dialect that the game does not have.
absl::StatusOr<std::vector<const ProtocolType*>> CandidateProtocols(const GameType& game,
                                                                    const v1::Program& program);

// The protocol's dialects that agree with all that `given` says.
std::vector<v1::Dialect> CandidateDialects(const ProtocolType& protocol, const v1::Dialect& given);

// Set a figure from a program's word for it, if that is a sensible number.
void ReportDepth(std::optional<int64_t> depth, Figures& figures);
// A score just below one of the numbers that engines use for a win is taken as a mate.
void ReportScore(std::optional<int64_t> score, Figures& figures);
void ReportMate(std::optional<int64_t> plies, Figures& figures);
void ReportNodes(std::optional<int64_t> nodes, Figures& figures);
void ReportTime(std::optional<int64_t> milliseconds, Figures& figures);

}  // namespace leitai
