#include "engine/xiangqi/modern_evaluation.h"

#include "engine/xiangqi/assessment.h"
#include "engine/xiangqi/exchange.h"

namespace leitai::xiangqi {
namespace {

constexpr int kFullPhase = 16;

int SignFor(Side side) { return side == kRed ? 1 : -1; }

// A chariot counts 2, and a horse or cannon 1.
int Force(const Board& board, Side side) {
  return 2 * board.count(side, kChariot) + board.count(side, kHorse) + board.count(side, kCannon);
}

int PhaseOf(const Board& board) { return Force(board, kRed) + Force(board, kBlack); }

// How much of its lead `side` can hope to turn into a win. Guards cannot attack, and a full set of
// them holds off one piece.
int WinningScale(const Board& board, Side side) {
  const int force = Force(board, side);
  if (force > 3) return kFullScale;
  const Side enemy = Other(side);
  const int soldiers = board.count(side, kSoldier);
  const int guards = board.count(enemy, kAdvisor) + board.count(enemy, kElephant);
  const int defence = Force(board, enemy);
  if (force + soldiers == 0) return 0;
  if (force + soldiers == 1) {
    const bool unmounted = board.count(side, kCannon) == 1 && board.count(side, kAdvisor) == 0;
    return guards + defence >= 2 || unmounted ? kFullScale / 8 : kFullScale * 3 / 4;
  }
  // In guards: a unit of force is worth three, and a soldier two.
  const int surplus = 3 * (force - defence) + 2 * soldiers - guards;
  if (soldiers == 0 && surplus <= 2) return kFullScale * (force == 3 && surplus >= 0 ? 4 : 2) / 8;
  return soldiers <= 2 && surplus <= 0 ? kFullScale * 5 / 8 : kFullScale;
}

int Blend(Phased sum, int phase) {
  return (sum.middle * phase + sum.end * (kFullPhase - phase)) / kFullPhase;
}

// For Red.
struct WeightTally {
  void Add(Side side, int feature, int count) {
    // Both halves in one multiplication. Borrows are undone in Sum.
    packed += weights[feature] * (SignFor(side) * count);
  }
  Phased Sum() const {
    const auto middle = static_cast<int32_t>(packed);
    return {middle, static_cast<int>((packed - middle) >> 32)};
  }

  const std::array<int64_t, kFeatures>& weights;
  int64_t packed = 0;
};

struct ListingTally {
  void Add(Side side, int feature, int count) {
    sum.Add(side, feature, count);
    features.Add(side, feature, count);
  }

  WeightTally sum;
  FeatureTerms& features;
};

struct CountTally {
  void Add(Side side, int feature, int count) { counts[feature] += SignFor(side) * count; }

  std::array<int, kFeatures> counts{};
};

template <typename Tally>
void TallyPiece(Piece piece, Square square, Tally& tally) {
  tally.Add(SideOf(piece), PlaceFeature(piece, square), 1);
  if (KindOf(piece) == kGeneral) return;
  tally.Add(SideOf(piece), Feature("value") + KindOf(piece) - kAdvisor, 1);
}

}  // namespace

int ScaleOf(const Board& board, Side leader, int draw_nearness) {
  return WinningScale(board, leader) * (128 - draw_nearness) / 128;
}

int ScaledLead(const Board& board, int lead, int draw_nearness) {
  const Side leader = lead > 0 ? board.turn() : Other(board.turn());
  return lead * ScaleOf(board, leader, draw_nearness) / kFullScale;
}

ModernEvaluation::ModernEvaluation(const Settings& settings, int first_setting)
    : first_setting_(first_setting) {
  for (int feature = 0; feature < kFeatures; ++feature) {
    const int setting = first_setting + 2 * feature;
    weights_[feature] = settings.at(setting) + (int64_t{settings.at(setting + 1)} << 32);
  }
  for (const Side side : kSides) {
    for (int kind = kGeneral; kind < kKinds; ++kind) {
      const Piece piece = MakePiece(side, static_cast<Kind>(kind));
      for (int square = 0; square < kSquares; ++square) {
        WeightTally tally{weights_};
        TallyPiece(piece, static_cast<Square>(square), tally);
        worth_[piece][square] = tally.Sum();
      }
    }
  }
}

Phased ModernEvaluation::Worth(const Board& board) const {
  Phased sum;
  for (Bitboard pieces = board.occupied(); pieces != 0;) {
    const Square square = PopLowest(pieces);
    sum += Worth(board.at(square), square);
  }
  return sum;
}

[[gnu::flatten]] int ModernEvaluation::Lead(const Board& board, Phased worth) const {
  WeightTally tally{weights_};
  Assessment(board, tally).Run();
  worth += tally.Sum();
  return SignFor(board.turn()) * Blend(worth, PhaseOf(board));
}

[[gnu::flatten]] int ModernEvaluation::Lead(const Board& board, Phased worth,
                                            FeatureTerms& features) const {
  ListingTally tally{{weights_}, features};
  Assessment(board, tally.sum).RunOnCounts();
  Assessment(board, tally).RunOnPlaces();
  worth += tally.sum.Sum();
  return SignFor(board.turn()) * Blend(worth, PhaseOf(board));
}

LinearForm ModernEvaluation::Linearize(const Board& board, int draw_nearness) const {
  CountTally tally;
  Assessment(board, tally).Run();
  for (Bitboard pieces = board.occupied(); pieces != 0;) {
    const Square square = PopLowest(pieces);
    TallyPiece(board.at(square), square, tally);
  }
  WeightTally sum{weights_};
  for (int feature = 0; feature < kFeatures; ++feature)
    sum.Add(kRed, feature, tally.counts[feature]);
  const int phase = PhaseOf(board);
  const double unit = SignFor(board.turn()) *
                      ScaleOf(board, Blend(sum.Sum(), phase) > 0 ? kRed : kBlack, draw_nearness) /
                      double{kFullScale * kFullPhase};
  LinearForm form{.quiet = IsSettled(board)};
  for (int feature = 0; feature < kFeatures; ++feature) {
    if (tally.counts[feature] == 0) continue;
    const double amount = unit * tally.counts[feature];
    form.terms.push_back({first_setting_ + 2 * feature, amount * phase});
    form.terms.push_back({first_setting_ + 2 * feature + 1, amount * (kFullPhase - phase)});
  }
  return form;
}

}  // namespace leitai::xiangqi
