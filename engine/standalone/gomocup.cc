#include "engine/standalone/gomocup.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "engine/gomoku/board.h"
#include "engine/gomoku/rules.h"
#include "engine/standalone/gomocup_limits.h"
#include "engine/standalone/thinker.h"

namespace leitai::standalone {
namespace {

constexpr std::string_view kFieldSeparators = ", \t";

// Keys that managers send to every engine, and that change nothing here.
constexpr auto kIdleKeys = std::to_array<std::string_view>(
    {"max_memory", "thread_num", "game_type", "folder", "evaluate", "hash_size"});

std::string ProtocolPoint(Move point) {
  return fmt::format("{},{}", gomoku::XOf(point), gomoku::YOf(point));
}

// Empty for an engine that reports nothing.
std::string MessageLine(const Figures& figures, Duration time) {
  if (!figures.depth) return "";
  std::string line = fmt::format("MESSAGE depth {}", *figures.depth);
  if (figures.mate) {
    line += fmt::format(" ev {}M{}", *figures.mate > 0 ? '+' : '-', std::abs(*figures.mate));
  } else if (figures.score) {
    line += fmt::format(" ev {}", *figures.score);
  }
  return line + fmt::format(" n {} tm {}\n", figures.nodes.value_or(0), Millis(time));
}

class GomocupSession final : public Session {
 public:
  GomocupSession(Configuration configuration, SessionOptions options)
      : configuration_(std::move(configuration)),
        send_(std::move(options.send)),
        thinker_(options.patience) {}

  bool Handle(std::string_view line) override {
    std::string_view arguments = line;
    const std::string command = Upper(TakeWord(arguments));
    if (command.empty()) return true;
    if (command == "END") return false;
    if (command == "YXSTOP") {
      thinker_.Stop();
      return true;
    }
    thinker_.Finish();
    if (listing_ && command != "DONE") {
      listing_->status.Update(ListStone(line));
    } else {
      Complain(Run(command, Trim(arguments)));
    }
    return true;
  }

  void HandleOverlongLine() override {
    const absl::Status error =
        BadInput("a line is longer than the limit of {} KiB", kMaxCommandLength / kKibibyte);
    if (listing_) return listing_->status.Update(error);
    Complain(error);
  }

  void Close() override { thinker_.Finish(); }

 private:
  // What has come between BOARD and DONE.
  struct Listing {
    std::vector<Move> all, own, other;
    absl::Status status;
  };

  void Complain(const absl::Status& status) {
    if (!status.ok()) send_(fmt::format("ERROR {}\n", MessageOf(status)));
  }

  absl::Status Run(const std::string& command, std::string_view arguments) {
    if (command == "START" || command == "RECTSTART") return Start(arguments);
    if (command == "RESTART") return Restart();
    if (command == "BEGIN") return stones_.empty() ? Think() : BadInput("the board is not empty");
    if (command == "TURN" || command == "PLAY") return Place(arguments, command == "TURN");
    if (command == "TAKEBACK") return TakeBack(arguments);
    if (command == "DONE" && listing_) return SetBoard(*std::exchange(listing_, std::nullopt));
    if (command == "BOARD") {
      listing_ = Listing{};
    } else if (command == "INFO") {
      Inform(arguments);
    } else if (command == "ABOUT") {
      send_(fmt::format("name=\"Leitai {}\", version=\"{}\", author=\"the Leitai authors\"\n",
                        configuration_.engine_type().name, configuration_.engine_type().revision));
    } else if (command == "YXHASHCLEAR") {
      configuration_.NewGame();
    } else {
      send_(fmt::format("UNKNOWN there is no command {}\n", Quoted(command)));
    }
    return absl::OkStatus();
  }

  absl::Status Start(std::string_view arguments) {
    started_ = false;
    const std::vector<std::string_view> sides = Words(arguments, kFieldSeparators);
    if (sides.empty()) return BadInput("the board's size is missing");
    if (sides.front() != sides.back()) return BadInput("the board must be square");
    RETURN_IF_ERROR(configuration_.Set("size", sides.front()));
    started_ = true;
    return Restart();
  }

  absl::Status CheckStarted() const {
    return started_ ? absl::OkStatus() : BadInput("START must come first");
  }

  absl::Status Restart() {
    RETURN_IF_ERROR(CheckStarted());
    stones_.clear();
    limits_.NewGame();
    configuration_.NewGame();
    send_("OK\n");
    return absl::OkStatus();
  }

  // INFO gets no answer, so a value that is wrong is told when a move is asked for.
  void Inform(std::string_view arguments) {
    const std::string key = Lower(TakeWord(arguments));
    std::string_view value = Trim(arguments);
    if (key == "rule") value = gomoku::RuleNameOfNumber(value);
    if (GomocupLimits::Has(key)) {
      refusals_[key] = limits_.Set(key, value);
    } else if (key != "size" && configuration_.Has(key)) {
      refusals_[key] = configuration_.Set(key, value);
    } else if (std::ranges::find(kIdleKeys, key) == kIdleKeys.end()) {
      send_(fmt::format("MESSAGE there is no setting {}\n", Quoted(key)));
    }
  }

