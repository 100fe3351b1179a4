// The one alpha-beta search, for every game: a single depth of it. Search drives it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <variant>

#include "engine/search/budget.h"
#include "engine/search/corrections.h"
#include "engine/search/hash_table.h"
#include "engine/search/plain_order.h"
#include "engine/search/selectivity.h"
#include "engine/search/staged_order.h"

namespace leitai {

// A node is a position visited, the root and the leaves included. Scores may lie outside the
// window. The steps that need a SelectiveTree are compiled only for one.
template <SearchTree Tree>
class AlphaBeta {
 public:
  explicit AlphaBeta(const SearchSwitches& switches)
      : switches_(switches), selectivity_(switches), order_(switches), table_(switches.hash) {}

  void Clear() {
    order_.Clear();
    table_.Clear();
    if constexpr (kSelective) corrections_.Clear();
  }

  // The tree and the budget must last until the next call. Counting starts from `nodes`.
  void Begin(Tree& tree, const Budget& budget, int64_t nodes) {
    tree_ = &tree;
    budget_ = &budget;
    nodes_ = next_check_ = nodes;
    stopped_ = false;
    order_.NewSearch();
    table_.NewSearch();
  }

  // Tries `first` first. Depth 0 is the evaluation, and depth 1 is never stopped.
  int SearchRoot(int depth, int alpha, int beta, Move first) {
    root_depth_ = depth;
    root_first_ = first;
    order_.NewDepth(depth);
    return Visit({.depth = depth, .ply = 0, .alpha = alpha, .beta = beta});
  }

  // Whether the budget ran out, so that the last score means nothing.
  bool stopped() const { return stopped_; }
  int64_t nodes() const { return nodes_; }
  // Empty if no move has beaten alpha.
  std::span<const Move> line() const { return {lines_[0].data(), line_lengths_[0]}; }

 private:
  static constexpr bool kSelective = SelectiveTree<Tree>;
  using Order = std::conditional_t<kSelective, StagedOrder<Tree>, PlainOrder<Tree>>;
  using Picker = typename Order::Picker;

  struct Best {
    int score = -kInfinity;
    // Only one that beat alpha.
    Move move = kNoMove;
  };

  [[gnu::always_inline]] int Visit(const Window& window) {
    line_lengths_[window.ply] = 0;
    if (nodes_ >= next_check_ && MustStop()) return 0;
    ++nodes_;
    if (window.ply > 0) {
      if (const std::optional<int> score = Ended(window.ply)) return *score;
    }
    if (window.depth > 0 && window.ply < kMaxPly) return Expand(window);
    if constexpr (kSelective) {
      if (switches_.quiescence && window.ply > 0 && window.ply < kMaxPly) return Quiesce(window);
    }
    return Evaluate();
  }

  bool MustStop() {
    stopped_ = root_depth_ > 1 && budget_->Exhausted(nodes_);
    if (!stopped_) next_check_ = budget_->NextCheck(nodes_);
    return stopped_;
  }

  [[gnu::always_inline]] std::optional<int> Ended(int ply) {
    if (const Result result = tree_->Verdict(); result != Result::kOngoing) {
      return (HalfPoints(result, tree_->turn()) - 1) * (kMateScore - ply);
    }
    if constexpr (kSelective) {
      if (const int plies = tree_->ForcedEnd(); plies != 0) {
        return plies > 0 ? kMateScore - ply - plies : ply - plies - kMateScore;
      }
    }
    return std::nullopt;
  }

  int Evaluate() { return std::clamp(tree_->Evaluate(), -kMaxEvaluation, kMaxEvaluation); }

  [[gnu::noinline]] int Expand(const Window& window) {
    Node node{window};
    if constexpr (kSelective) {
      // A shorter mate is known already.
      if (node.alpha >= kMateScore - node.ply - 1) return kMateScore - node.ply - 1;
      if (const std::optional<int> score = ProbeTranspositionTable(node)) return *score;
      if (const std::optional<int> score = PruneNode(node)) return *score;
      node.depth -= selectivity_.InternalIterativeReduction(node);
      if (const std::optional<int> score = ExtendIfSingular(node)) return *score;
    }
    const Best best = SearchMoves(node);
    if constexpr (kSelective) {
      StoreInTranspositionTable(node, best);
      LearnFrom(node, best);
    }
    return best.score;
  }

