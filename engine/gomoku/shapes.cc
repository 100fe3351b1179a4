#include "engine/gomoku/shapes.h"

#include <algorithm>

namespace leitai::gomoku {
namespace {

// Finds one side's shapes by trying every further stone, and remembers them.
class ShapeFinder {
 public:
  ShapeFinder(Side side, Rule rule, int reach)
      : side_(side),
        rule_(rule),
        fouls_(rule == Rule::kRenju && side == kBlack),
        reach_(reach),
        known_(size_t{1} << 4 * reach, kUnknown) {}

  // The bits are the cells within reach, the point itself left out. Only Caro tells the other
  // side's stones from the edge.
  LineShape Find(uint32_t own, uint32_t empty, uint32_t other) {
    if (!IsCaro(rule_)) other = 0;
    uint8_t& known = known_[(own | other) << 2 * reach_ | empty | other];
    if (known == kUnknown) known = Derive(own, empty, other);
    return static_cast<LineShape>(known);
  }

 private:
  static constexpr uint8_t kUnknown = 0xFF;

  // Whether one stone of the other side's leaves the point no five to make.
  bool CanBeStopped(uint32_t own, uint32_t empty, uint32_t other) {
    for (uint32_t cells = empty; cells != 0; cells &= cells - 1) {
      const uint32_t cell = cells & -cells;
      if (Find(own, empty ^ cell, other | cell) < kFour) return true;
    }
    return false;
  }

  LineShape Derive(uint32_t own, uint32_t empty, uint32_t other) {
    const int above = std::countr_one(own >> reach_);
    const int below = std::countl_one(own << (32 - reach_));
    const int length = 1 + above + below;
    const bool enclosed = (other >> (reach_ + above) & other << 1 >> (reach_ - below) & 1) != 0;
    if (RunWins(length, enclosed, side_, rule_)) return kFiveInLine;
    if (length >= 5) return fouls_ ? kFoulInLine : kDead;

    std::array<int, kLineShapes> ways{};
    for (uint32_t cells = empty; cells != 0; cells &= cells - 1) {
      const uint32_t cell = cells & -cells;
      ++ways[Find(own | cell, empty ^ cell, other)];
    }
    if (ways[kFiveInLine] >= 2 && !(IsCaro(rule_) && CanBeStopped(own, empty, other)))
      return fouls_ && length != 4 ? kFoulInLine : kOpenFour;
    if (ways[kFiveInLine] > 0) return kFour;
    if (ways[kOpenFour] > 0) return ways[kOpenFour] > 1 ? kWideThree : kOpenThree;
    if (ways[kFour] > 0) return kThree;
    if (const int threes = ways[kOpenThree] + ways[kWideThree]; threes > 0) {
      return static_cast<LineShape>(kOpenTwo + std::clamp(threes - 2, 0, 2));
    }
    if (ways[kThree] > 0) return kTwo;
    if (ways[kOpenTwo] + ways[kWideTwo] + ways[kFreeTwo] > 0) return kOpenOne;
    return ways[kTwo] > 0 ? kOne : kDead;
  }

  Side side_;
  Rule rule_;
  bool fouls_;
  int reach_;
  std::vector<uint8_t> known_;
};

// Bits 0, 2, 4 and so on, side by side.
uint32_t EvenBits(uint32_t bits) {
  bits &= 0x55555555;
  bits = (bits | bits >> 1) & 0x33333333;
  bits = (bits | bits >> 2) & 0x0F0F0F0F;
  bits = (bits | bits >> 4) & 0x00FF00FF;
  return (bits | bits >> 8) & 0xFFFF;
}

Threats ThreatsOf(const Profile& profile, bool fouls) {
  const auto lines = [&](LineShape shape) { return std::ranges::count(profile, shape); };
  if (lines(kFiveInLine) > 0) return kMakesFive;
  const auto fours = lines(kFour) + lines(kOpenFour);
  const auto threes = lines(kOpenThree) + lines(kWideThree);
  if (fouls && (lines(kFoulInLine) > 0 || fours >= 2)) return kMayBeFoul;
  Threats threats = (fours > 0 ? kMakesFour : 0) | (threes > 0 ? kMakesThree : 0);
  if (fouls && threes >= 2) return threats | kMayBeFoul;
  if (fours >= 2 || lines(kOpenFour) > 0) threats |= kMakesWinningFour;
  if (fours > 0 && threes > 0) threats |= kMakesFourThree;
  if (fours > 0 && profile[1] >= kOpenTwo) threats |= kMakesUsefulFour;
  if (threes >= 2) threats |= kMakesDoubleThree;
  return threats;
}

}  // namespace

const ShapeTables& ShapeTables::For(Rule rule) {
  const auto once = []<Rule kRule>() -> const ShapeTables& {
    static const ShapeTables kTables(kRule);
    return kTables;
  };
  if (rule == Rule::kFreestyle) return once.operator()<Rule::kFreestyle>();
  if (rule == Rule::kStandard) return once.operator()<Rule::kStandard>();
  if (rule == Rule::kRenju) return once.operator()<Rule::kRenju>();
  return rule == Rule::kCaro ? once.operator()<Rule::kCaro>() : once.operator()<Rule::kCaro6>();
}

// But for freestyle, whether a five wins depends on the cells beyond it.
ShapeTables::ShapeTables(Rule rule)
    : reach_(rule == Rule::kFreestyle ? 4 : 5), shapes_(size_t{1} << 4 * reach_) {
  ShapeFinder black(kBlack, rule, reach_);
  ShapeFinder white(kWhite, rule, reach_);
  const uint32_t all = (1U << 2 * reach_) - 1;
  for (uint32_t cells = 0; cells < shapes_.size(); ++cells) {
    const uint32_t low = EvenBits(cells);
    const uint32_t high = EvenBits(cells >> 1);
    const uint32_t empty = all & ~(low | high);
    shapes_[cells] = black.Find(low & ~high, empty, high & ~low) |
                     white.Find(high & ~low, empty, low & ~high) << 4;
  }
  ListProfiles();
  for (const Side side : kSides) {
    for (int index = 0; index < kProfiles; ++index) {
      threats_[side][index] = ThreatsOf(profiles_[index], rule == Rule::kRenju && side == kBlack);
    }
  }
}

void ShapeTables::ListProfiles() {
  const auto code = [](const Profile& p) { return p[0] << 12 | p[1] << 8 | p[2] << 4 | p[3]; };
  uint16_t count = 0;
  // A profile's sorted order has the highest code, so it comes first.
  for (int shapes = 0xFFFF; shapes >= 0; --shapes) {
    Profile profile;
    for (int i = 0; i < 4; ++i) profile[i] = static_cast<LineShape>(shapes >> 4 * i & 15);
    std::ranges::sort(profile, std::greater{});
    if (profile[0] >= kLineShapes) continue;
    if (code(profile) == shapes) {
      profiles_.at(count) = profile;
      profile_indexes_[shapes] = count++;
    }
    profile_indexes_[shapes] = profile_indexes_[code(profile)];
  }
}

}  // namespace leitai::gomoku
