#include "engine/xiangqi/fairy_samples.h"

#include <algorithm>
#include <array>
#include <string>

#include "engine/xiangqi/notation.h"
#include "engine/xiangqi/position.h"

namespace leitai::xiangqi {
namespace {

// Fills a packed position from its lowest bit.
class PackedBits {
 public:
  void Put(uint32_t number, int count) {
    for (int bit = 0; bit < count; ++bit, ++used_) {
      if (bit < 32 && (number >> bit & 1) != 0) bytes_[used_ / 8] |= 1 << used_ % 8;
    }
  }

  void AppendTo(std::string& bytes) const { bytes.append(bytes_.begin(), bytes_.end()); }

 private:
  std::array<uint8_t, 64> bytes_{};
  int used_ = 0;
};

PackedBits Pack(const Setup& setup) {
  constexpr std::array kOrder = {kChariot, kAdvisor, kCannon, kSoldier, kHorse, kElephant};
  // Pieces in hand, castling and en passant, of which Xiangqi has none.
  constexpr int kUnusedBits = 75;
  const Board& board = setup.board;
  PackedBits bits;
  bits.Put(board.turn(), 1);
  for (const Side side : kSides) bits.Put(board.general(side), 7);
  for (int rank = kRanks - 1; rank >= 0; --rank) {
    for (int file = 0; file < kFiles; ++file) {
      const Piece piece = board.at(SquareAt(file, rank));
      if (piece == kNoPiece) bits.Put(0, 1);
      if (piece == kNoPiece || KindOf(piece) == kGeneral) continue;
      bits.Put(2 * (std::ranges::find(kOrder, KindOf(piece)) - kOrder.begin()) + 1, 5);
      bits.Put(SideOf(piece), 1);
    }
  }
  const int quiet_plies = std::min(setup.quiet_plies, 127);
  bits.Put(0, kUnusedBits);
  bits.Put(quiet_plies, 6);
  bits.Put(std::min(setup.move_number, 0xFFFF), 16);
  bits.Put(quiet_plies >> 6, 1);
  return bits;
}

int FairyScore(const Figures& figures) {
  constexpr int kFairyMate = 32000;
  if (figures.mate) return (*figures.mate > 0 ? kFairyMate : -kFairyMate) - *figures.mate;
  return std::clamp(figures.score.value_or(0), -kMaxEvaluation, kMaxEvaluation);
}

int FairyPly(const Setup& setup) {
  return std::min(2 * (setup.move_number - 1) + setup.board.turn(), 0xFFFF);
}

int FairyResult(const Sample& sample) {
  return HalfPoints(sample.result, sample.position.turn()) - 1;
}

void WriteBinary(const Sample& sample, std::string& bytes) {
  const auto point = [](Square square) { return 12 * RankOf(square) + FileOf(square); };
  const Setup setup = Position::Of(sample.position).Current();
  Pack(setup).AppendTo(bytes);
  AppendLittleEndian(FairyScore(sample.figures), 2, bytes);
  AppendLittleEndian(point(From(sample.move)) << 7 | point(To(sample.move)), 2, bytes);
  AppendLittleEndian(FairyPly(setup), 2, bytes);
  AppendLittleEndian(FairyResult(sample), 1, bytes);
  bytes.push_back(0);
}

void WritePlain(const Sample& sample, std::string& bytes) {
  const Setup setup = Position::Of(sample.position).Current();
  bytes += fmt::format("fen {}\nmove {}\nscore {}\nply {}\nresult {}\ne\n", FenText(setup),
                       IccsText(sample.move, 1), FairyScore(sample.figures), FairyPly(setup),
                       FairyResult(sample));
}

}  // namespace

std::vector<SampleFormat> FairySamples() {
  return {{.name = "fairy",
           .extension = ".bin",
           .needs_scores = true,
           .begin_game = [] { return SampleWriter(WriteBinary); }},
          {.name = "plain", .extension = ".plain", .needs_scores = true, .begin_game = [] {
             return SampleWriter(WritePlain);
           }}};
}

}  // namespace leitai::xiangqi