  Best SearchMoves(const Node& node) {
    Picker picker(order_, *tree_, node.ply, node.ply == 0 ? root_first_ : node.known.move);
    Best best;
    int alpha = node.alpha;
    int count = 0;
    for (Move move; (move = picker.Next()) != kNoMove;) {
      ++count;
      int score = 0;
      if constexpr (kSelective) {
        if (move == node.excluded) continue;
        if (!IsLoss(best.score) && Prunes(node, picker, move, count, alpha)) continue;
        score = SearchSelectively(node, picker, move, count, alpha);
      } else {
        tree_->Make(move);
        score = -Visit(node.Child(node.depth - 1, alpha, node.beta));
        tree_->Undo();
      }
      if (stopped_) return {.score = 0};
      best.score = std::max(best.score, score);
      if (score > alpha) {
        alpha = score;
        best.move = move;
        if (score < node.beta || node.ply == 0) ExtendLine(node.ply, move);
        if (score >= node.beta) {
          picker.NoteCutoff(move, node.depth);
          break;
        }
      } else if constexpr (kSelective) {
        if (tree_->CapturedValue(move) == 0) picker.NoteFailure(move);
      }
    }
    best.score = std::max(best.score, node.ply - kMateScore);
    return best;
  }

  void ExtendLine(int ply, Move move) {
    lines_[ply][0] = move;
    std::copy_n(lines_[ply + 1].begin(), line_lengths_[ply + 1], lines_[ply].begin() + 1);
    line_lengths_[ply] = line_lengths_[ply + 1] + 1;
  }

  // Fills in the node from the hash table or the evaluation. Gives a score if the table settles it.
  std::optional<int> ProbeTranspositionTable(Node& node) {
    const Finding& known = node.known = table_.Find(tree_->key(), node.ply);
    if (!node.principal() && node.ply > 0 && known.depth >= node.depth &&
        known.Settles(node.alpha, node.beta)) {
      return known.score;
    }
    node.in_check = tree_->InCheck();
    if (node.in_check) {
      evaluations_[node.ply] = node.ply >= 2 ? evaluations_[node.ply - 2] : 0;
      return std::nullopt;
    }
    node.evaluation = node.own_evaluation =
        known.bound != Finding::kNone ? known.evaluation : Evaluate();
    if (switches_.correction_history)
      node.evaluation =
          std::clamp(node.evaluation + corrections_.Of(*tree_), -kMaxEvaluation, kMaxEvaluation);
    node.estimate = known.Settles(node.evaluation, node.evaluation) && !IsMate(known.score)
                        ? known.score
                        : node.evaluation;
    evaluations_[node.ply] = node.evaluation;
    node.improving = node.ply >= 2 && node.evaluation > evaluations_[node.ply - 2];
    return std::nullopt;
  }

  void StoreInTranspositionTable(const Node& node, const Best& best) {
    if (stopped_) return;
    Finding::Bound bound = best.score >= node.beta ? Finding::kAtLeast : Finding::kExact;
    if (best.score <= node.alpha) bound = Finding::kAtMost;
    table_.Store(tree_->key(), node.ply,
                 {.move = best.move,
                  .score = static_cast<int16_t>(best.score),
                  .evaluation = static_cast<int16_t>(node.own_evaluation),
                  .depth = static_cast<uint8_t>(node.depth),
                  .bound = bound});
  }

