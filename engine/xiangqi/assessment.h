// Finds the features of a board, other than the pieces' values and places.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "engine/xiangqi/board.h"
#include "engine/xiangqi/features.h"

namespace leitai::xiangqi {

// Calls `tally.Add(side, feature, count)` for each. One tally sums weights and another lists the
// features, so what is fitted is what is played.
template <typename Tally>
class Assessment {
 public:
  Assessment(const Board& board, Tally& tally) : board_(board), tally_(tally) {}

  void Run() {
    RunOnCounts();
    RunOnPlaces();
  }

  // The features that follow from how many pieces there are of each kind.
  void RunOnCounts() {
    ForBoth([&]<Side kUs> { AssessMaterial<kUs>(); });
  }

  // All the others.
  void RunOnPlaces() {
    ForBoth([&]<Side kUs> { SurveyShortPieces<kUs>(); });
    ForBoth([&]<Side kUs> { SurveyHorsesAndCannons<kUs>(); });
    ForBoth([&]<Side kUs> { SurveyChariots<kUs>(); });
    ForBoth([&]<Side kUs> {
      AssessPalaceAttack<kUs>();
      AssessInvasion<kUs>();
      AssessChecks<kUs>();
      AssessLines<kUs>();
      AssessThreats<kUs>();
    });
    tally_.Add(board_.turn(), Feature("tempo"), 1);
  }

 private:
  // What one side's pieces cover.
  struct Cover {
    Bitboard guards;
    Bitboard soldiers;
    Bitboard horses;
    Bitboard cannons;
    Bitboard chariots;
    // Where cannons can move without capturing.
    Bitboard cannon_moves;
    // All but the general's, and all.
    Bitboard army;
    Bitboard all;
    int palace_attackers;
  };

  template <typename Visitor>
  static void ForBoth(Visitor visit) {
    visit.template operator()<kRed>();
    visit.template operator()<kBlack>();
  }

  int Count(Side side, Kind kind) const { return board_.count(side, kind); }
  void Note(Side side, int feature, bool present = true) {
    tally_.Add(side, feature, present ? 1 : 0);
  }

  template <Side kUs>
  void SurveyShortPieces() {
    Cover& us = covers_[kUs];
    const auto reach = [&]<Kind kKind> {
      Bitboard attacks = 0;
      for (Bitboard pieces = board_.pieces(kUs, kKind); pieces != 0;) {
        attacks |= board_.Attacks<kKind>(kUs, PopLowest(pieces));
      }
      Note(kUs, Feature("linked") + kKind - kAdvisor, (attacks & board_.pieces(kUs, kKind)) != 0);
      return attacks;
    };
    us.guards = reach.template operator()<kAdvisor>() | reach.template operator()<kElephant>();

    const Bitboard soldiers = board_.pieces(kUs, kSoldier);
    const Bitboard across = soldiers & Area(kUs, 0, 8, 5, 9);
    const auto [ahead, left, right] = SoldierSteps<kUs>(soldiers);
    us.soldiers = ahead | left | right;
    us.palace_attackers = (us.soldiers & Palace(Other(kUs))) != 0 ? 1 : 0;
    const Square target = board_.general(Other(kUs));
    for (Bitboard pieces = across; pieces != 0;) {
      const Square from = PopLowest(pieces);
      const int steps =
          std::abs(FileOf(from) - FileOf(target)) + std::abs(RankOf(from) - RankOf(target));
      Note(kUs, Feature("soldier_distance") + std::min(steps - 1, 5));
      Note(kUs, Feature("linked_soldiers"), Has(us.soldiers, from));
    }
  }

  template <Side kUs>
  void SurveyHorsesAndCannons() {
    Cover& us = covers_[kUs];
    const Cover& them = covers_[Other(kUs)];
    const Bitboard safe = ~(board_.pieces(kUs) | them.guards | them.soldiers);
    const Bitboard checks = kTables.horse_origins[board_.general(Other(kUs))][0];
    us.horses = us.cannons = us.cannon_moves = 0;
    for (Bitboard pieces = board_.pieces(kUs, kHorse); pieces != 0;) {
      const Square from = PopLowest(pieces);
      const Bitboard attacks = board_.Attacks<kHorse>(kUs, from);
      us.horses |= attacks;
      us.palace_attackers += (attacks & Palace(Other(kUs))) != 0 ? 1 : 0;
      Note(kUs, Feature("horse_moves") + CountOf(attacks & safe));
      tally_.Add(kUs, Feature("horse_legs"), CountOf(kTables.horse[from][0] ^ attacks));
      Note(kUs, Feature("horse_check"), (kTables.horse[from][0] & checks) != 0);
    }
    for (Bitboard pieces = board_.pieces(kUs, kCannon); pieces != 0;) {
      const Square from = PopLowest(pieces);
      const Bitboard attacks = board_.occupancy().Seen(from, &Sight::beyond, &Sight::second);
      const Bitboard moves = board_.occupancy().Seen(from, &Sight::open);
      us.cannons |= attacks;
      us.cannon_moves |= moves;
      us.palace_attackers += (attacks & Palace(Other(kUs))) != 0 ? 1 : 0;
      Note(kUs, Feature("cannon_moves") + std::min(CountOf(moves) / 2, 7));
    }
  }

