#include "engine/xiangqi/tactics.h"

#include "engine/xiangqi/hazards.h"

namespace leitai::xiangqi {
namespace {

struct MeritSetting {
  const char* name;
  int TacticalMerits::* member;
  int initial;
  int max;
  const char* help;
};

constexpr const char* kThreatOrder = "threat_order";

constexpr auto kMeritSettings = std::to_array<MeritSetting>({
    {"check_merit", &TacticalMerits::check, 7000, 30000,
     "ordering: a check; half of it from an attacked point"},
    {"escape_merit", &TacticalMerits::escape, 8, 100,
     "ordering: times the piece's value, for leaving a cheaper piece's attack"},
    {"rescue_merit", &TacticalMerits::rescue, 13, 100,
     "ordering: times the piece's value, for leaving another attack while undefended"},
    {"blunder_merit", &TacticalMerits::blunder, 13, 100,
     "ordering: times the piece's value, against entering a cheaper piece's attack"},
});

// The points on which these pieces would capture whatever came.
template <Kind kKind>
Bitboard CoverOf(const Board& board, Side side) {
  const Occupancy& occupancy = board.occupancy();
  Bitboard cover = 0;
  for (Bitboard pieces = board.pieces(side, kKind); pieces != 0;) {
    const Square from = PopLowest(pieces);
    if constexpr (kKind == kChariot) {
      cover |= occupancy.Seen(from, &Sight::open, &Sight::first);
    } else if constexpr (kKind == kCannon) {
      cover |= occupancy.Seen(from, &Sight::beyond, &Sight::second);
    } else {
      cover |= board.Attacks<kKind>(side, from);
    }
  }
  return cover;
}

}  // namespace

std::vector<SettingSpec> TacticalMerits::Specs() {
  std::vector<SettingSpec> specs = {SettingSpec::Switch(
      kThreatOrder, true, "try checks and escapes early, and moves into an attack late")};
  for (const MeritSetting& merit : kMeritSettings) {
    specs.push_back(SettingSpec::Number(merit.name, merit.initial, 0, merit.max, merit.help));
  }
  return specs;
}

TacticalMerits TacticalMerits::From(const Settings& settings) {
  TacticalMerits merits;
  if (!settings.On(kThreatOrder)) return merits;
  for (const MeritSetting& merit : kMeritSettings) merits.*merit.member = settings.Get(merit.name);
  return merits;
}

Tactics::Tactics(const Board& board, const TacticalMerits& merits)
    : board_(board), merits_(merits) {
  FindAttacks();
  FindChecks();
}

void Tactics::FindAttacks() {
  const Side us = board_.turn();
  const Side them = Other(us);
  attacked_ = CoverOf<kSoldier>(board_, them) | CoverOf<kAdvisor>(board_, them) |
              CoverOf<kElephant>(board_, them);
  attacked_by_less_[kHorse] = attacked_by_less_[kCannon] = attacked_;
  attacked_ |= CoverOf<kHorse>(board_, them) | CoverOf<kCannon>(board_, them);
  attacked_by_less_[kChariot] = attacked_;
  attacked_ |= CoverOf<kChariot>(board_, them) | kTables.general[board_.general(them)];
  for (Bitboard pieces = board_.pieces(us) & attacked_; pieces != 0;) {
    const Square square = PopLowest(pieces);
    if (!Has(attacked_by_less_[KindOf(board_.at(square))], square) &&
        board_.Attackers(us, square) == 0) {
      loose_ |= kTables.bits[square];
    }
  }
}

void Tactics::FindChecks() {
  const Side us = board_.turn();
  const Square target = board_.general(Other(us));
  const Hazards hazards = FindHazards(board_, Other(us), false);
  uncovering_ = hazards.from;
  checking_.fill(hazards.to);
  checking_[kHorse] |= kTables.horse_origins[target][0];
  checking_[kChariot] |= board_.occupancy().Seen(target, &Sight::open);
  checking_[kCannon] |= board_.occupancy().Seen(target, &Sight::beyond);
  checking_[kSoldier] |= kTables.soldier_origins[us][target];
}

}  // namespace leitai::xiangqi
