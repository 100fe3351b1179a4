#include "engine/gomoku/modern.h"

#include "engine/gomoku/kills.h"
#include "engine/gomoku/searching.h"
#include "engine/gomoku/shape_weights.h"
#include "engine/search/search.h"

namespace leitai::gomoku {
namespace {

constexpr auto kHasCaptures = SearchSwitches::Captures::kNone;

// A four is its check: the only moves then are defences, as they are against an open three.
class ModernTree {
 public:
  using Moves = Points;
  static constexpr int kMoveIndexes = 2 * kPointCodes;

  struct Options {
    int reach;
    bool finds_kills;
  };

  ModernTree(const Position& position, const ShapeWeights& weights, const Options& options)
      : board_(position, &weights.worths()), solver_(board_), weights_(weights), options_(options) {
    const std::vector<Move>& moves = position.moves();
    for (size_t back = 0; back < 2; ++back) {
      steps_[1 - back] = {back < moves.size() ? moves[moves.size() - 1 - back] : kNoMove};
    }
  }

  KillSolver& solver() { return solver_; }

  Side turn() const { return board_.turn(); }
  uint64_t key() const { return board_.key(); }
  bool InCheck() const { return board_.Can(Other(turn()), kMakesFive); }

  void Generate(Moves& moves) const {
    const Board& stones = board_.stones();
    if (stones.stones() == 0) return moves.push_back(stones.centre());
    if (board_.Can(turn(), kMakesFive))
      return moves.push_back(board_.AnyThreat(turn(), kMakesFive));
    if (!MayPass()) return board_.ListDefences(moves);
    ListNearMoves(stones, options_.reach, [&](Move point) { return board_.Allows(point); }, moves);
  }
  static void GenerateCaptures(Moves& /*moves*/) {}
  void GenerateQuiet(Moves& moves) const { Generate(moves); }
  bool Allows(Move point) const { return board_.stones().IsEmpty(point) && board_.Allows(point); }

  void Make(Move point) {
    Result result = Result::kOngoing;
    if ((board_.ThreatsAt(turn(), point) & kMakesFive) != 0) result = WinFor(turn());
    if (!board_.Allows(point)) result = WinFor(Other(turn()));
    board_.Make(point);
    if (result == Result::kOngoing && board_.stones().full()) result = Result::kDraw;
    steps_[++top_] = {point, result};
  }
  void Undo() {
    board_.Undo();
    --top_;
  }

  bool MayPass() const { return !board_.Can(Other(turn()), kMakesFive | kMakesWinningFour); }
  void Pass() {
    board_.Pass();
    steps_[++top_] = {kNoMove};
  }
  void UndoPass() {
    board_.Pass();
    --top_;
  }

  Result Verdict() const { return steps_[top_].result; }

  int ForcedEnd() const {
    const Side side = turn();
    if (board_.Can(side, kMakesFive)) return 1;
    if (board_.Can(Other(side), kMakesFive)) return board_.FacesCertainFive() ? -2 : 0;
    if (board_.Can(side, kMakesWinningFour)) return 3;
    // Only a four could break in, or a foul spoil the next move.
    const bool fouls = board_.rule() == Rule::kRenju && side == kBlack;
    return !fouls && board_.Can(side, kMakesFourThree | kMakesDoubleThree) &&
                   !board_.Can(Other(side), kMakesFour)
               ? 5
               : 0;
  }
  Shortcut FindWin() { return options_.finds_kills ? solver_.Glance() : Shortcut{}; }

  int Evaluate() const { return weights_.Evaluate(board_); }

  static int CapturedValue(Move /*point*/) { return 0; }
  static bool Gains(Move /*point*/, int least) { return least <= 0; }
  bool Forces(Move point) const {
    return (board_.ThreatsAt(turn(), point) & (kMakesFour | kMakesThree)) != 0;
  }
  int Index(Move point) const { return turn() * kPointCodes + Code(point); }
  static int CapturePromise(Move /*point*/) { return 0; }
  auto QuietProspects() const {
    return [this, last = steps_[top_].point, own = steps_[top_ - 1].point](Move point) {
      return Prospect{weights_.Promise(board_, point, last, own), Forces(point)};
    };
  }