  template <Side kUs>
  void SurveyChariots() {
    Cover& us = covers_[kUs];
    const Cover& them = covers_[Other(kUs)];
    const Bitboard safe =
        ~(board_.pieces(kUs) | them.guards | them.soldiers | them.horses | them.cannons);
    us.chariots = 0;
    for (Bitboard pieces = board_.pieces(kUs, kChariot); pieces != 0;) {
      const Square from = PopLowest(pieces);
      const Bitboard attacks = board_.occupancy().Seen(from, &Sight::open, &Sight::first);
      us.chariots |= attacks;
      us.palace_attackers += (attacks & Palace(Other(kUs))) != 0 ? 1 : 0;
      Note(kUs, Feature("chariot_moves") + std::min(CountOf(attacks & safe), 15));
      tally_.Add(kUs, Feature("chariot_file"),
                 std::popcount(board_.occupancy().FileSight(from).open));
    }
    us.army = us.guards | us.soldiers | us.horses | us.cannons | us.chariots;
    us.all = us.army | kTables.general[board_.general(kUs)];
  }

  template <Side kUs>
  void AssessMaterial() {
    const int advisors = Count(kUs, kAdvisor);
    const int elephants = Count(kUs, kElephant);
    Note(kUs, Feature("guards") + 3 * advisors + elephants);
    tally_.Add(kUs, Feature("cannon_mount"), Count(kUs, kCannon) * advisors);
    tally_.Add(kUs, Feature("cannon_mount") + 1, Count(kUs, kCannon) * elephants);
#pragma GCC unroll 4
    for (const Kind kind : {kHorse, kChariot, kCannon, kSoldier}) {
      const int count = Count(kUs, kind);
      const int member = kind - kHorse;
      tally_.Add(kUs, Feature("no_advisor") + member, count * (2 - Count(Other(kUs), kAdvisor)));
      tally_.Add(kUs, Feature("no_elephant") + member, count * (2 - Count(Other(kUs), kElephant)));
      if (kind == kSoldier) continue;
      Note(kUs, Feature("pair") + member, count == 2);
      Note(kUs, Feature("last") + member, count > 0);
    }
  }

  template <Side kUs>
  void AssessPalaceAttack() {
    constexpr Bitboard kPalace = Palace(Other(kUs));
    const Cover& us = covers_[kUs];
    const Cover& them = covers_[Other(kUs)];
    tally_.Add(kUs, Feature("palace_attack"), CountOf(us.horses & kPalace));
    tally_.Add(kUs, Feature("palace_attack") + 1, CountOf(us.chariots & kPalace));
    tally_.Add(kUs, Feature("palace_attack") + 2, CountOf(us.cannons & kPalace));
    tally_.Add(kUs, Feature("palace_attack") + 3, CountOf(us.soldiers & kPalace));
    Note(kUs, Feature("palace_attackers") + std::min(us.palace_attackers, 5));
    Note(kUs, Feature("palace_holes") + std::min(CountOf(us.army & kPalace & ~them.army), 3));

    const Square general = board_.general(kUs);
    const Bitboard steps = kTables.general[general] & ~board_.pieces(kUs) & ~them.all;
    Note(kUs, Feature("general_moves") + std::min(CountOf(steps), 3));
    const int ahead = CountOf(kTables.lines[general] & Area(kUs, 3, 5, 3, 6) & board_.occupied());
    const bool clear =
        (board_.occupancy().FileSight(general).open >> RelativeRank(kUs, 2) & 1) != 0;
    Note(kUs, Feature("general_file") + std::min(ahead, 1), clear && ahead <= 1);
  }

  Bitboard LongPieces(Side side) const {
    return board_.pieces(side, kHorse) | board_.pieces(side, kChariot) |
           board_.pieces(side, kCannon);
  }

