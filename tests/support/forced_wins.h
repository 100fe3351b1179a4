// Proofs for the suites that Leitai ships.
#pragma once

#include <algorithm>
#include <type_traits>

#include "engine/gomoku/kill_solver.h"
#include "engine/xiangqi/position.h"

namespace leitai::test {

template <typename GamePosition>
GamePosition After(GamePosition position, Move move) {
  position.Play(move);
  return position;
}

inline bool IsWonBy(const Position& position, Side side) {
  return position.outcome().result == WinFor(side);
}

// The plies in which the side to move wins by fours and open threes; 0 if no such win is found.
inline int PliesToWin(const gomoku::Position& position) {
  gomoku::ShapeBoard board(position);
  const SearchControl control;
  return static_cast<int>(
      gomoku::KillSolver(board).Solve(gomoku::Kills::kThrees, 30'000, Budget({}, control)).size());
}

inline bool MatesByChecks(const xiangqi::Position& position, int moves) {
  const Side side = position.turn();
  return moves > 0 && std::ranges::any_of(position.LegalMoves(), [&](Move move) {
           const xiangqi::Position checked = After(position, move);
           if (!checked.InCheck()) return false;
           if (checked.outcome().over()) return IsWonBy(checked, side);
           return std::ranges::all_of(checked.LegalMoves(), [&](Move reply) {
             const xiangqi::Position next = After(checked, reply);
             return !next.outcome().over() && MatesByChecks(next, moves - 1);
           });
         });
}

// The same for a mate by checks alone, in up to five moves.
inline int PliesToWin(const xiangqi::Position& position) {
  for (int moves = 1; moves <= 5; ++moves) {
    if (MatesByChecks(position, moves)) return 2 * moves - 1;
  }
  return 0;
}

// Against every reply.
template <typename GamePosition>
bool IsProvedToWin(const GamePosition& position, Move move) {
  const GamePosition played = After(position, move);
  if (played.outcome().over()) return IsWonBy(played, position.turn());
  return std::ranges::all_of(played.LegalMoves(), [&](Move reply) {
    const GamePosition next = After(played, reply);
    return next.outcome().over() ? IsWonBy(next, position.turn()) : PliesToWin(next) > 0;
  });
}

template <typename GamePosition>
bool IsProvedToLose(const GamePosition& position, Move move) {
  const GamePosition played = After(position, move);
  return played.outcome().over() ? IsWonBy(played, played.turn()) : PliesToWin(played) > 0;
}

}  // namespace leitai::test
