#include "engine/xiangqi/network_inputs.h"

#include "engine/network/shipped.h"
#include "engine/xiangqi/modern.h"
#include "engine/xiangqi/modern_evaluation.h"
#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {
namespace {

void Encode(const ModernEvaluation& evaluation, const Position& position,
            network::Encoding& encoding) {
  const Board& board = position.board();
  FeatureTerms features;
  const Side mover = encoding.mover = board.turn();
  encoding.base = evaluation.Lead(board, evaluation.Worth(board), features);
  const int nearness = DrawNearness(position.quiet_spell(), position.no_capture_plies());
  encoding.gains = {ScaleOf(board, mover, nearness) / float{kFullScale},
                    ScaleOf(board, Other(mover), nearness) / float{kFullScale}};
  encoding.terms.assign(features.terms().begin(), features.terms().end());
  ForEachSquare(board.occupied(), [&](Square square) {
    encoding.terms.push_back({PieceInput(board.at(square), square), 1});
  });
  encoding.groups.assign({{.end = static_cast<uint16_t>(encoding.terms.size())}});
}

network::Design MakeNetworkDesign(int first_weight) {
  network::Design design{.name = "xiangqi-1",
                         .widths = {64, 32, 128},
                         .family_spread = 0.02F,
                         .input_spread = 0.02F,
                         .first_bias = 0.2F,
                         .learning_rate = 0.001};
  design.shipped = network::ShippedFile("xiangqi.net");
  for (auto* table : {&design.flipped, &design.mirrored, &design.families})
    table->resize(kNetworkInputs);
  for (const Side side : kSides) {
    for (int kind = kGeneral; kind < kKinds; ++kind) {
      const Piece piece = MakePiece(side, static_cast<Kind>(kind));
      for (int rank = 0; rank < kRanks; ++rank) {
        for (int file = 0; file < kFiles; ++file) {
          const uint16_t input = PieceInput(piece, SquareAt(file, rank));
          design.flipped[input] =
              PieceInput(MakePiece(Other(side), KindOf(piece)), SquareAt(file, kRanks - 1 - rank));
          design.mirrored[input] = PieceInput(piece, SquareAt(kFiles - 1 - file, rank));
          design.families[input] = piece;
        }
      }
    }
    for (int feature = 0; feature < kFirstPlace; ++feature) {
      const uint16_t input = FeatureInput(side, feature);
      design.flipped[input] = FeatureInput(Other(side), feature);
      design.mirrored[input] = input;
      design.families[input] = kPieces + input - kPieceInputs;
    }
  }
  design.encoder = [first_weight](const Settings& settings) -> network::Encoder {
    return [evaluation = ModernEvaluation(settings, first_weight)](
               const leitai::Position& position, Move best, network::Encoding& encoding) {
      if (!position.IsQuiet(best)) return false;
      Encode(evaluation, Position::Of(position), encoding);
      return true;
    };
  };
  return design;
}

}  // namespace

const network::Design& NetworkDesign() {
  static const network::Design kDesign = MakeNetworkDesign(FirstWeight(ModernType()));
  return kDesign;
}

}  // namespace leitai::xiangqi
