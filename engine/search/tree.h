// What the search needs of a game.
#pragma once

#include <concepts>
#include <cstdint>

#include "engine/game/engine.h"

namespace leitai {

// No line is searched further, whatever extends it.
inline constexpr int kMaxPly = 127;
inline constexpr int kInfinity = kMateScore + 1;
// A move in no game.
inline constexpr Move kNoMove{0xFFFF};

constexpr bool IsWin(int score) { return score > kMaxEvaluation; }
constexpr bool IsLoss(int score) { return score < -kMaxEvaluation; }
constexpr bool IsMate(int score) { return IsWin(score) || IsLoss(score); }

// Enough for plain alpha-beta.
template <typename Tree>
concept SearchTree = requires(Tree tree, typename Tree::Moves moves, Move move) {
  { tree.turn() } -> std::same_as<Side>;
  // The moves to try. A side that has none has lost.
  tree.Generate(moves);
  tree.Make(move);
  tree.Undo();
  // Whether the last move ended the game.
  { tree.Verdict() } -> std::same_as<Result>;
  // For the side to move.
  { tree.Evaluate() } -> std::same_as<int>;
  // 0 unless the move captures.
  { tree.CapturedValue(move) } -> std::same_as<int>;
  // Names a move for the history tables, and is below kMoveIndexes.
  { tree.Index(move) } -> std::same_as<int>;
  { Tree::kMoveIndexes } -> std::convertible_to<int>;
};

template <SearchTree Tree>
bool HasOneMove(Tree& tree) {
  typename Tree::Moves moves;
  tree.Generate(moves);
  return moves.size() == 1;
}

// A win that the game finds by a method of its own.
struct Shortcut {
  // 0 if it found none.
  int plies = 0;
  int64_t nodes = 0;
};

// How a quiet move looks before it is searched.
struct Prospect {
  int promise;
  // As the tree's Forces would say.
  bool forces;
};

// Enough for all the other techniques too.
template <typename Tree>
concept SelectiveTree =
    SearchTree<Tree> && requires(Tree tree, typename Tree::Moves moves, Move move, int least) {
      { tree.key() } -> std::same_as<uint64_t>;
      // An array with a hash of each part of the board that tends to stay as it is. It may be
      // empty.
      { tree.part_keys() } -> std::convertible_to<typename Tree::PartKeys>;
      // The plies to an end that is plain without a search: above 0 for a win, 0 if there is none.
      { tree.ForcedEnd() } -> std::same_as<int>;
      // Tried where the search would otherwise trust the evaluation.
      { tree.FindWin() } -> std::same_as<Shortcut>;
      // The mover loses at once unless it answers.
      { tree.InCheck() } -> std::same_as<bool>;
      // Whether the mover can be assumed to have a move that is as good as a pass.
      { tree.MayPass() } -> std::same_as<bool>;
      tree.Pass();
      tree.UndoPass();
      // Between them, the moves of Generate.
      tree.GenerateCaptures(moves);
      tree.GenerateQuiet(moves);
      // Whether a move from another position can be made here.
      { tree.Allows(move) } -> std::same_as<bool>;
      // Whether the move gains at least so much once the captures on its square are over.
      { tree.Gains(move, least) } -> std::same_as<bool>;
      // Whether the move demands an answer.
      { tree.Forces(move) } -> std::same_as<bool>;
      // How promising a capture looks, among the captures.
      { tree.CapturePromise(move) } -> std::same_as<int>;
      // A function of the indexes of this position's quiet moves, so that they can share its work.
      { tree.QuietProspects(moves)(size_t{0}) } -> std::same_as<Prospect>;
    };

}  // namespace leitai