  template <Side kUs>
  void AssessInvasion() {
    constexpr Side kThem = Other(kUs);
    const Bitboard invaders = (LongPieces(kUs) & Area(kThem, 0, 8, 0, 3)) |
                              (board_.pieces(kUs, kSoldier) & Area(kThem, 2, 6, 1, 3));
    const int count = std::min(CountOf(invaders), 5);
    Note(kUs, Feature("invaders") + count);
    tally_.Add(kUs, Feature("invaded_gaps") + count,
               4 - Count(kThem, kAdvisor) - Count(kThem, kElephant));
    const auto majority = [&](Bitboard wing) {
      return CountOf(invaders & wing) - CountOf(LongPieces(kThem) & wing);
    };
    const int most = std::max(majority(Area(kThem, 0, 4, 0, 4)), majority(Area(kThem, 4, 8, 0, 4)));
    Note(kUs, Feature("wing_majority") + std::clamp(most, 0, 3));
  }

  template <Side kUs>
  void AssessChecks() {
    const Cover& us = covers_[kUs];
    const Occupancy& occupancy = board_.occupancy();
    const Square target = board_.general(Other(kUs));
    const auto note = [&](Kind kind, Bitboard points) {
      points &= ~board_.pieces(kUs);
      const bool safe = (points & ~covers_[Other(kUs)].all) != 0;
      Note(kUs, (safe ? Feature("safe_check") : Feature("risky_check")) + kind - kHorse,
           points != 0);
    };
    note(kHorse, us.horses & kTables.horse_origins[target][occupancy.Diagonals(target)]);
    note(kChariot, us.chariots & occupancy.Seen(target, &Sight::open, &Sight::first));
    note(kCannon, us.cannon_moves & occupancy.Seen(target, &Sight::beyond));
  }

  // Chariots and cannons in line with the enemy general.
  template <Side kUs>
  void AssessLines() {
    constexpr Side kThem = Other(kUs);
    const Square target = board_.general(kThem);
    const Bitboard chariots = board_.pieces(kUs, kChariot);
    for (Bitboard aimed = kTables.lines[target] & (chariots | board_.pieces(kUs, kCannon));
         aimed != 0;) {
      const Square from = PopLowest(aimed);
      const Bitboard between = Between(from, target);
      const Bitboard screens = between & board_.occupied();
      const int count = CountOf(screens);
      const bool cannon = KindOf(board_.at(from)) == kCannon;
      const bool pins = count == (cannon ? 2 : 1);
      for (Bitboard pinned = pins ? screens & board_.pieces(kThem) : 0; pinned != 0;) {
        Note(kUs, Feature("pinned") + KindOf(board_.at(PopLowest(pinned))) - kAdvisor);
      }
      if (!cannon) {
        Note(kUs, Feature("chariot_line") + std::min(count, 2));
        continue;
      }
      const bool on_file = FileOf(from) == FileOf(target);
      Note(kUs, (on_file ? Feature("cannon_file") : Feature("cannon_rank")) + std::min(count, 3));
      Note(kUs, Feature("cannon_aim"), on_file && count == 0 && CountOf(between) >= 2);
      Note(kUs, Feature("cannon_aim") + 1,
           pins && (screens & kTables.general[target] & board_.pieces(kThem, kHorse)) != 0);
      Note(kUs, Feature("cannon_aim") + 2,
           count <= 2 && (covers_[kUs].chariots & Palace(kThem)) != 0);
    }
  }

  template <Side kUs>
  void AssessThreats() {
    constexpr Side kThem = Other(kUs);
    const Cover& us = covers_[kUs];
#pragma GCC unroll 4
    for (const Kind kind : {kHorse, kChariot, kCannon, kSoldier}) {
      tally_.Add(kUs, Feature("protected") + kind - kHorse,
                 CountOf(board_.pieces(kUs, kind) & us.all));
    }
    const Bitboard harried = (LongPieces(kThem) & (us.guards | us.soldiers)) |
                             (board_.pieces(kThem, kChariot) & (us.horses | us.cannons));
    int targets = 0;
    for (Bitboard attacked = us.all & board_.pieces(kThem) & ~board_.pieces(kThem, kGeneral);
         attacked != 0;) {
      const Square square = PopLowest(attacked);
      const Kind kind = KindOf(board_.at(square));
      const bool loose = !Has(covers_[kThem].all, square);
      int feature = (loose ? Feature("loose") : Feature("pressed")) + kind - kAdvisor;
      if (Has(harried, square)) feature = Feature("harried") + kind - kHorse;
      Note(kUs, feature);
      targets += kind != kSoldier && (loose || Has(harried, square)) ? 1 : 0;
    }
    Note(kUs, Feature("threat"), targets > 0 && board_.turn() == kUs);
    Note(kUs, Feature("threat") + 1, targets > 1);
  }

  const Board& board_;
  Tally& tally_;
  std::array<Cover, 2> covers_;
};

}  // namespace leitai::xiangqi
