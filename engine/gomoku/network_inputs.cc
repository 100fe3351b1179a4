#include "engine/gomoku/network_inputs.h"

#include <algorithm>
#include <bitset>
#include <memory>
#include <optional>
#include <vector>

#include "engine/gomoku/candidates.h"
#include "engine/gomoku/modern.h"
#include "engine/gomoku/neighbourhoods.h"
#include "engine/gomoku/shape_weights.h"
#include "engine/network/shipped.h"

namespace leitai::gomoku {
namespace {

class PositionEncoder {
 public:
  PositionEncoder(const Settings& settings, int first_weight)
      : weights_(settings, first_weight), reach_(settings.Get("reach")) {}

  bool Encode(const Position& position, network::Encoding& encoding) {
    const ShapeWeights& weights = weights_.For(position.rule());
    Follow(position, weights);
    const ShapeBoard& board = *board_;
    if (PliesToForcedEnd(board) != 0 || board.Can(Other(board.turn()), kMakesFive)) return false;
    encoding.mover = board.turn();
    encoding.base = weights.Evaluate(board);

    Points candidates;
    ListCandidates(board, reach_, candidates);
    std::bitset<kPointCodes> is_candidate;
    for (const Move point : candidates) is_candidate[Code(point)] = true;
    const Move last = EarlierMove(position, 0);
    const Move own = EarlierMove(position, 1);
    encoding.groups.clear();
    uint16_t end = 0;
    board.stones().ForEachEmpty([&](Move point) {
      const uint16_t start = end;
      for (const uint16_t input : neighbourhoods_.cell(point)) {
        terms_[end] = {input, 1};
        end += input != 0 ? 1 : 0;
      }
      if (is_candidate[Code(point)]) {
        encoding.groups.push_back({end, point, weights.Promise(board, point, last, own)});
      } else if (end > start) {
        encoding.groups.push_back({end});
      }
    });
    encoding.terms.assign(terms_.begin(), terms_.begin() + end);
    return true;
  }

 private:
  // Brings both boards to the position, from where they are if it follows from there.
  void Follow(const Position& position, const ShapeWeights& weights) {
    const std::vector<Move>& moves = position.moves();
    const bool follows = board_ && board_->rule() == position.rule() &&
                         board_->stones().size() == position.board().size() &&
                         std::ranges::mismatch(moves_, moves).in1 == moves_.end();
    if (!follows) {
      board_.emplace(position, &weights.worths());
      neighbourhoods_.Clear(position.board().size());
      moves_.clear();
    }
    std::array<network::CellChange, Neighbourhoods::kMaxChanges> unused;
    for (size_t ply = moves_.size(); ply < moves.size(); ++ply) {
      if (follows) board_->Make(moves[ply]);
      neighbourhoods_.Put(moves[ply], ply % 2 == 0 ? kBlack : kWhite, unused.data());
      moves_.push_back(moves[ply]);
    }
  }

  WeightsByRule weights_;
  int reach_;
  std::vector<Move> moves_;
  std::optional<ShapeBoard> board_;
  Neighbourhoods neighbourhoods_;
  std::array<network::Term, kNeighbourhoods * Points::kMaxMoves> terms_;
};

network::Design MakeNetworkDesign(int first_weight) {
  network::Design design{.name = "gomoku-1",
                         .widths = {16, 32},
                         .head_units = 16,
                         .has_head_per_side = true,
                         .max_groups = Points::kMaxMoves,
                         .pool_shift = 4,
                         .promise_scale = 1000,
                         .flipped = NeighbourhoodInputs::Get().flipped,
                         .families = NeighbourhoodInputs::Get().families,
                         .family_spread = 0.15F,
                         .learning_rate = 0.008};
  design.shipped = network::ShippedFile("gomoku.net");
  design.encoder = [first_weight](const Settings& settings) -> network::Encoder {
    return [encoder = std::make_shared<PositionEncoder>(settings, first_weight)](
               const leitai::Position& position, Move /*best*/, network::Encoding& encoding) {
      return encoder->Encode(Position::Of(position), encoding);
    };
  };
  return design;
}

}  // namespace

const network::Design& NetworkDesign() {
  static const network::Design kDesign = MakeNetworkDesign(FirstWeight(ModernType()));
  return kDesign;
}

}  // namespace leitai::gomoku
