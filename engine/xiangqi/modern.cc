#include "engine/xiangqi/modern.h"

#include "engine/network/setting.h"
#include "engine/search/search.h"
#include "engine/xiangqi/exchange.h"
#include "engine/xiangqi/modern_evaluation.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/network_state.h"
#include "engine/xiangqi/position.h"
#include "engine/xiangqi/tactics.h"

namespace leitai::xiangqi {
namespace {

constexpr auto kHasCaptures = SearchSwitches::Captures::kSome;

class ModernTree {
 public:
  using Moves = xiangqi::Moves;
  // Red's chariots, horses and cannons, Black's, and all the other pieces.
  using PartKeys = std::array<uint16_t, 3>;
  static constexpr int kMoveIndexes = kPieces * kSquares;

  // `network` is null for an engine that has none.
  ModernTree(const Position& position, const ModernEvaluation& evaluation, NetworkState* network,
             const TacticalMerits& merits)
      : history_(position.history()),
        evaluation_(evaluation),
        network_(network),
        merits_(merits),
        no_capture_plies_(position.no_capture_plies()) {
    history_.Reserve(kMaxPly);
    steps_[0] = {evaluation.Worth(board()), position.quiet_spell(), board().InCheck(turn())};
    ForEachSquare(board().occupied(),
                  [&](Square square) { steps_[0].Toggle(board().at(square), square); });
    if (network_ != nullptr) network_->Reset(board());
  }

  Side turn() const { return board().turn(); }
  uint64_t key() const { return board().key(); }
  const PartKeys& part_keys() const { return now().part_keys; }
  bool InCheck() const { return now().in_check; }

  void Generate(Moves& moves) const { GenerateLegalMoves(board(), moves); }
  void GenerateCaptures(Moves& moves) const { GenerateLegalCaptures(board(), InCheck(), moves); }
  void GenerateQuiet(Moves& moves) const { GenerateLegalQuietMoves(board(), InCheck(), moves); }
  bool Allows(Move move) const { return IsLegal(board(), move); }

  void Make(Move move) {
    const Side mover = turn();
    const Piece piece = board().at(From(move));
    const Piece captured = history_.Make(move);
    Step step = now();
    step.worth += evaluation_.Worth(piece, To(move));
    step.worth += evaluation_.Worth(piece, From(move)) * -1;
    step.worth += evaluation_.Worth(captured, To(move)) * -1;
    step.Toggle(piece, From(move));
    step.Toggle(piece, To(move));
    if (captured != kNoPiece) step.Toggle(captured, To(move));
    step.in_check = board().MayCheck(turn(), move) && board().InCheck(turn());
    step.quiet.Note(mover, captured != kNoPiece, step.in_check);
    steps_[++ply_] = step;
    if (network_ != nullptr) network_->Push(piece, move, captured);
  }
  void Undo() {
    history_.Undo();
    if (network_ != nullptr) network_->Pop();
    --ply_;
  }

  // With only soldiers and guards, having to move often loses.
  bool MayPass() const {
    return board().count(turn(), kChariot) + board().count(turn(), kHorse) +
               board().count(turn(), kCannon) >
           0;
  }
  void Pass() {
    history_.Pass();
    steps_[ply_ + 1] = now();
    ++ply_;
  }
  void UndoPass() {
    history_.UndoPass();
    --ply_;
  }

  Result Verdict() const {
    if (const Result result = history_.ForeseeRepetition(ply_); result != Result::kOngoing) {
      return result;
    }
    if (now().quiet.plies < no_capture_plies_ && HasAttackers(board())) return Result::kOngoing;
    return HasLegalMove(board()) ? Result::kDraw : WinFor(Other(turn()));
  }
  static int ForcedEnd() { return 0; }
  static Shortcut FindWin() { return {}; }

  int Evaluate() const {
    const int nearness = DrawNearness(now().quiet, no_capture_plies_);
    if (network_ == nullptr)
      return ScaledLead(board(), evaluation_.Lead(board(), now().worth), nearness);
    FeatureTerms features;
    const int lead = evaluation_.Lead(board(), now().worth, features);
    return ScaledLead(board(), lead + network_->Correction(features, turn()), nearness);
  }