  absl::StatusOr<Move> TakePoint(std::string_view& text) const {
    RETURN_IF_ERROR(CheckStarted());
    const int last = configuration_.game().rules().Get("size") - 1;
    ASSIGN_OR_RETURN(const int x, At("x", ParseInt(TakeWord(text, kFieldSeparators), 0, last)));
    ASSIGN_OR_RETURN(const int y, At("y", ParseInt(TakeWord(text, kFieldSeparators), 0, last)));
    return gomoku::PointAt(x, y);
  }

  absl::Status AddStone(std::string_view& text, std::vector<Move>& stones) const {
    ASSIGN_OR_RETURN(const Move point, TakePoint(text));
    if (std::ranges::find(stones, point) != stones.end()) {
      return BadInput("{} is taken", ProtocolPoint(point));
    }
    stones.push_back(point);
    return absl::OkStatus();
  }

  absl::Status Place(std::string_view text, bool by_opponent) {
    RETURN_IF_ERROR(AddStone(text, stones_));
    if (by_opponent) return Think();
    send_(ProtocolPoint(stones_.back()) + "\n");
    return absl::OkStatus();
  }

  absl::Status TakeBack(std::string_view text) {
    ASSIGN_OR_RETURN(const Move point, TakePoint(text));
    if (stones_.empty() || stones_.back() != point) {
      return BadInput("{} is not the last move", ProtocolPoint(point));
    }
    stones_.pop_back();
    send_("OK\n");
    return absl::OkStatus();
  }

  absl::Status ListStone(std::string_view line) {
    RETURN_IF_ERROR(AddStone(line, listing_->all));
    ASSIGN_OR_RETURN(const int owner,
                     At("the owner", ParseInt(TakeWord(line, kFieldSeparators), 1, 2)));
    (owner == 1 ? listing_->own : listing_->other).push_back(listing_->all.back());
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Position>> CurrentPosition() const {
    ASSIGN_OR_RETURN(std::unique_ptr<Position> position, configuration_.game().Start(""));
    for (const Move stone : stones_) position->Play(stone);
    return position;
  }

  absl::Status SetBoard(const Listing& listing) {
    RETURN_IF_ERROR(listing.status);
    const auto& [all, own, other, status] = listing;
    if (other.size() != own.size() && other.size() != own.size() + 1) {
      return BadInput("no game has me to move with {} against {}", Count(std::ssize(own), "stone"),
                      other.size());
    }
    // Managers need not list the stones in the order of play, so one that would be a foul as the
    // last move changes places with another.
    std::vector<Move> theirs = other;
    for (size_t tries = 0;; std::swap(theirs[tries++], theirs.back())) {
      stones_.clear();
      for (size_t ply = 0; ply < all.size(); ++ply)
        stones_.push_back((ply % 2 == all.size() % 2 ? own : theirs)[ply / 2]);
      ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, CurrentPosition());
      if (position->outcome().result != WinFor(position->turn()) || tries == theirs.size()) break;
    }
    return Think();
  }

  absl::Status Think() {
    RETURN_IF_ERROR(CheckStarted());
    for (const auto& [key, refusal] : refusals_) RETURN_IF_ERROR(refusal);
    ASSIGN_OR_RETURN(std::unique_ptr<Position> position, CurrentPosition());
    if (position->outcome().over()) return BadInput("the game is over");
    const auto on_answer = [this](const Position&, const Thought& thought, Duration time) {
      if (!thought.move) return Complain(Broken("the engine found no move"));
      stones_.push_back(*thought.move);
      limits_.Charge(time);
      send_(MessageLine(thought.figures, time) + ProtocolPoint(*thought.move) + "\n");
    };
    thinker_.Start({.engine = &configuration_.engine(),
                    .position = std::move(position),
                    .limits = limits_.ForMove(),
                    .on_answer = on_answer});
    return absl::OkStatus();
  }

  Configuration configuration_;
  std::function<void(const std::string&)> send_;
  bool started_ = false;
  // In the order of play.
  std::vector<Move> stones_;
  std::optional<Listing> listing_;
  GomocupLimits limits_;
  // By key, how the last INFO went.
  std::map<std::string, absl::Status> refusals_;
  // Last, so that the search ends before what it uses.
  Thinker thinker_;
};

}  // namespace

std::unique_ptr<Session> MakeGomocupSession(Configuration configuration, SessionOptions options) {
  return std::make_unique<GomocupSession>(std::move(configuration), std::move(options));
}

}  // namespace leitai::standalone
