#include "engine/xiangqi/features.h"

#include "base/text.h"
#include "engine/xiangqi/notation.h"

namespace leitai::xiangqi {
namespace {

// Calls `visit(kind, file, rank)` in the order of the features.
template <typename Visitor>
constexpr void ForEachPlace(Visitor visit) {
  for (int kind = kGeneral; kind < kKinds; ++kind) {
    for (int rank = 0; rank < kRanks; ++rank) {
      for (int file = 0; file <= kFiles / 2; ++file) {
        if (CanReach(static_cast<Kind>(kind), file, rank))
          visit(static_cast<Kind>(kind), file, rank);
      }
    }
  }
}

constexpr auto kPlaceFeatures = [] {
  std::array<std::array<int16_t, kSquares>, kPieces> features{};
  int16_t next = kFirstPlace;
  ForEachPlace([&](Kind kind, int file, int rank) {
    for (const Side side : kSides) {
      for (const int wing : {file, kFiles - 1 - file}) {
        features[MakePiece(side, kind)][SquareAt(wing, RelativeRank(side, rank))] = next;
      }
    }
    ++next;
  });
  return features;
}();
static_assert(kPlaceFeatures[MakePiece(kRed, kSoldier)][SquareAt(4, 9)] == kFeatures - 1);

}  // namespace

int PlaceFeature(Piece piece, Square square) { return kPlaceFeatures[piece][square]; }

std::vector<SettingSpec> FeatureSpecs() {
  constexpr int kMaxWeight = 3000;
  std::vector<SettingSpec> specs;
  const auto add = [&](std::string_view term, const std::string& name, std::string_view help) {
    const Phased weight = kFittedWeights.at(specs.size() / 2);
    specs.push_back(SettingSpec::Weight(std::string(term), name + "_mg", weight.middle, -kMaxWeight,
                                        kMaxWeight, fmt::format("{} (middle game)", help)));
    specs.push_back(SettingSpec::Weight(std::string(term), name + "_eg", weight.end, -kMaxWeight,
                                        kMaxWeight, fmt::format("{} (ending)", help)));
  };
  for (const Family& family : kFamilies) {
    const std::vector<std::string_view> labels = Words(family.labels);
    for (int i = 0; i < family.size; ++i) {
      const std::string label = labels.empty() ? std::to_string(i) : std::string(labels.at(i));
      add(family.term, fmt::format("{}_{}", family.name, label), family.help);
    }
  }
  ForEachPlace([&](Kind kind, int file, int rank) {
    add("placement", fmt::format("{}_{}", kKindNames[kind], SquareText(SquareAt(file, rank))),
        "on this point or its mirror image, as Red sees it");
  });
  return specs;
}

}  // namespace leitai::xiangqi
