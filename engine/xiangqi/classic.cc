#include "engine/xiangqi/classic.h"

#include "engine/search/search.h"
#include "engine/xiangqi/evaluation.h"
#include "engine/xiangqi/exchange.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {
namespace {

class ClassicTree {
 public:
  using Moves = xiangqi::Moves;
  static constexpr int kMoveIndexes = kSquares * kSquares;

  ClassicTree(History history, const ClassicWeights& weights)
      : history_(std::move(history)), weights_(weights) {
    history_.Reserve(kMaxDepth);
  }

  Side turn() const { return history_.board().turn(); }
  void Generate(Moves& moves) const { GenerateLegalMoves(history_.board(), moves); }
  [[gnu::flatten]] void Make(Move move) { history_.Make(move); }
  [[gnu::flatten]] void Undo() { history_.Undo(); }
  Result Verdict() const { return history_.JudgeRepetition().result; }
  int Evaluate() const { return EvaluateClassic(history_.board(), weights_); }
  int CapturedValue(Move move) const {
    return weights_.value[KindOf(history_.board().at(To(move)))];
  }
  static int Index(Move move) { return From(move) * kSquares + To(move); }

 private:
  History history_;
  ClassicWeights weights_;
};

std::string ValueName(int kind) { return fmt::format("{}_value", kKindNames[kind]); }
std::string MobilityName(int kind) { return fmt::format("{}_mobility", kKindNames[kind]); }

ClassicWeights ClassicWeightsOf(const Settings& settings) {
  ClassicWeights weights{.mobility = settings.On("mobility"),
                         .threats = settings.On("threats"),
                         .threat_now = settings.Get("threat_now"),
                         .threat_later = settings.Get("threat_later")};
  for (int kind = kGeneral; kind < kKinds; ++kind) {
    weights.value[kind] = settings.Get(ValueName(kind));
    weights.per_move[kind] = settings.Get(MobilityName(kind));
  }
  return weights;
}

// Threats are products of two settings, and stay in the constant.
Linearizer LinearizeClassic(const Settings& settings) {
  std::array<int, kKinds> values{};
  std::array<int, kKinds> mobilities{};
  for (int kind = kGeneral; kind < kKinds; ++kind) {
    values[kind] = settings.IndexOf(ValueName(kind));
    mobilities[kind] = settings.IndexOf(MobilityName(kind));
  }
  return [=, weights = ClassicWeightsOf(settings)](const leitai::Position& position) {
    const Board& board = Position::Of(position).board();
    LinearForm form{.quiet = IsSettled(board)};
    for (Bitboard pieces = board.occupied(); pieces != 0;) {
      const Square square = PopLowest(pieces);
      const Kind kind = KindOf(board.at(square));
      const double sign = SideOf(board.at(square)) == board.turn() ? 1 : -1;
      form.terms.push_back({values[kind], sign});
      if (weights.mobility) {
        form.terms.push_back({mobilities[kind], sign * CountOf(board.Destinations(square))});
      }
    }
    form.constant = EvaluateClassic(board, weights) - form.At(settings);
    return form;
  };
}

class ClassicEngine final : public Engine {
 public:
  explicit ClassicEngine(const Settings& settings)
      : weights_(ClassicWeightsOf(settings)),
        search_({.captures_first = settings.On("captures_first"),
                 .history = settings.On("history"),
                 .capture_divisor = settings.Get("capture_divisor")}) {}

  void NewGame(uint64_t /*seed*/) override {}

  Thought Think(const leitai::Position& position, const Limits& limits,
                const SearchControl& control) override {
    ClassicTree tree(Position::Of(position).history(), weights_);
    return search_.Run(tree, limits, control);
  }

 private:
  ClassicWeights weights_;
  Search<ClassicTree> search_;
};

}  // namespace

EngineType ClassicType() {
  const ClassicWeights initial;
  std::vector<SettingSpec> settings = {
      SettingSpec::Switch("mobility", initial.mobility, "score each move that a piece has"),
      SettingSpec::Switch("threats", initial.threats,
                          "subtract what attacked pieces stand to lose"),
      SettingSpec::Switch("captures_first", true, "try captures first, the largest first"),
      SettingSpec::Switch("history", true, "try first the moves that have cut off before"),
      SettingSpec::Number("threat_now", initial.threat_now, 0, 100,
                          "percent of a piece's risk that is lost if the attacker is to move"),
      SettingSpec::Number("threat_later", initial.threat_later, 0, 100,
                          "percent that is lost if its owner is to move"),
      SettingSpec::Number("capture_divisor", 10, 1, 10000,
                          "a capture's priority is its value x 2^(root depth) / this")};
  for (int kind = kGeneral; kind < kKinds; ++kind) {
    settings.push_back(SettingSpec::Weight("material", ValueName(kind), initial.value[kind], 0,
                                           kind == kGeneral ? 20000 : 5000,
                                           fmt::format("the {}'s value", kKindNames[kind])));
  }
  for (int kind = kGeneral; kind < kKinds; ++kind) {
    settings.push_back(SettingSpec::Weight("mobility", MobilityName(kind), initial.per_move[kind],
                                           -100, 100,
                                           fmt::format("for each {} move", kKindNames[kind])));
  }
  return {.name = "classic",
          .summary = "alpha-beta over material and mobility",
          .searches = true,
          .settings = std::move(settings),
          .create = [](const Settings& given) { return std::make_unique<ClassicEngine>(given); },
          .linearize = LinearizeClassic};
}

}  // namespace leitai::xiangqi