  void LearnFrom(const Node& node, const Best& best) {
    if (stopped_) return;
    if (best.move == kNoMove) order_.NoteFailLow(node.ply, node.depth);
    // A bound says nothing of an evaluation that lies within it, and a capture is no fault of one.
    const int error = best.score - node.evaluation;
    if (!switches_.correction_history || node.in_check || IsMate(best.score) ||
        (best.move == kNoMove ? error >= 0 : tree_->CapturedValue(best.move) != 0) ||
        (best.score >= node.beta && error <= 0))
      return;
    corrections_.Learn(*tree_, error, node.depth);
  }

  // A score, if the mover stands so well that no move need be searched.
  std::optional<int> PruneNode(const Node& node) {
    if (node.principal() || node.ply == 0 || node.in_check || IsMate(node.beta) ||
        !tree_->MayPass()) {
      return std::nullopt;
    }
    if (selectivity_.IsReverseFutile(node)) return (node.estimate + node.beta) / 2;
    if (!selectivity_.TriesNullMove(node)) return std::nullopt;
    Window reply = node.Child(selectivity_.NullMoveDepth(node), node.beta - 1, node.beta);
    reply.after_pass = true;
    order_.NoteMove(*tree_, node.ply, kNoMove);
    tree_->Pass();
    const int score = -Visit(reply);
    tree_->UndoPass();
    if (score < node.beta && !stopped_) return std::nullopt;
    // A pass proves no mate.
    return IsWin(score) ? node.beta : score;
  }

  // Whether a move is not worth a search. Asked only once another move has avoided a loss. A move
  // that forces a reply always is, since so many mates begin with a sacrifice.
  bool Prunes(const Node& node, Picker& picker, Move move, int count, int alpha) {
    if (node.ply == 0 || node.in_check) return false;
    if (tree_->CapturedValue(move) != 0) {
      return picker.doubtful() && Loses(move, selectivity_.AllowedLoss(node.depth)) &&
             !tree_->Forces(move);
    }
    const int depth =
        std::max(node.depth - 1 - selectivity_.Reduction(node, count, picker.merit()), 0);
    // What holds for this move holds for those after it.
    const bool futile = selectivity_.IsFutile(node, depth, alpha);
    if (futile || selectivity_.IsPastMoveCount(node, count)) picker.SkipIdle();
    return !picker.forcing() &&
           (futile || selectivity_.HasPoorHistory(node, depth, picker.merit()) ||
            Loses(move, selectivity_.AllowedLoss(depth) * depth / 3));
  }

  bool Loses(Move move, int allowed) {
    return switches_.exchange_pruning && !tree_->Gains(move, -allowed);
  }

  // Searches the moves but the hash table's to half the depth, and by how they do sets that move's
  // extension. Gives a score if one of them cuts off as well: a multi-cut.
  std::optional<int> ExtendIfSingular(Node& node) {
    constexpr int kMaxDoubleExtensions = 6;
    const Move move = node.known.move;
    if (move == kNoMove) return std::nullopt;
    node.expects_capture = tree_->CapturedValue(move) != 0;
    if (!MayExtend(node) || !selectivity_.MayBeSingular(node) || !tree_->Allows(move))
      return std::nullopt;
    Node others = node;
    others.depth = (node.depth - 1) / 2;
    others.beta = node.known.score - switches_.singular_margin * node.depth;
    others.alpha = others.beta - 1;
    others.excluded = move;
    const int shortfall = others.beta - SearchMoves(others).score;
    if (stopped_) return 0;
    if (shortfall <= 0) {
      if (others.beta >= node.beta && !node.principal()) return others.beta;
      node.extension = node.known.score >= node.beta ? -1 : 0;
    } else if (shortfall > switches_.double_extension_margin && !node.principal() &&
               node.double_extensions < kMaxDoubleExtensions) {
      node.extension = 2;
      ++node.double_extensions;
    } else {
      node.extension = 1;
    }
    return std::nullopt;
  }

  bool MayExtend(const Node& node) const { return node.ply < 2 * root_depth_; }

