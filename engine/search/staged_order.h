#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdlib>
#include <memory>

#include "engine/search/move_list.h"
#include "engine/search/switches.h"
#include "engine/search/tree.h"

namespace leitai {

// The move order of a selective search: the hash table's move, the captures that do not lose, the
// quiet moves by merit, then the other captures. A stage is generated only if it is reached. What
// it learns lasts for the game.
template <typename Tree>
class StagedOrder {
  // By move index: how well each move has done.
  using Record = std::array<int16_t, Tree::kMoveIndexes>;

 public:
  explicit StagedOrder(const SearchSwitches& switches)
      : switches_(switches), records_(std::make_unique_for_overwrite<Records>()) {}

  void Clear() { in_use_.reset(); }
  void NewSearch() {
    killers_.fill(kNoMove);
    overall_ = &Use(kOverall);
    after_.fill(&Use(kAfterPass));
  }
  void NewDepth(int /*root_depth*/) {}

  // Before a move is made, so that its replies and follow-ups are judged by their record after it.
  void NoteMove(const Tree& tree, int ply, Move move) {
    after_[ply + 2] = &Use(move == kNoMove ? kAfterPass : tree.Index(move));
    quiet_indexes_[ply] = move == kNoMove || tree.CapturedValue(move) != 0 ? -1 : tree.Index(move);
  }

  // No move at this ply has reached the window, which speaks for the move before.
  void NoteFailLow(int ply, int depth) {
    if (ply == 0 || quiet_indexes_[ply - 1] < 0 || !switches_.history) return;
    Reward(ply - 1, quiet_indexes_[ply - 1], Bonus(depth) / 2);
  }

  // Hands out the moves of one node.
  class Picker {
   public:
    Picker(StagedOrder& order, Tree& tree, int ply, Move first)
        : order_(order), tree_(tree), ply_(ply), first_(first) {
      order.killers_[ply + 1] = kNoMove;
    }

    Move Next() {
      switch (stage_) {
        case kHashMove:
          stage_ = kListCaptures;
          if (first_ != kNoMove && tree_.Allows(first_)) {
            merit_ = 0;
            return first_;
          }
          [[fallthrough]];
        case kListCaptures:
          ListCaptures();
          stage_ = kCaptures;
          [[fallthrough]];
        case kCaptures:
          while (size_ > 0) {
            const Move move = TakeBest();
            if (order_.switches_.captures_first && tree_.Gains(move, 0)) return move;
            put_off_.push_back(move);
          }
          if (!skips_quiet_) ListQuiet();
          stage_ = kQuiet;
          [[fallthrough]];
        case kQuiet:
          if (!skips_quiet_ && size_ > 0) return TakeBest();
          stage_ = kPutOff;
          merit_ = 0;
          [[fallthrough]];
        case kPutOff:
          break;
      }
      return next_put_off_ < put_off_.size() ? put_off_[next_put_off_++] : kNoMove;
    }

    void SkipQuiet() { skips_quiet_ = true; }
    // Of the quiet moves that are listed and not yet handed out, drops those that force nothing.
    void SkipIdle() {
      const auto idle = [](int32_t rank) { return (rank & kForcing) == 0; };
      size_ = std::remove_if(ranks_.begin(), ranks_.begin() + size_, idle) - ranks_.begin();
    }
    // Of the last move, if quiet and not the hash table's: whether it demands an answer.
    bool forcing() const { return forcing_; }
    // Of the last move, if quiet: its history, less how much more promising the best one looks.
    int merit() const { return merit_; }
    // Whether the last move was a capture that may lose material.
    bool doubtful() const { return stage_ == kPutOff; }

    void NoteFailure(Move quiet) {
      if (failures_.size() < failures_.kMaxMoves) failures_.push_back(quiet);
    }

    void NoteCutoff(Move move, int depth) {
      if (tree_.CapturedValue(move) != 0) return;
      if (order_.switches_.killers) order_.killers_[ply_] = move;
      if (!order_.switches_.history) return;
      order_.Reward(ply_, tree_.Index(move), Bonus(depth));
      for (const Move failure : failures_) order_.Reward(ply_, tree_.Index(failure), -Bonus(depth));
    }

