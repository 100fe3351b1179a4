#include "engine/gomoku/kills.h"

#include <algorithm>

namespace leitai::gomoku {
namespace {

// Second-guesses one move of an engine.
class KillAdviser {
 public:
  KillAdviser(const Position& position, Kills kills, int64_t max_nodes)
      : board_(position), solver_(board_), kills_(kills), max_nodes_(max_nodes) {}

  std::vector<Move> FindWin(const Budget& budget) {
    return solver_.Solve(kills_, max_nodes_, budget);
  }

  Move Improve(Move own, const Budget& budget) {
    budget_ = &budget;
    const Side side = board_.turn();
    if (board_.Can(Other(side), kMakesFive)) return Defences()[0];
    if (!board_.Allows(own) || Forces(own, kMakesFour)) return own;
    if (const std::vector<Move> kill = KillAfter(own); !kill.empty()) {
      return Refutation(kill).value_or(own);
    }
    if (board_.Can(Other(side), kMakesWinningFour) || SetsUpKill(own)) return own;
    return Preparation().value_or(own);
  }

  int64_t nodes() const { return solver_.nodes(); }

 private:
  // The solver is asked about many moves, so each gets a part of its nodes.
  static constexpr int kShares = 8;
  static constexpr size_t kMaxRefutations = 40;
  static constexpr size_t kMaxPreparations = 12;

  bool Forces(Move point, Threats any) const {
    return (board_.ThreatsAt(board_.turn(), point) & any) != 0;
  }

  Points Defences() const {
    Points moves;
    board_.ListDefences(moves);
    return moves;
  }

  std::vector<Move> KillAfter(Move point, bool passes = false) {
    board_.Make(point);
    if (passes) board_.Pass();
    std::vector<Move> kill = solver_.Solve(kills_, max_nodes_ / kShares + 1, *budget_);
    if (passes) board_.Pass();
    board_.Undo();
    return kill;
  }
  bool SetsUpKill(Move point) { return !KillAfter(point, /*passes=*/true).empty(); }
  bool IsSafe(Move point) { return KillAfter(point).empty() && !budget_->Exhausted(nodes()); }

  // The points that make none of `unwanted`, those where `side` makes most first.
  std::vector<Move> Candidates(Side side, Threats unwanted) const {
    std::vector<Move> points;
    board_.stones().ForEachNear(2, [&](Move point) {
      if (!Forces(point, unwanted) && board_.Allows(point)) points.push_back(point);
    });
    std::ranges::stable_sort(points, {}, [&](Move point) { return board_.ProfileAt(side, point); });
    return points;
  }

  // A four would only put the kill off.
  std::optional<Move> Refutation(const std::vector<Move>& kill) {
    std::vector<Move> points = Candidates(Other(board_.turn()), kMakesFour);
    std::ranges::stable_partition(points,
                                  [&](Move point) { return std::ranges::count(kill, point) > 0; });
    points.resize(std::min(points.size(), kMaxRefutations));
    const auto found = std::ranges::find_if(points, [&](Move point) { return IsSafe(point); });
    return found == points.end() ? std::nullopt : std::optional(*found);
  }

  std::optional<Move> Preparation() {
    std::vector<Move> points = Candidates(board_.turn(), kMakesFour | kMakesThree);
    points.resize(std::min(points.size(), kMaxPreparations));
    const auto found = std::ranges::find_if(
        points, [&](Move point) { return SetsUpKill(point) && IsSafe(point); });
    return found == points.end() ? std::nullopt : std::optional(*found);
  }

  ShapeBoard board_;
  KillSolver solver_;
  Kills kills_;
  int64_t max_nodes_;
  const Budget* budget_ = nullptr;
};

class KillingEngine final : public Engine {
 public:
  KillingEngine(std::unique_ptr<Engine> engine, const Settings& settings)
      : engine_(std::move(engine)),
        kills_(static_cast<Kills>(settings.Get("kills"))),
        max_nodes_(settings.Get("kill_nodes")) {}

  void NewGame(uint64_t seed) override { engine_->NewGame(seed); }

  Thought Think(const leitai::Position& position, const Limits& limits,
                const SearchControl& control) override {
    if (position.outcome().over() || limits.depth == 0) {
      return engine_->Think(position, limits, control);
    }
    KillAdviser adviser(Position::Of(position), kills_, max_nodes_);
    if (std::vector<Move> line = adviser.FindWin(Budget(PartOf(limits, 25), control));
        !line.empty()) {
      return KillThought(std::move(line), adviser.nodes());
    }
    Thought thought = engine_->Think(position, PartOf(limits, 50), control);
    Limits rest = PartOf(limits, 25);
    if (rest.nodes) *rest.nodes += adviser.nodes();
    if (thought.move && !thought.figures.mate) {
      const Move move = adviser.Improve(*thought.move, Budget(rest, control));
      if (move != thought.move) thought.pv = {move};
      thought.move = move;
    }
    thought.figures.nodes = thought.figures.nodes.value_or(0) + adviser.nodes();
    return thought;
  }

 private:
  std::unique_ptr<Engine> engine_;
  Kills kills_;
  int64_t max_nodes_;
};

}  // namespace

std::vector<SettingSpec> KillSpecs(Kills initial, int nodes) {
  SettingSpec kills = SettingSpec::Choice("kills", {"off", "fours", "threes"},
                                          "look for forced wins by fours, or by fours and threes");
  kills.initial = static_cast<int>(initial);
  return {kills, SettingSpec::Number("kill_nodes", nodes, 1, 1'000'000'000,
                                     "the most nodes for finding a forced win")};
}

Thought KillThought(std::vector<Move> line, int64_t nodes) {
  const int plies = static_cast<int>(line.size());
  Thought thought{.move = line.front(), .figures = {.depth = plies, .nodes = nodes}};
  thought.figures.SetMate(plies);
  thought.pv = std::move(line);
  return thought;
}

EngineType WithKills(EngineType type) {
  std::ranges::move(KillSpecs(Kills::kOff, 20'000), std::back_inserter(type.settings));
  type.create = [create = type.create](const Settings& given) -> std::unique_ptr<Engine> {
    if (!given.On("kills")) return create(given);
    return std::make_unique<KillingEngine>(create(given), given);
  };
  return type;
}

}  // namespace leitai::gomoku
