#include "engine/gomoku/shape_weights.h"

#include <algorithm>

#include "base/text.h"
#include "engine/gomoku/candidates.h"

namespace leitai::gomoku {
namespace {

constexpr std::array<std::string_view, kOpenFour + 1> kShapeNames = {
    "",      "one",   "open1", "two",   "open2", "wide2",
    "free2", "three", "open3", "wide3", "four",  "open4"};
constexpr std::array<std::string_view, kThreatFeatures> kThreatNames = {
    "winning_four", "four_three", "useful_four", "four", "double_three", "three", "foul"};

// A line by itself is paired with kDead.
constexpr int PairFeature(int higher, int lower) { return higher * (higher + 1) / 2 - 6 + lower; }
static_assert(PairFeature(kTwo, kDead) == 0);
static_assert(PairFeature(kOpenFour, kOpenFour) == kPointFeatures - 1);

template <typename Visitor>
void ForEachPointFeature(const Profile& profile, Visitor visit) {
  if (profile[0] > kOpenFour) return;
  for (int i = 0; i < 4 && profile[i] >= kTwo; ++i) {
    visit(PairFeature(profile[i], kDead));
    for (int j = i + 1; j < 4 && profile[j] != kDead; ++j)
      visit(PairFeature(profile[i], profile[j]));
  }
}

template <typename Visitor>
void ForEachThreatFeature(int threats, Visitor visit) {
  for (int feature = 0; feature < kThreatFeatures; ++feature) {
    if ((threats >> (feature + 1) & 1) != 0) visit(feature);
  }
}

// A point that is most likely forbidden is worth nothing.
bool CountsFor(Side side, int profile, const ShapeTables& tables) {
  return (tables.threats(side, profile) & kMayBeFoul) == 0;
}

}  // namespace

void DescribeMoves(const Position& position, int reach, int first_setting, MoveFeatures& features) {
  features.candidates.clear();
  features.settings.clear();
  const ShapeBoard board(position);
  if (PliesToForcedEnd(board) != 0) return;
  Points moves;
  ListCandidates(board, reach, moves);
  const auto add = [&](int place) { features.settings.push_back(first_setting + place); };
  for (const Move point : moves) {
    for (const auto& [side, first] :
         {std::pair(board.turn(), kAttackOrder), {Other(board.turn()), kDefenceOrder}}) {
      ForEachPointFeature(board.tables().profile(board.ProfileAt(side, point)),
                          [&](int feature) { add(first + feature); });
    }
    for (const auto& [back, first] : {std::pair(0, kNearLastOrder), {1, kNearOwnOrder}}) {
      if (const int nearness = Nearness(point, EarlierMove(position, back)); nearness < kNearnesses)
        add(first + nearness);
    }
    features.candidates.push_back({point, features.settings.size()});
  }
}

std::vector<SettingSpec> ShapeWeights::Specs() {
  constexpr int kMaxShapeWeight = 10000;
  std::vector<SettingSpec> specs;
  const auto add = [&](const char* term, std::string name, const char* help) {
    specs.push_back(SettingSpec::Weight(term, std::move(name), kFittedShapeWeights.at(specs.size()),
                                        -kMaxShapeWeight, kMaxShapeWeight, help));
  };
  const auto add_points = [&](const char* term, std::string_view prefix, const char* help) {
    for (int higher = kTwo; higher <= kOpenFour; ++higher) {
      for (int lower = kDead; lower <= higher; ++lower) {
        add(term,
            fmt::format("{}_{}{}{}", prefix, kShapeNames[higher], lower == kDead ? "" : "_",
                        kShapeNames[lower]),
            help);
      }
    }
  };
  add_points("shapes", "own", "eighths, for each point where the mover would make this");
  add_points("shapes", "other", "eighths, against each point where the other side would make this");
  for (const std::string_view name : kThreatNames) {
    add("threats", fmt::format("own_any_{}", name), "the mover could make this somewhere");
  }
  for (const std::string_view name : kThreatNames) {
    add("threats", fmt::format("other_any_{}", name), "the other side could make this somewhere");
  }
  add("tempo", "mover", "for the side to move");
  add_points("", "attack", "ordering: a move that makes this");
  add_points("", "defend", "ordering: a move where the other side would make this");
  for (const char* earlier : {"last", "own"}) {
    for (const char* nearness : {"1", "2", "3", "4", "knight"}) {
      add("", fmt::format("near_{}_{}", earlier, nearness),
          "ordering: a move so far from the last move, or from the mover's own last");
    }
  }
  return specs;
}

ShapeWeights::ShapeWeights(const Settings& settings, int first_setting, Rule rule)
    : first_setting_(first_setting),
      rule_(rule),
      tempo_(settings.at(first_setting + kTempoWeight)) {
  const auto weight = [&](int place) { return settings.at(first_setting + place); };
  const ShapeTables& tables = ShapeTables::For(rule);
  for (int index = 0; index < kProfiles; ++index) {
    int moving = 0;
    int waiting = 0;
    ForEachPointFeature(tables.profile(index), [&](int feature) {
      moving += weight(kMovingPoints + feature);
      waiting += weight(kWaitingPoints + feature);
      attack_[index] += weight(kAttackOrder + feature);
      defence_[index] += weight(kDefenceOrder + feature);
    });
    // The difference of two must fit.
    const auto narrow = [](int worth) {
      return static_cast<int16_t>(std::clamp(worth, -16000, 16000));
    };
    for (const Side side : kSides) {
      if (CountsFor(side, index, tables)) worths_[side][index] = {narrow(moving), narrow(waiting)};
    }
  }
  for (int threats = 0; threats < std::ssize(moving_threats_); ++threats) {
    ForEachThreatFeature(threats, [&](int feature) {
      moving_threats_[threats] += weight(kMovingThreats + feature);
      waiting_threats_[threats] += weight(kWaitingThreats + feature);
    });
  }
  for (int nearness = 0; nearness < kNearnesses; ++nearness) {
    near_last_[nearness] = weight(kNearLastOrder + nearness);
    near_own_[nearness] = weight(kNearOwnOrder + nearness);
  }
}

LinearForm ShapeWeights::Linearize(const Position& position) const {
  const ShapeBoard board(position);
  std::array<double, kAttackOrder> sums{};
  sums[kTempoWeight] = 1;
  for (const Side side : kSides) {
    const bool moving = side == board.turn();
    board.stones().ForEachEmpty([&](Move point) {
      const int profile = board.ProfileAt(side, point);
      if (!CountsFor(side, profile, board.tables())) return;
      ForEachPointFeature(board.tables().profile(profile), [&](int feature) {
        sums[(moving ? kMovingPoints : kWaitingPoints) + feature] +=
            (moving ? 1.0 : -1.0) / kPointParts;
      });
    });
    ForEachThreatFeature(board.threats(side), [&](int feature) {
      sums[(moving ? kMovingThreats : kWaitingThreats) + feature] = 1;
    });
  }
  LinearForm form{.quiet = !board.Can(board.turn(), kMakesFive | kMakesWinningFour) &&
                           !board.Can(Other(board.turn()), kMakesFive)};
  for (int place = 0; place < kAttackOrder; ++place) {
    if (sums[place] != 0) form.terms.push_back({first_setting_ + place, sums[place]});
  }
  return form;
}

}  // namespace leitai::gomoku