   private:
    enum Stage : uint8_t { kHashMove, kListCaptures, kCaptures, kQuiet, kPutOff };

    static constexpr int kMaxMerit = 32000;
    static constexpr int32_t kForcing = 0x10000;

    // A merit above a move, so that one comparison orders both. The merit's last bit is kForcing.
    static int32_t Rank(Move move, int merit, bool forces = false) {
      return (std::clamp(merit, -kMaxMerit, kMaxMerit) & ~1) * 0x10000 + (forces ? kForcing : 0) +
             static_cast<int>(move);
    }

    void ListCaptures() {
      typename Tree::Moves moves;
      tree_.GenerateCaptures(moves);
      for (const Move move : moves) {
        if (move != first_) ranks_[size_++] = Rank(move, tree_.CapturePromise(move));
      }
    }

    void ListQuiet() {
      typename Tree::Moves moves;
      tree_.GenerateQuiet(moves);
      const auto [overall, replies, follow_ups] = order_.Histories(ply_);
      const int weight = order_.switches_.history_weight;
      const Move killer = order_.killers_[ply_];
      int size = 0;
      int most_promise = -kMaxMerit;
      const auto prospect_of = tree_.QuietProspects(moves);
      for (size_t i = 0; i < moves.size(); ++i) {
        const Move move = moves[i];
        const auto [promise, forces] = prospect_of(i);
        most_promise = std::max(most_promise, promise);
        const int index = tree_.Index(move);
        const int history = (*overall)[index] + (*replies)[index] + (*follow_ups)[index];
        const int merit = promise + history * weight / 100 + (move == killer ? 80 * weight : 0);
        ranks_[size] = Rank(move, merit, forces);
        size += move != first_ ? 1 : 0;
      }
      size_ = size;
      most_promise_ = most_promise;
    }

    Move TakeBest() {
      int best = 0;
      int32_t rank = ranks_[0];
      for (int i = 1; i < size_; ++i) {
        best = ranks_[i] > rank ? i : best;
        rank = std::max(rank, ranks_[i]);
      }
      ranks_[best] = ranks_[--size_];
      merit_ = stage_ == kQuiet ? (rank >> 16) - most_promise_ : 0;
      forcing_ = (rank & kForcing) != 0;
      return static_cast<Move>(rank & 0xFFFF);
    }

    StagedOrder& order_;
    Tree& tree_;
    int ply_;
    Move first_;
    Stage stage_ = kHashMove;
    bool skips_quiet_ = false;
    bool forcing_ = false;
    int merit_ = 0;
    int most_promise_ = 0;
    int size_ = 0;
    size_t next_put_off_ = 0;
    std::array<int32_t, Tree::Moves::kMaxMoves> ranks_;
    typename Tree::Moves put_off_;
    MoveList<32> failures_;
  };

 private:
  // A record for what follows each move, and these two.
  static constexpr int kAfterPass = Tree::kMoveIndexes;
  static constexpr int kOverall = kAfterPass + 1;
  using Records = std::array<Record, kOverall + 1>;

  static constexpr int kMaxHistory = 8192;

  static int Bonus(int depth) { return std::min(150 * depth - 50, 1500); }

  std::array<Record*, 3> Histories(int ply) const {
    return {overall_, after_[ply + 1], after_[ply]};
  }

  // The nearer a history is to its limit, the less it moves that way.
  void Reward(int ply, int index, int bonus) {
    for (Record* record : Histories(ply)) {
      int16_t& history = (*record)[index];
      history += bonus - history * std::abs(bonus) / kMaxHistory;
    }
  }

  // The records take megabytes, so each is cleared only when a game first needs it.
  Record& Use(int index) {
    if (!in_use_[index]) (*records_)[index].fill(0);
    in_use_[index] = true;
    return (*records_)[index];
  }

  SearchSwitches switches_;
  std::unique_ptr<Records> records_;
  std::bitset<kOverall + 1> in_use_;
  Record* overall_ = nullptr;
  // By ply + 2: the record that follows the move made there.
  std::array<Record*, kMaxPly + 3> after_{};
  // By ply: the index of the move made there if it is quiet, and else -1.
  std::array<int, kMaxPly + 1> quiet_indexes_{};
  std::array<Move, kMaxPly + 2> killers_{};
};

}  // namespace leitai