 private:
  struct Step {
    Move point;
    Result result = Result::kOngoing;
  };

  ShapeBoard board_;
  KillSolver solver_;
  const ShapeWeights& weights_;
  Options options_;
  // The first two are the moves before the root.
  std::array<Step, kMaxPly + 2> steps_;
  int top_ = 1;
};
static_assert(SelectiveTree<ModernTree>);

// Makes the tables for a rule when it first comes up.
class WeightsByRule {
 public:
  WeightsByRule(Settings settings, int first_weight)
      : settings_(std::move(settings)), first_weight_(first_weight) {}

  const ShapeWeights& For(Rule rule) {
    if (!weights_ || weights_->rule() != rule) weights_.emplace(settings_, first_weight_, rule);
    return *weights_;
  }

 private:
  Settings settings_;
  int first_weight_;
  std::optional<ShapeWeights> weights_;
};

class ModernEngine final : public Engine {
 public:
  ModernEngine(const Settings& settings, int first_weight)
      : weights_(settings, first_weight),
        reach_(settings.Get("reach")),
        kills_(static_cast<Kills>(settings.Get("kills"))),
        kill_nodes_(settings.Get("kill_nodes")),
        search_(SearchSwitches::Selective(settings, kHasCaptures)) {}

  void NewGame(uint64_t /*seed*/) override { search_.Clear(); }

  Thought Think(const leitai::Position& any, const Limits& limits,
                const SearchControl& control) override {
    const TimePoint start = Now();
    const Position& position = Position::Of(any);
    if (position.outcome().over()) return FinalThought(position);
    if (position.rule() != rule_ || position.board().size() != size_) search_.Clear();
    rule_ = position.rule();
    size_ = position.board().size();

    ModernTree tree(position, weights_.For(rule_), {reach_, kills_ != Kills::kOff});
    KillSolver& solver = tree.solver();
    if (limits.depth != 0) {
      std::vector<Move> line =
          solver.Solve(kills_, kill_nodes_, Budget(PartOf(limits, 20), control));
      if (!line.empty()) return KillThought(std::move(line), solver.nodes());
    }
    return search_.Run(tree, limits, control, {.start = start, .nodes = solver.nodes()});
  }

 private:
  WeightsByRule weights_;
  int reach_;
  Kills kills_;
  int kill_nodes_;
  Search<ModernTree> search_;
  // What the hash table's contents are true of.
  Rule rule_ = Rule::kFreestyle;
  int size_ = 0;
};

}  // namespace

EngineType ModernType() {
  constexpr SearchSwitches kNumbers = {.hash = 16,
                                       .aspiration_window = 25,
                                       .standing_margin = 10,
                                       .futility_margin = 60,
                                       .singular_margin = 8,
                                       .null_reduction = 3,
                                       .late_moves = 50,
                                       .reduction_scale = 45,
                                       .reduction_merit = 1750,
                                       .history_weight = 21};
  std::vector<SettingSpec> settings = kNumbers.SelectiveSpecs(kHasCaptures);
  settings.push_back(
      SettingSpec::Number("reach", 2, 2, 4, "search the cells this near to a stone"));
  std::ranges::move(KillSpecs(Kills::kFours, 2000), std::back_inserter(settings));
  const int first_weight = static_cast<int>(settings.size());
  std::ranges::move(ShapeWeights::Specs(), std::back_inserter(settings));
  return {
      .name = "modern",
      .summary = "a selective search over fitted line shapes",
      .searches = true,
      .settings = std::move(settings),
      .create =
          [=](const Settings& given) {
            return std::make_unique<ModernEngine>(given, first_weight);
          },
      .linearize = [=](const Settings& given) -> Linearizer {
        return [weights = WeightsByRule(given, first_weight)](const leitai::Position& any) mutable {
          const Position& position = Position::Of(any);
          return weights.For(position.rule()).Linearize(position);
        };
      }};
}

}  // namespace leitai::gomoku