  // Searches a move as shallowly and narrowly as its place suggests, and again if it surprises.
  int SearchSelectively(const Node& node, const Picker& picker, Move move, int count, int alpha) {
    int extension = move == node.known.move ? node.extension : 0;
    const bool reducible = count > 1 && (tree_->CapturedValue(move) == 0 || picker.doubtful());
    const bool threatens = !picker.doubtful() && picker.forcing();
    const bool is_sacrifice = tree_->Forces(move) && !tree_->Gains(move, 0);
    Make(node.ply, move);
    const bool checks = tree_->InCheck();
    if (checks && switches_.check_extension && MayExtend(node) &&
        (!is_sacrifice || HasOneMove(*tree_)))
      extension = std::max(extension, 1);
    const int depth = node.depth - 1 + extension;
    const int reduction =
        reducible
            ? std::min(selectivity_.Reduction(node, count, picker.merit(), checks || threatens),
                       depth - 1)
            : 0;
    int score = alpha + 1;
    if (reduction > 0) {
      Window reduced = node.Child(depth - reduction, alpha, alpha + 1);
      reduced.expects_cutoff = true;
      score = -Visit(reduced);
    }
    if (score > alpha && switches_.pvs && count > 1 && alpha + 1 < node.beta) {
      score = -Visit(node.Child(depth, alpha, alpha + 1));
    }
    if (score > alpha) score = -Visit(node.Child(depth, alpha, node.beta));
    tree_->Undo();
    return score;
  }

  void Make(int ply, Move move) {
    order_.NoteMove(*tree_, ply, move);
    tree_->Make(move);
    table_.Prefetch(tree_->key());
  }

  // Beyond the depth: the mover may stand on the evaluation or capture, and must answer a check.
  [[gnu::noinline]] int Quiesce(const Window& window) {
    Node node{window};
    node.depth = 0;
    if (const std::optional<int> score = ProbeTranspositionTable(node)) return *score;
    Best best{.score = node.in_check ? node.ply - kMateScore : node.estimate};
    if (best.score < node.beta && !node.in_check) {
      const Shortcut win = tree_->FindWin();
      nodes_ += win.nodes;
      if (win.plies > 0) best.score = kMateScore - node.ply - win.plies;
    }
    if (best.score < node.beta) SearchCaptures(node, best);
    StoreInTranspositionTable(node, best);
    return best.score;
  }

  void SearchCaptures(const Node& node, Best& best) {
    const Move known = node.known.move;
    const bool tries_known =
        known != kNoMove && (node.in_check || tree_->CapturedValue(known) != 0);
    Picker picker(order_, *tree_, node.ply, tries_known ? known : kNoMove);
    while (best.score < node.beta) {
      if (!IsLoss(best.score)) picker.SkipQuiet();
      const Move move = picker.Next();
      if (move == kNoMove) return;
      const int alpha = std::max(node.alpha, best.score);
      if (!IsLoss(best.score)) {
        if (picker.doubtful() && (switches_.captures_first || !tree_->Gains(move, 0))) continue;
        if (selectivity_.IsFutileCapture(node, tree_->CapturedValue(move), alpha) &&
            !tree_->Forces(move)) {
          continue;
        }
      }
      Make(node.ply, move);
      const int score = -Visit(node.Child(0, alpha, node.beta));
      tree_->Undo();
      if (stopped_) return;
      best.score = std::max(best.score, score);
      if (score > alpha) best.move = move;
    }
  }

  SearchSwitches switches_;
  Selectivity selectivity_;
  Order order_;
  HashTable table_;
  std::conditional_t<kSelective, Corrections<Tree>, std::monostate> corrections_;
  // By ply: the best line found from there, and the static evaluation.
  std::array<std::array<Move, kMaxPly + 1>, kMaxPly + 1> lines_;
  std::array<size_t, kMaxPly + 1> line_lengths_{};
  std::array<int, kMaxPly + 1> evaluations_{};

  Tree* tree_ = nullptr;
  const Budget* budget_ = nullptr;
  Move root_first_ = kNoMove;
  int root_depth_ = 0;
  int64_t nodes_ = 0;
  int64_t next_check_ = 0;
  bool stopped_ = false;
};

}  // namespace leitai