  int CapturedValue(Move move) const { return kExchangeValues[KindOf(board().at(To(move)))]; }
  bool Gains(Move move, int least) const { return ExchangeGains(board(), move, least); }
  bool Forces(Move move) const { return board().GivesCheck(move); }
  int Index(Move move) const { return board().at(From(move)) * kSquares + To(move); }

  // The largest victim by the smallest attacker.
  int CapturePromise(Move move) const {
    return 16 * CapturedValue(move) -
           std::min(kExchangeValues[KindOf(board().at(From(move)))], 1000);
  }

  // The better place, and the tactics.
  auto QuietProspects(const Moves& moves) const {
    constexpr int kMeritPerPoint = 30;
    return [this, &moves, tactics = Tactics(board(), merits_),
            scale = turn() == kRed ? kMeritPerPoint : -kMeritPerPoint](size_t i) {
      const Move move = moves[i];
      const Piece piece = board().at(From(move));
      Prospect prospect = tactics.Of(move);
      prospect.promise += scale * (evaluation_.Worth(piece, To(move)).middle -
                                   evaluation_.Worth(piece, From(move)).middle);
      return prospect;
    };
  }

 private:
  struct Step {
    void Toggle(Piece piece, Square square) {
      const bool is_long = KindOf(piece) >= kHorse && KindOf(piece) <= kCannon;
      part_keys[is_long ? SideOf(piece) : 2] ^= kTables.piece_keys[piece][square];
    }

    Phased worth;
    QuietSpell quiet;
    bool in_check;
    PartKeys part_keys;
  };

  const Board& board() const { return history_.board(); }
  const Step& now() const { return steps_[ply_]; }

  History history_;
  const ModernEvaluation& evaluation_;
  NetworkState* network_;
  const TacticalMerits& merits_;
  int no_capture_plies_;
  std::array<Step, kMaxPly + 1> steps_;
  int ply_ = 0;
};
static_assert(SelectiveTree<ModernTree>);

class ModernEngine final : public Engine {
 public:
  ModernEngine(const Settings& settings, int first_weight,
               const std::optional<network::Network>& network)
      : evaluation_(settings, first_weight),
        network_(network ? std::make_unique<NetworkState>(*network) : nullptr),
        merits_(TacticalMerits::From(settings)),
        search_(SearchSwitches::Selective(settings, kHasCaptures)) {}

  void NewGame(uint64_t /*seed*/) override { search_.Clear(); }

  Thought Think(const leitai::Position& position, const Limits& limits,
                const SearchControl& control) override {
    ModernTree tree(Position::Of(position), evaluation_, network_.get(), merits_);
    return search_.Run(tree, limits, control);
  }

 private:
  ModernEvaluation evaluation_;
  std::unique_ptr<NetworkState> network_;
  TacticalMerits merits_;
  Search<ModernTree> search_;
};

}  // namespace

EngineType ModernType() {
  constexpr SearchSwitches kNumbers = {.hash = 16,
                                       .aspiration_window = 24,
                                       .standing_margin = 75,
                                       .futility_margin = 150,
                                       .exchange_margin = 175,
                                       .singular_margin = 3,
                                       .null_reduction = 3,
                                       .late_moves = 200,
                                       .reduction_scale = 50,
                                       .reduction_merit = 14000,
                                       .history_weight = 100,
                                       .history_margin = 4000,
                                       .double_extension_margin = 30};
  std::vector<SettingSpec> settings = kNumbers.SelectiveSpecs(kHasCaptures);
  std::ranges::move(TacticalMerits::Specs(), std::back_inserter(settings));
  const int first_weight = static_cast<int>(settings.size());
  std::ranges::move(FeatureSpecs(), std::back_inserter(settings));
  return {
      .name = "modern",
      .summary = "a selective search over a fitted evaluation",
      .searches = true,
      .settings = std::move(settings),
      .create =
          [=](const Settings& given) {
            return std::make_unique<ModernEngine>(given, first_weight, std::nullopt);
          },
      .linearize = [=](const Settings& given) -> Linearizer {
        return [evaluation = ModernEvaluation(given, first_weight)](const leitai::Position& any) {
          const Position& position = Position::Of(any);
          return evaluation.Linearize(
              position.board(), DrawNearness(position.quiet_spell(), position.no_capture_plies()));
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

}  // namespace leitai::xiangqi
