#include "engine/gomoku/modern.h"

#include "engine/gomoku/candidates.h"
#include "engine/gomoku/kills.h"
#include "engine/gomoku/network_inputs.h"
#include "engine/gomoku/network_state.h"
#include "engine/gomoku/searching.h"
#include "engine/gomoku/shape_weights.h"
#include "engine/network/setting.h"
#include "engine/search/search.h"

namespace leitai::gomoku {
namespace {

constexpr auto kHasCaptures = SearchSwitches::Captures::kNone;

// A four is its check: the only moves then are defences, as they are against an open three.
class ModernTree {
 public:
  using Moves = Points;
  using PartKeys = std::array<uint16_t, 0>;
  static constexpr int kMoveIndexes = 2 * kPointCodes;

  struct Options {
    int reach;
    bool finds_kills;
  };

  // `network` is null for an engine that has none.
  ModernTree(const Position& position, const ShapeWeights& weights, NetworkState* network,
             const Options& options)
      : board_(position, &weights.worths()),
        solver_(board_),
        weights_(weights),
        network_(network),
        options_(options) {
    if (network_ != nullptr) network_->Reset(position);
    steps_[0] = {EarlierMove(position, 1)};
    steps_[1] = {EarlierMove(position, 0)};
  }

  KillSolver& solver() { return solver_; }

  Side turn() const { return board_.turn(); }
  uint64_t key() const { return board_.key(); }
  static PartKeys part_keys() { return {}; }
  bool InCheck() const { return board_.Can(Other(turn()), kMakesFive); }

  void Generate(Moves& moves) const { ListCandidates(board_, options_.reach, moves); }
  static void GenerateCaptures(Moves& /*moves*/) {}
  void GenerateQuiet(Moves& moves) const { Generate(moves); }
  bool Allows(Move point) const { return board_.stones().IsEmpty(point) && board_.Allows(point); }

  void Make(Move point) {
    Result result = Result::kOngoing;
    if ((board_.ThreatsAt(turn(), point) & kMakesFive) != 0) result = WinFor(turn());
    if (!board_.Allows(point)) result = WinFor(Other(turn()));
    if (network_ != nullptr) network_->Push(point, turn());
    board_.Make(point);
    if (result == Result::kOngoing && board_.stones().full()) result = Result::kDraw;
    steps_[++top_] = {point, result};
  }
  void Undo() {
    board_.Undo();
    if (network_ != nullptr) network_->Pop();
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

  int ForcedEnd() const { return PliesToForcedEnd(board_); }
  Shortcut FindWin() { return options_.finds_kills ? solver_.Glance() : Shortcut{}; }

  int Evaluate() const {
    return weights_.Evaluate(board_) + (network_ != nullptr ? network_->Correction(turn()) : 0);
  }

  static int CapturedValue(Move /*point*/) { return 0; }
  static bool Gains(Move /*point*/, int least) { return least <= 0; }
  bool Forces(Move point) const {
    return (board_.ThreatsAt(turn(), point) & (kMakesFour | kMakesThree)) != 0;
  }
  int Index(Move point) const { return turn() * kPointCodes + Code(point); }
  static int CapturePromise(Move /*point*/) { return 0; }
  auto QuietProspects(const Moves& moves) const {
    const int32_t* added = network_ != nullptr && moves.size() > 1
                               ? network_->Promises(moves, turn())
                               : kNothingAdded.data();
    return [this, &moves, added, last = steps_[top_].point,
            own = steps_[top_ - 1].point](size_t i) {
      return Prospect{weights_.Promise(board_, moves[i], last, own) + added[i], Forces(moves[i])};
    };
  }

 private:
  static constexpr std::array<int32_t, Moves::kMaxMoves> kNothingAdded{};

  struct Step {
    Move point;
    Result result = Result::kOngoing;
  };

  ShapeBoard board_;
  KillSolver solver_;
  const ShapeWeights& weights_;
  NetworkState* network_;
  Options options_;
  // The first two are the moves before the root.
  std::array<Step, kMaxPly + 2> steps_;
  int top_ = 1;
};
static_assert(SelectiveTree<ModernTree>);

class ModernEngine final : public Engine {
 public:
  ModernEngine(const Settings& settings, int first_weight,
               const std::optional<network::Network>& network = std::nullopt)
      : weights_(settings, first_weight),
        network_(network ? std::make_unique<NetworkState>(*network) : nullptr),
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

    ModernTree tree(position, weights_.For(rule_), network_.get(), {reach_, kills_ != Kills::kOff});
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
  std::unique_ptr<NetworkState> network_;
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
                                       .history_weight = 21,
                                       .double_extension_margin = 80};
  // Matches show no gain from these three.
  std::vector<SettingSpec> settings =
      kNumbers.SelectiveSpecs(kHasCaptures, {"killers", "null_move", "singular_extension"});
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
      },
      .describe_moves = [=](const Settings& given) -> MoveDescriber {
        return [first_weight, reach = given.Get("reach")](const leitai::Position& position,
                                                          MoveFeatures& features) {
          DescribeMoves(Position::Of(position), reach, first_weight, features);
        };
      }};
}

EngineType NeuralType() {
  EngineType type = network::WithNetwork(ModernType(), NetworkDesign);
  type.create = [first_weight = FirstWeight(type)](const Settings& given) {
    return std::make_unique<ModernEngine>(given, first_weight,
                                          network::NetworkOf(NetworkDesign(), given));
  };
  return type;
}

}  // namespace leitai::gomoku
